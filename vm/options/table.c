/* Every option of the VM. parse.c matches against these rows, and help.c prints them. */
#include "vm/options/parser.h"

#define FIELD(member) .offset = offsetof(vm_options, member), .width = sizeof(((vm_options *)0)->member)

#define HEADING(title, ...)                                  \
    {                                                        \
        .syntax = OPTION_HEADING, .name = title, __VA_ARGS__ \
    }
#define ROW(how, spelling, value, setter, ...)                                                            \
    {                                                                                                     \
        .syntax = OPTION_##how, .name = spelling, .value_name = value, .set = setter, .help = __VA_ARGS__ \
    }
#define PLAIN(name, set, ...) ROW(PLAIN, name, NULL, set, __VA_ARGS__)
#define PREFIX(name, value, set, ...) ROW(PREFIX, name, value, set, __VA_ARGS__)
#define SWITCH(name, set, ...) ROW(SWITCH, name, NULL, set, __VA_ARGS__)
#define VALUE(name, value, set, ...) ROW(VALUE, name, value, set, __VA_ARGS__)

#define YOUNG_SIZE .needs = GC_OPTIONS_YOUNG_SIZE
#define TENURING .needs = GC_OPTIONS_TENURING
#define MARKING .needs = GC_OPTIONS_MARKING
#define PACER .needs = GC_OPTIONS_PACER
#define EARLY_FREE .needs = GC_OPTIONS_EARLY_FREE
#define CODE_CACHE FIELD(compiler.code_cache_bytes), .min = 64 << 10, .max = UINT64_C(2) << 30
#define DEFAULT(words) .default_text = words

/* clang-format off */
const option_row option_table[] = {
    HEADING("Collector and heap"),
    PREFIX("-Xgc:", "NAME", set_collector, "The collector", FIELD(gc.collector)),
    SWITCH("UseSerialGC", set_serial, NULL, FIELD(gc.collector)),
    SWITCH("UseEpsilonGC", set_epsilon, NULL, FIELD(gc.collector)),
    SWITCH("UseZGC", set_concurrent, NULL, FIELD(gc.collector)),
    SWITCH("UseShenandoahGC", set_concurrent, NULL, FIELD(gc.collector)),
    PREFIX("-Xmx", "SIZE", set_size, "The most that the heap may take, up to 31g",
           FIELD(gc.max_heap_bytes), .min = 1, .text = "maximum heap", DEFAULT("from MaxRAMPercentage")),
    PREFIX("-Xms", "SIZE", set_size, "The heap's first and least size; in span, the least goal",
           FIELD(gc.initial_heap_bytes), .text = "initial heap", DEFAULT("from InitialRAMPercentage; 4m in span")),
    VALUE("MaxHeapSize", "SIZE", set_size, NULL, FIELD(gc.max_heap_bytes), .min = 1),
    VALUE("InitialHeapSize", "SIZE", set_size, NULL, FIELD(gc.initial_heap_bytes)),
    VALUE("MaxRAM", "SIZE", set_size, "The memory that the percentages refer to",
          FIELD(gc.ram_bytes), DEFAULT("the machine's, or the container's limit")),
    VALUE("MaxRAMPercentage", "P", set_percentage, "-Xmx as a share of memory", FIELD(gc.max_ram_percentage)),
    VALUE("MinRAMPercentage", "P", set_percentage, "The same, where that share is under 125m",
          FIELD(gc.min_ram_percentage)),
    VALUE("InitialRAMPercentage", "P", set_percentage, "-Xms as a share of memory",
          FIELD(gc.initial_ram_percentage)),
    VALUE("ParallelGCThreads", "N", set_number, "Threads that share a large collection",
          FIELD(gc.parallel_threads), DEFAULT("from the processors")),
    VALUE("SoftRefLRUPolicyMSPerMB", "N", set_number,
          "Milliseconds that an unused soft reference lasts for each free MiB", FIELD(gc.soft_ms_per_mib),
          .max = INT32_MAX),
    SWITCH("UseTransparentHugePages", set_switch, "Ask the kernel for huge pages", FIELD(gc.huge_pages)),
    SWITCH("AlwaysPreTouch", set_switch, "Touch the heap's pages before they are needed", FIELD(gc.pretouch)),
    SWITCH("DisableExplicitGC", set_switch, "Make System.gc() do nothing", FIELD(disable_explicit_gc)),
    SWITCH("ExitOnOutOfMemoryError", set_switch, "Exit with status 3 at the first OutOfMemoryError",
           FIELD(exit_on_out_of_memory)),
    SWITCH("CrashOnOutOfMemoryError", set_switch, "Abort there instead", FIELD(crash_on_out_of_memory)),
    VALUE("OnOutOfMemoryError", "COMMAND", add_command, "Run a shell command there, with the process id for %p",
          FIELD(out_of_memory_command)),

    HEADING("Generations", .needs = GC_OPTIONS_YOUNG_SIZE | GC_OPTIONS_TENURING),
    PREFIX("-Xmn", "SIZE", set_young_size,
           "The young generation: Eden and two survivor spaces. Where there are none, the most that is "
           "allocated between collections",
           FIELD(gc.max_young_bytes), YOUNG_SIZE, .min = 1, .text = "initial young generation",
           DEFAULT("from NewRatio, or all the free room")),
    VALUE("NewSize", "SIZE", set_size, "Its first size alone",
          FIELD(gc.initial_young_bytes), TENURING, DEFAULT("from NewRatio")),
    VALUE("MaxNewSize", "SIZE", set_size, "Its greatest size alone",
          FIELD(gc.max_young_bytes), YOUNG_SIZE, DEFAULT("as for -Xmn")),
    VALUE("NewRatio", "N", set_number, "Old size over young size", FIELD(gc.new_ratio), TENURING),
    VALUE("SurvivorRatio", "N", set_number, "Eden's size over one survivor space's",
          FIELD(gc.survivor_ratio), TENURING, .min = 1),
    VALUE("MaxTenuringThreshold", "N", set_tenuring_threshold,
          "The most times that an object is copied before it is promoted, 0 to 16",
          FIELD(gc.max_tenuring_threshold), TENURING, .max = GC_AGES),
    VALUE("TargetSurvivorRatio", "P", set_number,
          "How full a survivor space may get, in percent, before the threshold drops",
          FIELD(gc.target_survivor_ratio), TENURING, .max = 100),
    SWITCH("AlwaysTenure", set_always_tenure, "Promote every survivor at once",
           FIELD(gc.max_tenuring_threshold), TENURING, DEFAULT("off")),
    SWITCH("NeverTenure", set_never_tenure, "Promote only what overflows the survivor space",
           FIELD(gc.max_tenuring_threshold), TENURING, DEFAULT("off")),
    VALUE("PretenureSizeThreshold", "SIZE", set_size,
          "Objects this large that do not fit their thread's buffer are born old",
          FIELD(gc.pretenure_bytes), TENURING, DEFAULT("off")),
    VALUE("MinHeapFreeRatio", "P", set_number, "Grow the old generation if a full collection leaves less free",
          FIELD(gc.min_heap_free_ratio), TENURING, .max = 100),
    VALUE("MaxHeapFreeRatio", "P", set_number, "Shrink it if a full collection leaves more free",
          FIELD(gc.max_heap_free_ratio), TENURING, .max = 100),

    HEADING("Pacing and marking", PACER),
    VALUE("GCPercent", "N|off", set_gc_percent, "How far the heap grows past the live data, as Go's GOGC",
          FIELD(gc.gc_percent), PACER, .max = INT32_MAX),
    VALUE("SoftMemoryLimit", "SIZE", set_size, "Collect more often to stay under this, as Go's GOMEMLIMIT",
          FIELD(gc.soft_limit_bytes), PACER, DEFAULT("none")),
    SWITCH("GreenTea", set_switch, "Mark span by span, not object by object", FIELD(gc.green_tea), MARKING),
    SWITCH("ConcurrentMark", set_switch, "Mark while the program runs", FIELD(gc.concurrent_mark), PACER),
    SWITCH("EarlyFree", set_switch, "Free objects where the code proves them dead", FIELD(gc.early_free), EARLY_FREE),
    VALUE("EarlyFreeMinSize", "SIZE", set_size, "Leave smaller objects to the collector",
          FIELD(gc.early_free_min_bytes), EARLY_FREE),
    SWITCH("PrintEscapeAnalysis", set_switch, "Say for each allocation site why it is freed early or not",
           FIELD(print_escape_analysis), EARLY_FREE),

    HEADING("The compiler"),
    PLAIN("-Xmixed", set_execution_mode, "Interpret a method until it is hot, and then compile it",
          DEFAULT("on x86-64")),
    PLAIN("-Xint", set_execution_mode, "Only interpret, as with -XX:-UseCompiler or -XX:TieredStopAtLevel=0"),
    PLAIN("-Xcomp", set_execution_mode, "Compile each method before it first runs. Implies -Xbatch"),
    SWITCH("UseCompiler", set_switch, NULL, FIELD(compiler.is_enabled)),
    VALUE("TieredStopAtLevel", "N", set_number, NULL, FIELD(tiered_stop_level), .max = HIGHEST_TIER),
    PLAIN("-Xbatch", set_true, "Wait for each compilation, as with -XX:-BackgroundCompilation",
          FIELD(compiler.is_batch)),
    SWITCH("BackgroundCompilation", set_opposite, NULL, FIELD(compiler.is_batch)),
    SWITCH("DoEscapeAnalysis", set_switch, "Let compiled code leave out objects that do not escape it",
           FIELD(compiler.does_escape_analysis)),
    VALUE("ReservedCodeCacheSize", "SIZE", set_size, "The most memory for compiled code, from 64k to 2g", CODE_CACHE),
    PREFIX("-Xmaxjitcodesize", "SIZE", set_size, NULL, CODE_CACHE, .text = "maximum code cache"),
    SWITCH("PrintCompilation", set_switch, "Print a line for each compilation", FIELD(compiler.prints_compilation)),
    SWITCH("PrintAssembly", set_switch, "Print the machine code of each compilation",
           FIELD(compiler.prints_assembly)),
    SWITCH("DumpPerfMapAtExit", set_switch, "Name the compiled code for Linux's perf, in /tmp/perf-PID.map",
           FIELD(compiler.dumps_perf_map)),

    HEADING("Watching"),
    PREFIX("-Xlog", "[:WHAT[:OUTPUT[:DECORATORS[:ROTATION]]]]", add_log,
           "HotSpot 17's log: -Xlog:gc, -Xlog:gc*:file=gc.log, -Xlog:gc+age=trace. -Xlog:help has the rest"),
    PREFIX("-verbose", "[:gc|:class]", add_verbose_log, "The same as -Xlog:gc or -Xlog:class+load"),
    PREFIX("-Xloggc:", "FILE", add_old_style_log, NULL),
    SWITCH("PrintGC", add_old_style_log, NULL),
    SWITCH("PrintGCDetails", add_old_style_log, NULL),
    PLAIN("-Xgctrace", set_true, "Go's gctrace line for each cycle, on standard error",
          FIELD(gc_trace), .needs = NEEDS_CYCLES),
    PREFIX("-Xgcevents:", "FILE", set_text, "Every event of the collector, as JSON Lines", FIELD(gc_events_path)),
    PREFIX("-Xgcstats:", "FILE", set_text, "The collector's totals at exit, as JSON", FIELD(gc_stats_path)),
    SWITCH("PrintCommandLineFlags", set_switch, "Print the heap's sizes and the -XX options that were given",
           FIELD(print_command_line_flags)),
    SWITCH("PrintFlagsFinal", set_switch, "Print the value in effect of each -XX option", FIELD(print_flags_final)),

    HEADING("The JDK's tools"),
    SWITCH("UsePerfData", set_switch, "Keep counters for jps and jstat in /tmp/hsperfdata_USER", FIELD(uses_perf_data)),
    SWITCH("PerfDisableSharedMem", set_switch, NULL, FIELD(keeps_perf_data_private)),
    SWITCH("DisableAttachMechanism", set_switch, "Keep out jcmd, jmap, jstack and jinfo", FIELD(disable_attach)),
    SWITCH("StartAttachListener", set_switch, NULL, FIELD(starts_attach_listener)),
    SWITCH("HeapDumpOnOutOfMemoryError", set_switch, "Write the heap in HPROF at the first OutOfMemoryError",
           FIELD(dumps_on_out_of_memory), .is_changeable = true),
    VALUE("HeapDumpPath", "PATH", set_string, "The file or the folder for that", FIELD(heap_dump_path),
          .is_changeable = true, DEFAULT("java_pidPID.hprof")),

    HEADING("Recording more in the -Xgcevents file"),
    SWITCH("RecordSites", set_switch, "Which code allocated what was copied, promoted and marked",
           FIELD(record_sites)),
    SWITCH("RecordLiveBytes", set_switch, "With RecordSites: live bytes by site over time, and the sites that keep growing",
           FIELD(record_live_bytes)),
    SWITCH("RecordLifetimes", set_switch, "Sites, and how long objects live. Runs span, with extra collections",
           FIELD(record_lifetimes)),
    VALUE("SampleInterval", "SIZE", set_size, "The mean distance between their samples; 1 takes every object",
          FIELD(sample_interval_bytes), .min = 1, .max = 1 << 30, DEFAULT("grows with the run")),
    SWITCH("RecordHeapMap", set_switch, "How full each span is after each pause", FIELD(record_heap_map)),
    VALUE("RecordCollection", "N", set_number, "Every live object of this collection, counting from 0",
          FIELD(recorded_collection), .max = INT64_MAX, DEFAULT("none")),

    HEADING("Finding faults"),
    VALUE("GCStress", "N", set_number, "Collect at every Nth allocation", FIELD(gc.stress_interval),
          .needs = NEEDS_COLLECTIONS, DEFAULT("off")),
    SWITCH("VerifyHeap", set_switch, "Retrace the heap around each collection, and poison freed memory",
           FIELD(gc.verify)),
    VALUE("DeoptStress", "N", set_number, "Leave compiled code at every Nth place where that is possible",
          FIELD(compiler.deopt_stress), DEFAULT("off")),

    HEADING("The rest of the VM"),
    PREFIX("-D", "NAME=VALUE", set_property, "Set a system property"),
    PREFIX("-Xss", "SIZE", set_stack_size, "Each thread's stack", FIELD(stack_bytes), .text = "thread stack",
           .max = 1 << 30),
    VALUE("ThreadStackSize", "KIB", set_stack_size, NULL, FIELD(stack_bytes), .max = 1 << 20),
    VALUE("MaxMetaspaceSize", "SIZE", set_size, "The most memory for class metadata",
          FIELD(max_metaspace_bytes), DEFAULT("no limit")),
    VALUE("MaxDirectMemorySize", "SIZE", set_direct_memory, "The most memory for direct buffers",
          FIELD(max_direct_bytes), DEFAULT("as much as the heap")),
    VALUE("ActiveProcessorCount", "N", set_number, "What Runtime.availableProcessors() returns",
          FIELD(processor_count), .max = INT32_MAX, DEFAULT("those that the process may use")),
    PREFIX("-ea", "[:CLASS|:PACKAGE...]", add_assertion, "Enable assertions; -da disables them", DEFAULT("off")),
    PREFIX("-da", "", add_assertion, NULL),
    PREFIX("-enableassertions", "", add_assertion, NULL),
    PREFIX("-disableassertions", "", add_assertion, NULL),
    PLAIN("-esa", set_system_assertions, "Enable the JDK's own assertions; -dsa disables them", DEFAULT("off")),
    PLAIN("-dsa", set_system_assertions, NULL),
    PLAIN("-enablesystemassertions", set_system_assertions, NULL),
    PLAIN("-disablesystemassertions", set_system_assertions, NULL),
    PREFIX("-Xverify", ":remote|none", set_verification, "Whether classes from outside the JDK are verified",
           DEFAULT("remote")),
    PREFIX("-Xbootclasspath/a:", "PATH", add_boot_class_path, "More places for the boot loader to look"),
    PLAIN("--enable-preview", set_true, "Accept classes that use the JDK's preview features", FIELD(enable_preview)),
    PREFIX("--finalization=", "enabled|disabled", set_finalization, "Whether finalizers run, from JDK 21",
           DEFAULT("enabled")),
    PLAIN("-Xrs", set_true, "Leave SIGINT, SIGTERM, SIGHUP and SIGQUIT alone", FIELD(reduce_signals)),
    SWITCH("ReduceSignalUsage", set_switch, NULL, FIELD(reduce_signals)),
    SWITCH("IgnoreUnrecognizedVMOptions", set_nothing, "Pass over unknown options", DEFAULT("off")),

    PREFIX("--module-path=", "", set_module_property, NULL, .text = "path"),
    PREFIX("--upgrade-module-path=", "", set_module_property, NULL, .text = "upgrade.path"),
    PREFIX("--limit-modules=", "", set_module_property, NULL, .text = "limitmods"),
    PREFIX("--add-modules=", "", add_module_property, NULL, .text = "addmods"),
    PREFIX("--add-reads=", "", add_module_property, NULL, .text = "addreads"),
    PREFIX("--add-exports=", "", add_module_property, NULL, .text = "addexports"),
    PREFIX("--add-opens=", "", add_module_property, NULL, .text = "addopens"),
    PREFIX("--patch-module=", "", add_module_property, NULL, .text = "patch"),
    PREFIX("--enable-native-access=", "", add_module_property, NULL, .text = "enable.native.access"),
    PREFIX("--illegal-native-access=", "", set_module_property, NULL, .text = "illegal.native.access"),
    PREFIX("--sun-misc-unsafe-memory-access=", "", set_unsafe_access, NULL),
    {0},
};
/* clang-format on */

/* For HotSpot's compilers, class-data sharing, monitoring and locking: none changes what a program does.
 * A row of the table comes before a pattern here. */
const char options_harmless[] =
    "-Xshare:auto -Xshare:off -Xshare:on -Xcheck:jni -Xdebug -Xnoagent -Xfuture -Xnoclassgc "
    "--illegal-access=* Tier* CICompiler* Compile* C1* C2* InitialCodeCacheSize SegmentedCodeCache "
    "UseCodeCacheFlushing Inline* MaxInline* FreqInlineSize Eliminate* OptimizeStringConcat UseAVX UseSSE "
    "UseAESIntrinsics UseAESCTRIntrinsics PerMethodRecompilationCutoff PerBytecodeRecompilationCutoff "
    "DontCompileHugeMethods TrustFinalNonStaticFields UseDynamicNumberOfCompilerThreads "
    "AlwaysActAsServerClassMachine NeverActAsServerClassMachine UseSuperWord UseCountedLoopSafepoints "
    "AutoBoxCacheMax EnableJVMCI UseJVMCICompiler SharedArchiveFile UseSharedSpaces AutoCreateSharedArchive "
    "UnlockDiagnosticVMOptions UnlockExperimentalVMOptions EnableDynamicAgentLoading UseBiasedLocking "
    "BiasedLocking* OmitStackTraceInFastThrow ShowCodeDetailsInExceptionMessages MaxJavaStackTraceDepth "
    "DebugNonSafepoints PreserveFramePointer NativeMemoryTracking ErrorFile CreateCoredumpOnCrash "
    "ReplayDataFile RestrictContended UseContainerSupport UseCompressedOops UseCompressedClassPointers "
    "UseCompactObjectHeaders CompressedClassSpaceSize MetaspaceSize MinMetaspaceFreeRatio "
    "MaxMetaspaceFreeRatio StringTableSize UseThreadPriorities ThreadPriorityPolicy "
    "GuaranteedSafepointInterval UseNUMA UseLargePages LargePageSizeInBytes UseTLAB ResizeTLAB TLABSize "
    "UseCondCardMark PrintWarnings MaxFDLimit TrimNativeHeapInterval";

const char options_of_other_collectors[] =
    "UseG1GC UseParallelGC G1* Z* Shenandoah* MaxGCPauseMillis GCPauseIntervalMillis "
    "GCTimeRatio GCTimeLimit GCHeapFreeLimit UseGCOverheadLimit InitiatingHeapOccupancyPercent ConcGCThreads "
    "UseDynamicNumberOfGCThreads UseAdaptiveSizePolicy Adaptive* InitialSurvivorRatio MinSurvivorRatio "
    "InitialTenuringThreshold ExplicitGCInvokesConcurrent ParallelRefProcEnabled ScavengeBeforeFullGC "
    "UseStringDeduplication StringDeduplication* SoftMaxHeapSize MinHeapSize OldSize ShrinkHeapInSteps "
    "ClassUnloading* GCLockerRetryAllocationCount";

const char options_left_out[] =
    "-agentlib:* -agentpath:* -javaagent:* -Xrun* -Xshare:dump ArchiveClassesAtExit StartFlightRecording "
    "FlightRecorder* HeapDumpBeforeFullGC HeapDumpAfterFullGC OnError";
