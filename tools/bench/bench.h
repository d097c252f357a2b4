/* The benchmark: a table of contests (contests.c), each a ratio between Tenure and its rivals on one
 * measure, over a group of programs (subjects.c). */
#ifndef TOOLS_BENCH_BENCH_H
#define TOOLS_BENCH_BENCH_H

#include "tools/launch/java_command.h"

typedef enum {
    COLLECTING = 1, /* workloads that keep the collector busy */
    QUIET = 2,      /* the other workloads */
    JOBS = 4,       /* real programs */
    STARTUP = 8,
    TWINS = 16,    /* workloads that are also written in C and Go */
    LONG = 32,     /* real libraries, for some seconds */
    HELD_OUT = 64, /* nothing is tuned to these */
    KERNELS = 128,
    SERVER = 256,
    SHAPES = 512, /* more workloads that collect, of other shapes */
    /* A program with a "// smallest heap:" line comes again in each of these, with no sizes of its own. */
    TIGHT_HEAP = 1024,
    MEDIUM_HEAP = 2048,
    ROOMY_HEAP = 4096,
    DEFAULT_HEAP = 8192,
    RESIZED = TIGHT_HEAP | MEDIUM_HEAP | ROOMY_HEAP | DEFAULT_HEAP
} subject_group;

typedef struct {
    char *name;
    const char *family; /* the name of its folder */
    unsigned groups;
    java_command *command;
    const char *directory;
    const char *remark; /* follows its name in a table; or NULL */
} subject;

GPtrArray *subjects_load(void);

typedef enum { TENURE, HOTSPOT, TWIN_IN_C, TWIN_ON_BOEHM, TWIN_IN_GO } runner;

typedef struct contender {
    const char *name;
    runner runner;
    const char *words;                 /* options of a VM, or arguments of a twin */
    bool fixes_heap;                   /* -Xms is the subject's -Xmx */
    bool is_unobserved;                /* no log of collections is needed */
    const struct contender *memory_of; /* NULL, or the rival whose peak memory bounds a twin's heap */
} contender;

/* clang-format off */
#define MEASURES(X)                                                                                \
    X(WALL, "wall ms") X(CPU, "CPU ms") X(PEAK_MEMORY, "peak MiB") X(COLLECTOR, "collector ms")    \
    X(LONGEST_PAUSE, "longest pause, ms") X(PAUSE_P99, "99th percentile pause, ms") X(MARKING, "marking CPU ms") \
    X(FREED, "% of allocated bytes freed early") X(PROMOTED, "% of allocated bytes promoted")      \
    X(COPIED, "MiB copied") X(WARM, "last third, ms") X(REQUEST_CPU, "CPU us for each request") \
    X(COMPILING, "compile ns for each byte of bytecode")
/* clang-format on */
#define AS_MEASURE(NAME, label) NAME,
typedef enum { MEASURES(AS_MEASURE) MEASURE_COUNT } measure;

typedef struct {
    const char *part; /* its name on the command line, which several contests may share */
    unsigned groups;
    measure measure;
    const contender *sides[5]; /* ours, then the rivals, of which the best counts; ends with NULL */
    const char *target;
} contest;

extern const contest contests[]; /* ends with a NULL part */

/* The runs of one contender on one subject. */
typedef struct series {
    const subject *subject;
    const contender *contender;
    const struct series *memory_of; /* the runs of the contender's; they start first */
    GArray *samples[MEASURE_COUNT];
    char *failure, *output_digest; /* or NULL */
} series;

/* Gives both sides the newest JDK, unless TENURE_JDK names one. */
void runners_choose_jdk(void);
/* Says so, once, if not. */
bool runner_is_present(runner which);
/* Adds one sample of each measure, or sets `failure`. */
void series_run(series *runs, double time_limit_s);

/* What the command line asked for, and the runs so far. */
typedef struct {
    GPtrArray *subjects;
    int repeats;
    double time_limit_s;
    GPtrArray *all_series;
} session;

/* Adds the series to the session if it is new. */
series *series_find(const session *bench, const subject *program, const contender *side);
/* Runs the session's series from `first` on, which are all of one subject, in turns. */
void series_take_turns(const session *bench, size_t first);
/* NAN if a run failed. */
double series_median(series *runs, measure which);

/* Each prints its table: the parts "sizes", "scaling" and "collectors". */
void temporaries_measure(const session *bench);
void scaling_measure(const session *bench);
void collectors_measure(const session *bench);

#endif
