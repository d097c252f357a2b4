/* What is compared with what, and the ratio that each contest aims for. */
#include "tools/bench/bench.h"

#define AT_ITS_BEST                                                                               \
    " -XX:+IgnoreUnrecognizedVMOptions -XX:+UseCompactObjectHeaders -XX:+UseTransparentHugePages" \
    " -XX:+AlwaysPreTouch"

/* clang-format off */
/* For the collectors' own figures, in heaps of one fixed size. */
static const contender gen =          {"gen", TENURE, "-XX:+AlwaysPreTouch", true, false, NULL};
static const contender gen_alone =    {"gen, 1 thread", TENURE, "-XX:+AlwaysPreTouch -XX:ParallelGCThreads=1", true, false, NULL};
static const contender serial =       {"Serial", HOTSPOT, "-XX:+UseSerialGC" AT_ITS_BEST, true, false, NULL};
static const contender parallel =     {"Parallel", HOTSPOT, "-XX:+UseParallelGC" AT_ITS_BEST, true, false, NULL};
static const contender g1 =           {"G1", HOTSPOT, "-XX:+UseG1GC" AT_ITS_BEST, true, false, NULL};
static const contender span =         {"span", TENURE, "-Xgc:span -XX:-EarlyFree", false, false, NULL};
static const contender span_objects = {"object by object", TENURE, "-Xgc:span -XX:-EarlyFree -XX:-GreenTea", false, false, NULL};
static const contender span_freeing = {"early free", TENURE, "-Xgc:span -XX:+EarlyFree", false, false, NULL};

/* For whole programs, with only their own options. */
static const contender tenure =       {"tenure", TENURE, "", false, true, NULL};
static const contender tenure_xint =  {"tenure -Xint", TENURE, "-Xint", false, true, NULL};
static const contender java =         {"java", HOTSPOT, "", false, true, NULL};
static const contender java_xint =    {"java -Xint", HOTSPOT, "-Xint", false, true, NULL};
static const contender java_serial =  {"java, Serial", HOTSPOT, "-XX:+UseSerialGC", false, true, NULL};

/* For the compilers' own figures. */
static const contender compiler =     {"tenure", TENURE, "", false, false, NULL};
static const contender c2 =           {"C2", HOTSPOT, "-XX:+CITime -XX:+UnlockDiagnosticVMOptions -XX:+DisplayVMOutputToStderr", false, true, NULL};

/* The twins. Ours get no more memory than the rival took. */
static const contender boehm =        {"C on Boehm", TWIN_ON_BOEHM, "", false, true, NULL};
static const contender go =           {"Go", TWIN_IN_GO, "", false, true, NULL};
static const contender c_span_as_go = {"C on span", TWIN_IN_C, "span", false, true, &go};
static const contender c_span =       {"C on span", TWIN_IN_C, "span", false, true, &boehm};
static const contender c_gen =        {"C on gen", TWIN_IN_C, "gen", false, true, &boehm};

/* The twins on each of our collectors, in a heap that is large enough for all. */
#define TWIN_ON(collector) (&(const contender){"C on " collector, TWIN_IN_C, collector " 384", false, true, NULL})

#define WORKLOADS (COLLECTING | SHAPES)
#define PROGRAMS (WORKLOADS | QUIET | JOBS)

const contest contests[] = {
    {"gen",      WORKLOADS,         WALL,          {&tenure, &serial, &parallel, &g1}, "0.5, and none above 1"},
    {"gen",      WORKLOADS,         COLLECTOR,     {&gen, &serial, &parallel, &g1}, "0.33, and none above 0.8"},
    {"gen",      WORKLOADS,         LONGEST_PAUSE, {&gen, &serial, &parallel, &g1}, "0.5"},
    {"tight",    TIGHT_HEAP,        COLLECTOR,     {&gen, &serial, &parallel, &g1}, "0.33, and none above 0.8"},
    {"medium",   MEDIUM_HEAP,       COLLECTOR,     {&gen, &serial, &parallel, &g1}, "0.33, and none above 0.8"},
    {"roomy",    ROOMY_HEAP,        COLLECTOR,     {&gen, &serial, &parallel, &g1}, "0.33, and none above 0.8"},
    {"unsized",  DEFAULT_HEAP,      COLLECTOR,     {&gen, &serial, &parallel, &g1}, "0.33, and none above 0.8"},
    {"serial",   COLLECTING,        COLLECTOR,     {&gen_alone, &serial},           "0.4"},
    {"pauses",   COLLECTING | JOBS, PAUSE_P99,     {&span},                         "0.5 ms, and 1 ms on the jobs"},
    {"greentea", COLLECTING,        MARKING,       {&span, &span_objects},          "0.7 on dense heaps, and none above 1.1"},
    {"free",     PROGRAMS | STARTUP, WALL,         {&span_freeing, &span},          "none above 1.02"},
    {"free",     PROGRAMS,          FREED,         {&span_freeing},                 NULL},
    {"go",       TWINS,             WALL,          {&c_span_as_go, &go},            "0.4"},
    {"go",       TWINS,             CPU,           {&c_span_as_go, &go},            "0.4"},
    {"go",       TWINS,             PEAK_MEMORY,   {&c_span_as_go, &go},            "1"},
    {"boehm",    TWINS,             WALL,          {&c_span, &boehm},               "0.5 in the better mode"},
    {"boehm",    TWINS,             WALL,          {&c_gen, &boehm},                "0.5 in the better mode"},
    {"boehm",    TWINS,             PEAK_MEMORY,   {&c_span, &boehm},               "1"},
    {"boehm",    TWINS,             PEAK_MEMORY,   {&c_gen, &boehm},                "1"},
    {"twins",    TWINS,             WALL,          {TWIN_ON("sticky"), TWIN_ON("span")}, NULL},
    {"twins",    TWINS,             WALL,          {TWIN_ON("count"), TWIN_ON("gen")},   NULL},
    {"twins",    TWINS,             WALL,          {TWIN_ON("semi"), TWIN_ON("gen")},    NULL},
    {"xint",     PROGRAMS,          WALL,          {&tenure_xint, &java_xint},      "0.5, and none above 1"},
    {"jit",      WORKLOADS | QUIET, WALL,          {&tenure, &java},                "0.5"},
    {"jobs",     JOBS,              WALL,          {&tenure, &java},                "0.4"},
    {"long",     LONG,              WALL,          {&tenure, &java},                "0.7, and none above 1.2"},
    {"long",     LONG,              CPU,           {&tenure, &java},                "0.5"},
    {"long",     LONG,              PEAK_MEMORY,   {&tenure, &java},                "0.7"},
    {"warm",     LONG,              WARM,          {&tenure, &java},                "1.1"},
    {"warm",     KERNELS,           WARM,          {&tenure, &java},                "1.1"},
    {"warm",     SERVER,            REQUEST_CPU,   {&tenure, &java},                "1.1"},
    {"short",    JOBS | STARTUP,    WALL,          {&tenure, &tenure_xint},         "1"},
    {"compiler", LONG,              COMPILING,     {&compiler, &c2},                "0.1"},
    {"memory",   PROGRAMS,          PEAK_MEMORY,   {&tenure, &java_serial},         "0.9"},
    {"startup",  STARTUP,           WALL,          {&tenure, &java},                "0.5"},
    {0},
};
/* clang-format on */
