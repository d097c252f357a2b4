#include "tests/options/parse_line.h"
#include "tests/run_tests.h"
#include "vm/options/parser.h"
#include "vm/options/xlog.h"

#include <glib.h>

#define MIB (1 << 20)

static void accept_silently(const char *line)
{
    ck_assert_msg(parse_line(line) && printed[0] == '\0', "%s: %s", line, printed);
}

START_TEST(sizes_are_read_as_hotspot_reads_them)
{
    static const char *const spellings[] = {"-Xmx1g",     "-Xmx1G",          "-Xmx1024m",
                                            "-Xmx0x400M", "-Xmx01073741824", "-XX:MaxHeapSize=1048576k"};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        accept_silently(spellings[i]);
        ck_assert_uint_eq(parsed.gc.max_heap_bytes, 1 << 30);
    }
    accept_silently("-Xmn10m -XX:ThreadStackSize=512 -XX:MaxDirectMemorySize=2k -XX:MaxRAMPercentage=12.5");
    ck_assert_uint_eq(parsed.gc.initial_young_bytes, 10 * MIB);
    ck_assert_uint_eq(parsed.gc.max_young_bytes, 10 * MIB);
    ck_assert_uint_eq(parsed.stack_bytes, 512 << 10);
    ck_assert_str_eq(options_property(&parsed, "sun.nio.MaxDirectMemorySize"), "2048");
    ck_assert_double_eq(parsed.gc.max_ram_percentage, 12.5);
}

START_TEST(bad_options_are_refused_with_their_cause)
{
    static const char *const cases[][2] = {
        {"-Xmx1x", "Invalid maximum heap size: -Xmx1x"},
        {"-Xmx1.5g", "such as 1536m"},
        {"-Xmx0", "Invalid maximum heap size: -Xmx0"},
        {"-Xmx-1", "Invalid maximum heap size"},
        {"-Xmx99999999999999999999", "Invalid maximum heap size"},
        {"-Xmx17179869185g", "Invalid maximum heap size"},
        {"-Xmsz", "Invalid initial heap size: -Xmsz"},
        {"-Xmn", "Invalid initial young generation size: -Xmn"},
        {"-Xssq", "Invalid thread stack size: -Xssq"},
        {"-Xss1k", "Specify at least 136k"},
        {"-Xfoo", "Unrecognized option: -Xfoo"},
        {"-XX:Foo=1", "Unrecognized VM option 'Foo=1'"},
        {"-XX:newratio=1", "Did you mean -XX:NewRatio=N?"},
        {"-XX:SurviverRatio=3", "Did you mean -XX:SurvivorRatio=N?"},
        {"-XMX64m", "Did you mean -XmxSIZE?"},
        {"-Xgcstats", "Did you mean -Xgcstats:FILE?"},
        {"-Xgc=span", "Did you mean -Xgc:gen|span|none|semi|sticky|count?"},
        {"-XX:+PrintGCDateStamps", "'PrintGCDateStamps'\n'tenure run --help'"},
        {"-XX:NewRatio=abc", "Improperly specified VM option 'NewRatio=abc'"},
        {"-XX:NewRatio", "Write -XX:NewRatio=N"},
        {"-XX:NewRatio=4294967298", "outside the allowed range"},
        {"-XX:+NewRatio", "Unexpected +/- setting in VM option 'NewRatio'"},
        {"-XX:DisableExplicitGC", "Missing +/- setting for VM option 'DisableExplicitGC'"},
        {"-XX:MaxTenuringThreshold=17", "MaxTenuringThreshold=17 is outside the allowed range [ 0 ... 16 ]"},
        {"-XX:MaxRAMPercentage=nan", "from 0 to 100"},
        {"-Xgc:zgc", "-Xgc:gen, -Xgc:span, -Xgc:none, -Xgc:semi, -Xgc:sticky or -Xgc:count"},
        {"-Xgcstats:", "file's name"},
        {"-XX:ReservedCodeCacheSize=2049m", "outside the allowed range [ 65536 ... 2147483648 ]"},
        {"-Xmaxjitcodesize0", "Invalid maximum code cache size"},
        {"-XX:TieredStopAtLevel=5", "outside the allowed range [ 0 ... 4 ]"},
        {"-XX:DeoptStress=-1", "Improperly specified VM option 'DeoptStress=-1'"},
        {"-Xmx1m", "Too small maximum heap"},
        {"-Xmx40g", "31g"},
        {"-Xms64m -Xmx32m", "Initial heap size set to a larger value than the maximum heap size"},
        {"-Xlog:foo", "Invalid tag 'foo'"},
        {"-Xlog:gc=loud", "Invalid level 'loud'"},
        {"-Xlog:gc::colour", "Invalid decorator 'colour'"},
        {"-Xlog:gc:f::filecount=x", "Invalid output option 'filecount'"},
        {"-javaagent:a.jar", "leaves out agents"},
        {"-XX:+HeapDumpAfterFullGC", "heap dumps around collections"},
        {"-XX:StartFlightRecording:filename=f", "Flight Recorder"},
        {"-Djava.security.manager", "leaves out the security manager"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        ck_assert_msg(!parse_line(cases[i][0]), "%s was accepted", cases[i][0]);
        assert_contains(printed, cases[i][1]);
    }
}

START_TEST(options_without_effect_get_a_warning)
{
    static const char *const cases[][2] = {
        {"-Xms30m -Xmx30m -Xmn10m -XX:NewRatio=3",
         "-XX:NewRatio=3 loses to -Xmn10m. In effect: -Xgc:gen, heap 30M, young 10M (Eden 8M, each survivor "
         "1M), old 20M."},
        {"-Xmx64m -XX:MaxHeapSize=32m", "-Xmx64m loses to -XX:MaxHeapSize=32m"},
        {"-Xmx64m -XX:MaxRAMPercentage=50", "-XX:MaxRAMPercentage=50 loses to -Xmx64m"},
        {"-Xmx64m -XX:NewSize=16m -XX:MaxNewSize=8m", "-XX:MaxNewSize=8m loses to -XX:NewSize=16m"},
        {"-Xms64m -Xmx64m -XX:NewSize=9m -XX:MaxNewSize=20m", "-XX:MaxNewSize=20m loses to -XX:NewSize=9m"},
        {"-Xms64m -Xmx64m -Xmn20m -XX:NewSize=4m", "-Xmn20m loses to -XX:NewSize=4m"},
        {"-Xms64m -Xmx64m -Xmn10m -XX:MaxNewSize=20m", "-XX:MaxNewSize=20m loses to -Xmn10m"},
        {"-Xms32m -Xmx64m -XX:NewSize=4m -Xmn20m", "-XX:NewSize=4m loses to -Xmn20m"},
        {"-Xms32m -Xmx64m -XX:NewSize=4m -XX:MaxNewSize=60m", "-XX:NewSize=4m loses to -XX:MaxNewSize=60m"},
        {"-Xms32m -Xmx64m -XX:NewSize=40m", "-XX:NewSize=40m does not fit in the initial heap"},
        {"-Djdk.module.addopens.0=a/b=c", "is ignored: the property is the VM's own. Use --add-opens=a/b=c."},
        {"-XX:+AlwaysTenure -XX:MaxTenuringThreshold=3", "-XX:+AlwaysTenure loses to"},
        {"-XX:+UseSerialGC -Xgc:span", "-XX:+UseSerialGC loses to -Xgc:span"},
        {"-Xmx32m -Xmn64m",
         "no room in the heap for the old generation. In effect: -Xgc:gen, heap 32M, young 28160K"},
        {"-Xgc:span -Xmx64m -Xmn8m",
         "-Xmn8m means nothing to -Xgc:span. In effect: -Xgc:span, heap 4M growing to 64M."},
        {"-XX:GCPercent=50", "means nothing to -Xgc:gen"},
        {"-Xgc:semi -Xmn8m", "means nothing to -Xgc:semi"},
        {"-Xgc:sticky -XX:SurvivorRatio=4", "means nothing to -Xgc:sticky"},
        {"-Xgc:sticky -XX:NewRatio=4", "means nothing to -Xgc:sticky"},
        {"-Xgc:count -Xms64m -Xmx64m -XX:NewSize=4m -XX:MaxNewSize=8m",
         "-XX:NewSize=4m means nothing to -Xgc:count. In effect: -Xgc:count, heap 64M, young up to 8M."},
        {"-Xgc:sticky -Xmx64m -Xmn128m", "-Xmn128m limits nothing in a heap of this size"},
        {"-Xgc:none -XX:GCStress=9", "means nothing to -Xgc:none"},
        {"-Xgc:span -Xmx64m -XX:SoftMemoryLimit=1g", "above the heap's hard limit"},
        {"-Xgc:gen -XX:+RecordLifetimes -Xgcevents:f", "-Xgc:gen loses to -XX:+RecordLifetimes"},
        {"-XX:GCPercent=50 -XX:+RecordLifetimes -Xgcevents:f", "=50 loses to -XX:+RecordLifetimes"},
        {"-Xgc:span -XX:+EarlyFree -XX:+RecordSites -Xgcevents:f", "EarlyFree loses to -XX:+RecordSites"},
        {"-XX:SampleInterval=1k", "means nothing without -XX:+RecordSites"},
        {"-XX:+UseG1GC", "a HotSpot collector that Tenure does not have"},
        {"-XX:+UseZGC -Xmn8m", "-Xmn8m means nothing to -Xgc:span"},
        {"-XX:+UseShenandoahGC", "-XX:+UseShenandoahGC chooses -Xgc:span"},
        {"-Xlog:safepoint", "logs nothing under 'safepoint'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        ck_assert_msg(parse_line(cases[i][0]), "%s: %s", cases[i][0], printed);
        assert_contains(printed, cases[i][1]);
    }
    accept_silently("-Xmx64m -Xmx64m -XX:+UseSerialGC -Xgc:gen -XX:-UseG1GC -XX:-HeapDumpOnOutOfMemoryError");
    accept_silently(
        "-Xint -Xshare:off -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=64m -XX:-UsePerfData");
    accept_silently("-Xgc:span -XX:+RecordLifetimes -XX:SampleInterval=1 -Xgcevents:f");
    accept_silently("-XX:Foo=1 -XX:+IgnoreUnrecognizedVMOptions");
}

START_TEST(the_last_word_on_tenuring_wins)
{
    ck_assert(parse_line("-XX:+NeverTenure"));
    ck_assert(parsed.gc.never_tenure);
    ck_assert(parse_line("-XX:+NeverTenure -XX:MaxTenuringThreshold=4"));
    ck_assert(!parsed.gc.never_tenure && parsed.gc.max_tenuring_threshold == 4);
    ck_assert(parse_line("-XX:MaxTenuringThreshold=4 -XX:+AlwaysTenure"));
    ck_assert_uint_eq(parsed.gc.max_tenuring_threshold, 0);
    ck_assert(parse_line("-XX:MaxTenuringThreshold=4 -XX:-AlwaysTenure"));
    ck_assert_uint_eq(parsed.gc.max_tenuring_threshold, 4);
}

START_TEST(early_free_belongs_to_span)
{
    accept_silently("");
    ck_assert(!parsed.early_free);
    accept_silently("-Xgc:span -XX:GCPercent=off -XX:EarlyFreeMinSize=1k");
    ck_assert(parsed.early_free && parsed.early_free_min_bytes == 1024 &&
              parsed.gc.gc_percent == GC_PERCENT_OFF);
}

START_TEST(the_last_execution_mode_wins)
{
    static const struct {
        const char *line;
        bool is_enabled, compiles_first, is_batch;
    } cases[] = {
        {"", true, false, false},
        {"-Xint", false, false, false},
        {"-XX:-UseCompiler", false, false, false},
        {"-XX:TieredStopAtLevel=0", false, false, false},
        {"-XX:TieredStopAtLevel=0 -XX:TieredStopAtLevel=1", true, false, false},
        {"-XX:TieredStopAtLevel=0 -Xmixed", true, false, false},
        {"-Xint -XX:TieredStopAtLevel=4 -XX:-TieredCompilation", false, false, false},
        {"-Xint -Xmixed", true, false, false},
        {"-Xint -Xcomp", true, true, true},
        {"-Xcomp -Xmixed", true, false, false},
        {"-Xcomp -XX:-UseCompiler", false, false, false},
        {"-Xcomp -XX:+BackgroundCompilation", true, true, true},
        {"-Xbatch", true, false, true},
        {"-XX:-BackgroundCompilation", true, false, true},
        {"-Xbatch -XX:+BackgroundCompilation", true, false, false},
    };
    const vm_compiler_options *compiler = &parsed.compiler;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        accept_silently(cases[i].line);
        bool is_as_listed = compiler->is_enabled == cases[i].is_enabled &&
                            compiler->compiles_first == cases[i].compiles_first &&
                            compiler->is_batch == cases[i].is_batch;
        ck_assert_msg(HAS_COMPILER ? is_as_listed : !compiler->is_enabled, "'%s'", cases[i].line);
    }
}

START_TEST(the_compiler_has_options_of_its_own)
{
    const vm_compiler_options *compiler = &parsed.compiler;
    accept_silently("");
    ck_assert(compiler->does_escape_analysis && compiler->code_cache_bytes == 240 * MIB);
    ck_assert(!compiler->prints_compilation && !compiler->prints_assembly && !compiler->dumps_perf_map);
    ck_assert_uint_eq(compiler->deopt_stress, 0);

    accept_silently("-XX:+PrintCompilation -XX:+PrintAssembly -XX:+DumpPerfMapAtExit -XX:DeoptStress=7 "
                    "-XX:ReservedCodeCacheSize=64k");
    ck_assert(compiler->prints_compilation && compiler->prints_assembly && compiler->dumps_perf_map);
    ck_assert(compiler->deopt_stress == 7 && compiler->code_cache_bytes == 64 << 10);

    accept_silently("-Xgc:span -XX:-DoEscapeAnalysis -Xmaxjitcodesize2g");
    ck_assert(!compiler->does_escape_analysis && parsed.early_free);
    ck_assert_uint_eq(compiler->code_cache_bytes, UINT64_C(2) << 30);
}

START_TEST(properties_assertions_and_modules)
{
    accept_silently(
        "-Da=1 -Db -Da=x=y -Djava.class.path=. --add-opens=p/q=r --add-modules=m --add-opens=s/t=u "
        "-ea -da:com.x... -ea:... -enableassertions:Main -esa");
    ck_assert_str_eq(options_property(&parsed, "a"), "x=y");
    ck_assert_str_eq(options_property(&parsed, "b"), "");
    ck_assert_str_eq(options_property(&parsed, "jdk.module.addopens.1"), "s/t=u");
    ck_assert_str_eq(options_property(&parsed, "jdk.module.addmods.0"), "m");
    ck_assert_uint_eq(parsed.argument_count, 11);
    ck_assert(parsed.user_assertions && parsed.system_assertions && parsed.assertion_count == 3);
    const vm_assertion *list = parsed.assertions;
    ck_assert(strcmp(list[0].name, "com.x") == 0 && list[0].is_package && !list[0].enabled);
    ck_assert(strcmp(list[1].name, "") == 0 && list[1].is_package && list[1].enabled);
    ck_assert(strcmp(list[2].name, "Main") == 0 && !list[2].is_package && list[2].enabled);
}

START_TEST(the_environment_comes_before_and_after)
{
    g_setenv("JAVA_TOOL_OPTIONS", " -Xmx64m\t-Dq='a \"b\"' -Dlast=1", TRUE);
    g_setenv("_JAVA_OPTIONS", "-Dlast=3", TRUE);
    ck_assert(parse_line("-Xmx32m -Dlast=2"));
    ck_assert_uint_eq(parsed.gc.max_heap_bytes, 32 * MIB);
    ck_assert_str_eq(options_property(&parsed, "q"), "a \"b\"");
    ck_assert_str_eq(options_property(&parsed, "last"), "3");
    assert_contains(printed, "Picked up JAVA_TOOL_OPTIONS:  -Xmx64m");
    ck_assert_ptr_null(strstr(printed, "warning"));
    g_setenv("JAVA_TOOL_OPTIONS", "-Dq='a", TRUE);
    ck_assert(!parse_line(""));
    assert_contains(printed, "Unmatched quote in JAVA_TOOL_OPTIONS");
}

START_TEST(log_selections_match_tag_sets)
{
    accept_silently(
        "-Xlog:gc -Xlog:age+gc=trace -Xlog:gc*,gc+cpu=off:file=\"a:b\":t,pid:filecount=2,filesize=1k");
    const log_output *out = &parsed.logs[0], *file = &parsed.logs[1];
    ck_assert_uint_eq(parsed.log_count, 2);
    ck_assert(out->levels[TAGS_GC] == LOG_INFO && out->levels[TAGS_AGE] == LOG_TRACE &&
              out->levels[TAGS_HEAP] == LOG_OFF);
    ck_assert_str_eq(file->path, "a:b");
    ck_assert(file->levels[TAGS_EXIT] == LOG_INFO && file->levels[TAGS_CPU] == LOG_OFF);
    ck_assert(file->levels[TAGS_CLASS_LOAD] == LOG_OFF && file->file_count == 2 && file->file_bytes == 1024);
    ck_assert_uint_eq(file->decorators, 1 << DECORATOR_time | 1 << DECORATOR_pid);

    ck_assert(parse_line("-XX:+PrintGCDetails -verbose:class -Xlog:disable -Xloggc:old.log"));
    ck_assert(parsed.log_count == 1 && !parsed.verbose_class && parsed.logs[0].levels[TAGS_HEAP] == LOG_INFO);
    ck_assert_str_eq(parsed.logs[0].path, "old.log");
}

START_TEST(help_gives_the_defaults)
{
    g_autofree char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    options_print_help(stream);
    fclose(stream);
    ck_assert(g_regex_match_simple("-XX:SurvivorRatio=N +Eden.*\\(default: 8\\)", text, 0, 0));
    ck_assert(g_regex_match_simple("-XX:\\[\\+-\\]GreenTea .*\\(default: on\\)", text, 0, 0));
    ck_assert(g_regex_match_simple("-XssSIZE .*\\(default: 1M\\)", text, 0, 0));
}

RUN_TESTS("options", sizes_are_read_as_hotspot_reads_them, bad_options_are_refused_with_their_cause,
          options_without_effect_get_a_warning, the_last_word_on_tenuring_wins, early_free_belongs_to_span,
          the_last_execution_mode_wins, the_compiler_has_options_of_its_own,
          properties_assertions_and_modules, the_environment_comes_before_and_after,
          log_selections_match_tag_sets, help_gives_the_defaults)
