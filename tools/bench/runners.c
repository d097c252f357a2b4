/* Finds the programs that contenders run on, and runs them. */
#include "tools/base/files.h"
#include "tools/base/messages.h"
#include "tools/bench/bench.h"
#include "tools/measure/statistics.h"
#include "tools/measure/trial.h"

#include <math.h>
#include <string.h>

#define NEWEST_RELEASE 25
/* Of a rival's peak memory, what a twin's heap may take. The rest is for side tables and the process. */
#define HEAP_SHARE 0.94

void runners_choose_jdk(void)
{
    const jdk *newest = jdk_find(NEWEST_RELEASE);
    if (newest != NULL)
        g_setenv("TENURE_JDK", newest->home, FALSE);
    note("both VMs use JDK %s", jdk_hosted()->version);
}

static char *build_go_twins(void)
{
    g_autofree char *go = g_find_program_in_path("go");
    if (go == NULL)
        return NULL;
    char *path = scratch_path("go-twins");
    g_auto(child_result) version = child_run(&(child_request){.argv = (char *[]){go, "version", NULL}});
    note("%s", g_strchomp(version.output));
    g_auto(child_result) build = child_run(&(child_request){
        .argv = (char *[]){go, "build", "-o", path, "twins.go", NULL}, .directory = BENCH_SOURCES "/go"});
    if (!child_succeeded(&build))
        fail("cannot build the twins in Go:\n%s", build.errors);
    return path;
}

/* NULL when it is absent. */
static const char *twin_path(runner which)
{
    static struct {
        const char *path, *remedy;
        bool is_checked;
    } twins[] = {
        [TWIN_IN_C] = {BENCH_BUILD "/bin/tenure-twins", "the twins in C: build the target tenure-twins",
                       false},
        [TWIN_ON_BOEHM] = {BENCH_BUILD "/bin/boehm-twins",
                           "Boehm's collector: install libgc-dev and build again", false},
        [TWIN_IN_GO] = {NULL, "Go: put go 1.26 on PATH (conda-forge has it as go-nocgo)", false},
    };
    if (!twins[which].is_checked) {
        const char *path = which == TWIN_IN_GO ? build_go_twins() : twins[which].path;
        twins[which].path = path != NULL && g_file_test(path, G_FILE_TEST_IS_EXECUTABLE) ? path : NULL;
        twins[which].is_checked = true;
        if (twins[which].path == NULL)
            note("skipping %s", twins[which].remedy);
    }
    return twins[which].path;
}

bool runner_is_present(runner which)
{
    return which < TWIN_IN_C || twin_path(which) != NULL;
}

static trial run_twin(const series *runs, char *const *words, double time_limit_s)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, twin_path(runs->contender->runner), runs->subject->name, NULL);
    add_words(builder, words);
    double rival_mib = runs->memory_of != NULL ? samples_median(runs->memory_of->samples[PEAK_MEMORY]) : NAN;
    g_autofree char *heap_mib = g_strdup_printf("%.0f", 2 * floor(rival_mib * HEAP_SHARE / 2));
    if (!isnan(rival_mib))
        g_strv_builder_add(builder, heap_mib);
    g_auto(GStrv) line = g_strv_builder_end(builder);
    trial run = {.child = child_run(&(child_request){.argv = line, .time_limit_s = time_limit_s})};
    run.outcome = child_succeeded(&run.child)           ? TRIAL_OK
                  : run.child.ending == CHILD_TIMED_OUT ? TRIAL_TIMED_OUT
                                                        : TRIAL_FAILED;
    return run;
}

static trial run_java(const series *runs, char **words, double time_limit_s)
{
    const contender *side = runs->contender;
    g_autofree char *least_heap = NULL;
    for (char **option = runs->subject->command->options; *option != NULL; option++)
        if (side->fixes_heap && least_heap == NULL && g_str_has_prefix(*option, "-Xmx"))
            least_heap = g_strconcat("-Xms", *option + strlen("-Xmx"), NULL);
    const jdk *hotspot = side->runner == HOTSPOT ? jdk_hosted() : NULL;
    return trial_run(&(trial_request){.command = runs->subject->command,
                                      .mode = &(vm_mode){(char *)side->name, hotspot, words},
                                      .options = (char *[]){least_heap, NULL},
                                      .directory = runs->subject->directory,
                                      .time_limit_s = time_limit_s,
                                      .unobserved = side->is_unobserved});
}

static double pause_percentile(const trial *run, double percent)
{
    g_autoptr(GArray) durations = samples_new();
    for (size_t i = 0; run->history != NULL && i < run->history->pauses->len; i++)
        samples_add(durations, g_array_index(run->history->pauses, pause_span, i).duration_ms);
    return samples_percentile(durations, percent);
}

/* The sum of the numbers that follow `label` on standard error (see programs/Warm.java), or NAN. */
static double reported(const trial *run, const char *label)
{
    double sum = NAN;
    for (const char *at = run->child.errors; (at = strstr(at, label)) != NULL;) {
        at += strlen(label);
        sum = (isnan(sum) ? 0 : sum) + g_ascii_strtod(at, NULL);
    }
    return sum;
}

/* Both count the bytecode that was inlined. -XX:+CITime gives C2's speed in bytes a second. */
static double compile_ns_per_byte(const series *runs, const trial *run)
{
    if (runs->contender->runner != TENURE)
        return 1e9 / reported(run, "C2 {speed:");
    return 1e6 * trial_statistic(run, "compile_ms") / trial_statistic(run, "compiled_bytecode_bytes");
}

void series_run(series *runs, double time_limit_s)
{
    g_auto(GStrv) words = g_strsplit(runs->contender->words, " ", -1);
    g_auto(trial) run = runs->contender->runner >= TWIN_IN_C ? run_twin(runs, words, time_limit_s)
                                                             : run_java(runs, words, time_limit_s);
    if (child_interrupted())
        return;
    if (run.outcome != TRIAL_OK) {
        runs->failure = trial_describe(&run);
        note("%s on %s %s\n%.1000s", runs->subject->name, runs->contender->name, runs->failure,
             run.child.errors);
        return;
    }
    g_free(runs->output_digest);
    runs->output_digest = g_strdup(run.child.output_digest);
    const double values[MEASURE_COUNT] = {
        [WALL] = run.child.wall_ms,
        [CPU] = run.child.cpu_ms,
        [PEAK_MEMORY] = (double)run.child.peak_rss_bytes / (1 << 20),
        [COLLECTOR] = trial_statistic(&run, "collector_ms"),
        [LONGEST_PAUSE] = trial_statistic(&run, "pause_max_ms"),
        [PAUSE_P99] = pause_percentile(&run, 99),
        [FREED] = 100 * trial_statistic(&run, "freed_early_bytes") / trial_statistic(&run, "allocated_bytes"),
        [MARKING] = trial_statistic(&run, "mark_cpu_ms"),
        [PROMOTED] = 100 * trial_statistic(&run, "promoted_bytes") / trial_statistic(&run, "allocated_bytes"),
        [COPIED] = trial_copied_bytes(&run) / (1 << 20),
        [WARM] = reported(&run, "warm_ns=") / 1e6,
        [REQUEST_CPU] = reported(&run, "request_cpu_ns=") / 1e3,
        [COMPILING] = compile_ns_per_byte(runs, &run),
    };
    for (measure which = 0; which < MEASURE_COUNT; which++)
        if (!isnan(values[which]))
            samples_add(runs->samples[which], values[which]);
}
