/* A store to a mapped file can wait for the disk. So no pause and no thread of the program makes one: a
 * thread apart reads the figures twenty times a second, and copies what has changed. */
#include "vm/attach/counters.h"
#include "vm/attach/perf_file.h"
#include "vm/attach/perf_image.h"
#include "vm/loading/loader.h"
#include "vm/loading/metaspace.h"
#include "vm/natives/natives.h"
#include "vm/runtime/lifecycle.h"
#include <signal.h>
#include <string.h>
#include <unistd.h>

#define NO_CAUSE "No GC"
#define YOUNG "sun.gc.generation.0."
#define OLD "sun.gc.generation.1."

enum { INTERVAL_US = 50000, CAUSE_BYTES = 80, NAME_BYTES = 64, SAMPLER_STACK_BYTES = 256 << 10 };

/* What only events tell. */
typedef struct {
    gc_by_space initial_capacity;
    gc_ages_event ages;
    char cause[CAUSE_BYTES], last_cause[CAUSE_BYTES];
} heard_figures;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static heard_figures heard = {.cause = NO_CAUSE, .last_cause = NO_CAUSE};

static perf_image latest;
static size_t constant_bytes; /* at its start */
static uint64_t *shared_words;

void counters_observe(const gc_event *event)
{
    pthread_mutex_lock(&lock);
    if (event->type == GC_EVENT_INIT) {
        heard.initial_capacity = event->init.capacity;
        heard.ages.threshold = heard.ages.max_threshold = vm.options.gc.max_tenuring_threshold;
    } else if (event->type == GC_EVENT_AGES) {
        heard.ages = event->ages;
    } else if (event->type == GC_EVENT_PAUSE_BEGIN) {
        *stpncpy(heard.cause, event->pause_begin.cause, CAUSE_BYTES - 1) = '\0';
    } else if (event_ends_collection(event)) {
        memcpy(heard.last_cause, heard.cause, CAUSE_BYTES);
        memcpy(heard.cause, NO_CAUSE, sizeof NO_CAUSE);
    }
    pthread_mutex_unlock(&lock);
}

/* ---- What never changes ---- */

static void add_command(perf_image *image)
{
    vm_text text;
    text_open(&text);
    for (size_t i = 0; i < vm.options.argument_count; i++)
        fprintf(text.out, "%s%s", i ? " " : "", vm.options.arguments[i]);
    AUTO_FREE char *arguments = text_close(&text);
    perf_add_text(image, "java.rt.vmArgs", 0, arguments);
    perf_add_text(image, "java.rt.vmFlags", 0, "");
    perf_add_text(image, "sun.rt.javaCommand", 0, options_property(&vm.options, "sun.java.command") ?: "");
}

static void add_constants(perf_image *image)
{
    add_command(image);
    /* Its first digit says whether tools may attach. */
    perf_add_text(image, "sun.rt.jvmCapabilities", 0, vm.options.disable_attach ? "00" : "10");
    perf_add_text(image, "java.property.java.home", 0, vm.java_home);
    perf_add_text(image, "java.property.java.vm.name", 0, VM_NAME);
    perf_add_text(image, "java.property.java.vm.version", 0, TENURE_VERSION);
    perf_add_text(image, "sun.gc.policy.name", 0, vm_collector()->title);
    perf_add_text(image, "sun.gc.collector.0.name", 0, vm_collector()->young_title ?: "");
    perf_add_text(image, "sun.gc.collector.1.name", 0, vm_collector()->full_title ?: "");
    perf_add_number(image, "sun.os.hrt.frequency", PERF_HERTZ, PERF_CONSTANT, NS_PER_SECOND);
    perf_add_number(image, "sun.rt.createVmBeginTime", PERF_PLAIN, PERF_CONSTANT,
                    (uint64_t)(start_time_ns() / NS_PER_MS));
}

/* ---- The rest. Every image has the same counters in the same places. ---- */

static void add_bytes(perf_image *image, const char *prefix, const char *suffix, uint64_t bytes)
{
    char name[NAME_BYTES];
    stpcpy(stpcpy(name, prefix), suffix); // NOLINT(clang-analyzer-security.insecureAPI.strcpy): literals
    perf_add_number(image, name, PERF_BYTES, PERF_VARIABLE, bytes);
}

static void add_count(perf_image *image, const char *name, uint64_t count)
{
    perf_add_number(image, name, PERF_EVENTS, PERF_MONOTONIC, count);
}

static void add_time(perf_image *image, const char *name, uint64_t time_ns)
{
    perf_add_number(image, name, PERF_TICKS, PERF_MONOTONIC, time_ns);
}

static void add_level(perf_image *image, const char *name, uint64_t level)
{
    perf_add_number(image, name, PERF_PLAIN, PERF_VARIABLE, level);
}

static void add_generation(perf_image *image, const char *prefix, uint64_t least, uint64_t capacity,
                           uint64_t most)
{
    add_bytes(image, prefix, "minCapacity", least);
    add_bytes(image, prefix, "capacity", capacity);
    add_bytes(image, prefix, "maxCapacity", most);
}

static void add_space(perf_image *image, const char *prefix, uint64_t used, uint64_t capacity, uint64_t most)
{
    add_bytes(image, prefix, "used", used);
    add_bytes(image, prefix, "capacity", capacity);
    add_bytes(image, prefix, "maxCapacity", most);
}

static uint64_t young_bytes(gc_by_space capacity)
{
    return capacity.eden + 2 * capacity.survivor;
}

/* The survivor spaces change places at each young collection. */
static void add_young(perf_image *image, const gc_stats *stats, const heard_figures *told)
{
    gc_by_space used = stats->used, capacity = stats->capacity, most = stats->max_capacity;
    bool is_swapped = stats->young_collections % 2;
    add_generation(image, YOUNG, young_bytes(told->initial_capacity), young_bytes(capacity),
                   young_bytes(most));
    add_space(image, YOUNG "space.0.", used.eden, capacity.eden, most.eden);
    add_space(image, YOUNG "space.1.", is_swapped ? 0 : used.survivor, capacity.survivor, most.survivor);
    add_space(image, YOUNG "space.2.", is_swapped ? used.survivor : 0, capacity.survivor, most.survivor);
}

static void add_ages(perf_image *image, const gc_ages_event *ages)
{
    add_level(image, "sun.gc.policy.tenuringThreshold", ages->threshold);
    add_level(image, "sun.gc.policy.maxTenuringThreshold", ages->max_threshold);
    add_bytes(image, "sun.gc.policy.", "desiredSurvivorSize", ages->desired_bytes);
    add_level(image, YOUNG "agetable.size", GC_AGES);
    for (int age = 0; age < GC_AGES; age++)
        add_bytes(image, YOUNG "agetable.bytes.",
                  (char[]){(char)('0' + age / 10), (char)('0' + age % 10), '\0'}, ages->bytes[age]);
}

/* jstat shows a dash for the counters that a collector lacks. */
static void add_heap(perf_image *image)
{
    gc_stats stats;
    gc_read_stats(vm.heap, &stats);
    pthread_mutex_lock(&lock);
    heard_figures told = heard;
    pthread_mutex_unlock(&lock);

    add_time(image, "sun.os.hrt.ticks", stats.uptime_ns);
    if (vm_collector()->has_survivors) {
        add_young(image, &stats, &told);
        add_ages(image, &told.ages);
    }
    add_generation(image, OLD, told.initial_capacity.old, stats.capacity.old, stats.max_capacity.old);
    add_space(image, OLD "space.0.", stats.used.old, stats.capacity.old, stats.max_capacity.old);
    add_count(image, "sun.gc.collector.0.invocations", stats.young_collections);
    add_time(image, "sun.gc.collector.0.time", stats.young_pause_ns);
    add_count(image, "sun.gc.collector.1.invocations", stats.full_collections);
    add_time(image, "sun.gc.collector.1.time", stats.full_pause_ns);
    perf_add_text(image, "sun.gc.cause", CAUSE_BYTES, told.cause);
    perf_add_text(image, "sun.gc.lastCause", CAUSE_BYTES, told.last_cause);
}

static void add_classes(perf_image *image)
{
    size_t used = metaspace_used_bytes(), limit = vm.options.max_metaspace_bytes;
    add_generation(image, "sun.gc.metaspace.", 0, used, limit == SIZE_MAX ? used : limit);
    add_bytes(image, "sun.gc.metaspace.", "used", used);
    vm_class_counts classes = classes_count();
    add_count(image, "java.cls.loadedClasses", classes.loaded);
    add_count(image, "java.cls.unloadedClasses", classes.unloaded);
    add_count(image, "java.cls.sharedLoadedClasses", 0);
    add_count(image, "java.cls.sharedUnloadedClasses", 0);
    add_count(image, "sun.ci.totalCompiles", COMPILED_TOTAL(methods));
    add_time(image, "java.ci.totalTime", COMPILED_TOTAL(cpu_ns));
}

static void add_threads(perf_image *image)
{
    vm_thread_counts threads = threads_count(false);
    add_count(image, "java.threads.started", threads.started);
    add_level(image, "java.threads.live", threads.live);
    add_level(image, "java.threads.daemon", threads.daemons);
    add_level(image, "java.threads.livePeak", threads.peak);
}

static void add_variables(perf_image *image)
{
    add_heap(image);
    add_classes(image);
    add_threads(image);
}

static void publish(void)
{
    latest.size_bytes = constant_bytes;
    add_variables(&latest);
    for (size_t i = constant_bytes / sizeof *latest.words; i < latest.size_bytes / sizeof *latest.words; i++)
        if (shared_words[i] != latest.words[i])
            __atomic_store_n(&shared_words[i], latest.words[i], __ATOMIC_RELAXED);
}

static void *sample_forever(void *unused UNUSED)
{
    thread_name_for_system("Perf Sampler");
    usleep(INTERVAL_US);
    perf_file_remove_stale();
    for (; !__atomic_load_n(&vm.has_halted, __ATOMIC_ACQUIRE); usleep(INTERVAL_US))
        publish();
    return NULL;
}

/* It is no mutator, so it goes on through a pause, and it takes no signals. */
static void start_sampler(void)
{
    sigset_t signals;
    sigfillset(&signals);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, SAMPLER_STACK_BYTES);
    pthread_attr_setsigmask_np(&attributes, &signals);
    pthread_t sampler;
    if (pthread_create(&sampler, &attributes, sample_forever, NULL) != 0)
        perf_file_remove();
    pthread_attr_destroy(&attributes);
}

void counters_start(void)
{
    if (!vm.options.uses_perf_data || vm.options.keeps_perf_data_private)
        return;
    add_constants(&latest);
    constant_bytes = latest.size_bytes;
    add_variables(&latest);
    size_t size_bytes = perf_finish(&latest);
    if ((shared_words = perf_file_create(latest.words, size_bytes)))
        start_sampler();
}
