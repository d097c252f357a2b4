/* Turns the lines of HotSpot's GC log into records, under any decorators and amid the program's own
 * output. Each line is read by itself, as the lines may not be in order yet. */
#include "tools/history/log_records.h"

#include <math.h>
#include <string.h>
#include <tenure/gc.h>

/* Only this much of a line's end is read. It holds any of ours, and bounds the work of each match. */
#define LONGEST_LINE 800
/* A wall clock's milliseconds are above this since 2001, and an uptime's stay below it for 31 years. */
#define LEAST_WALL_CLOCK_MS 1e12

#define NUMBER "(\\d{1,18})"
#define DECIMAL "(\\d{1,18}[.,]\\d{1,9})"
#define SIZE "(\\d{1,18}[BKMG])"
#define CHANGE SIZE "->" SIZE "\\(" SIZE "\\)"
#define SHARE " ?\\(\\d+%\\)"
#define COLUMN " +\\d+M" SHARE
#define LABEL "(?:[^()]|\\(\\))*" /* as in (System.gc()) */
#define AFTER_DECORATORS "(?:^|[\\]\\s])"

typedef enum {
    UPTIME,
    TICKS,
    DATE,
    USING,
    REGION_SIZE,
    STALL,
    PACING,
    UPGRADE,
    COLLECTION,
    PAUSE,
    LABELS,
    SPACE,
    GENERATION,
    REGIONS,
    THRESHOLD,
    AGE,
    CONCURRENT,
    MARK_CYCLE,
    Z_CYCLE,
    Z_USED,
    Z_CAPACITY,
    PATTERNS
} pattern;

static const char *const patterns[PATTERNS] = {
    [UPTIME] = "\\[" DECIMAL "s *\\]",
    /* The second of a pair counts from the VM's start. */
    [TICKS] = "\\[(\\d{1,19})([mn])s *\\](?!\\[\\d+\\2s)",
    [DATE] = "\\[(\\d{4}-\\d\\d-\\d\\dT[\\d:.]+[+-]\\d{4})\\]",
    [USING] = "(?:^|\\]\\s+|Z (?:std\\w+ F )?)Using ([\\w ]+)$",
    [REGION_SIZE] = "Heap [Rr]egion [Ss]ize: " SIZE "$",
    [STALL] = AFTER_DECORATORS "(Allocation|Relocation) Stall \\((.*)\\) " DECIMAL "ms$",
    [PACING] = AFTER_DECORATORS NUMBER " of +" NUMBER " ms \\( *[\\w.,-]+%\\): (.*)",
    [UPGRADE] = "Upgrade To Full GC$|Degenerated GC upgrading to Full GC$",
    [COLLECTION] = "(\\]\\s*)?GC\\((\\d{1,10})\\)\\s+(?:([yYO]): +)?",
    [PAUSE] = "^Pause ([A-Za-z ]+?)((?: \\(" LABEL "\\))*)(?: " CHANGE ")? " DECIMAL "ms",
    [LABELS] = "\\((" LABEL ")\\)",
    [SPACE] = "(Eden|From|Tenured|ParOldGen|PSOldGen): " SIZE "\\(" SIZE "\\)->" SIZE "\\(" SIZE "\\)",
    [GENERATION] = "^(DefNew|PSYoungGen|ParNew|Tenured|ParOldGen|PSOldGen|CMS): " CHANGE,
    [REGIONS] = "^(Eden|Survivor|Old|Archive|Humongous) regions: " NUMBER "->" NUMBER "(?:\\(" NUMBER "\\))?",
    [THRESHOLD] =
        "^Desired survivor size " NUMBER " bytes, new threshold " NUMBER " \\(max threshold " NUMBER "\\)",
    [AGE] = "^Age table|^- age\\s+" NUMBER ":\\s+" NUMBER " bytes",
    [CONCURRENT] = "^Concurrent .*? " CHANGE " " DECIMAL "ms",
    [MARK_CYCLE] = "^Concurrent (?:Mark )?Cycle " DECIMAL "ms",
    [Z_CYCLE] =
        "^(Garbage|Minor|Major) Collection \\((" LABEL ")\\)(?: (Aborted)| " SIZE SHARE "->" SIZE SHARE ")?",
    /* The columns: mark start, mark end, relocate start, relocate end, high, low. */
    [Z_USED] = "^Used:(?:" COLUMN "){4} +" SIZE,
    [Z_CAPACITY] = "^Capacity:(?:" COLUMN "){3} +" SIZE,
};

/* Words that only one collector writes, for a log that lacks its first line. */
static const char *const collector_signs[][2] = {
    {"DefNew: ", "Serial"},
    {"PSYoungGen: ", "Parallel"},
    {"(G1 ", "G1"},
    {"Eden regions: ", "G1"},
    {"Pause Mark Start", "ZGC"},
    {" Collection (", "ZGC"},
    {"Pause Init Mark", "Shenandoah"},
    {"Pause Degenerated", "Shenandoah"},
    {" Termination", "Span"},
};

typedef struct {
    gc_log *log;
    GMatchInfo *match;
    log_record record;  /* of the line being read */
    bool has_started;   /* there was a LOG_USING */
    bool has_collected; /* since then */
    double tick;        /* of the last line that had one */
    size_t tick_start;  /* the first record of that tick */
    log_neighbours next_neighbours;
} scanner;

static bool matches(scanner *scan, pattern which, const char *text)
{
    static GRegex *regexes[PATTERNS];
    regexes[which] = regexes[which] ?: g_regex_new(patterns[which], G_REGEX_RAW, 0, NULL);
    g_clear_pointer(&scan->match, g_match_info_unref);
    return g_regex_match(regexes[which], text, 0, &scan->match);
}

/* A number, with its unit if it is a size; NAN if the group took no part. HotSpot writes its decimals
 * in the user's locale. */
static double group_number(const scanner *scan, int group)
{
    g_autofree char *text = g_match_info_fetch(scan->match, group);
    if (text == NULL || *text == '\0')
        return NAN;
    char *unit;
    double number = g_ascii_strtod(g_strdelimit(text, ",", '.'), &unit);
    return *unit == '\0' ? number : ldexp(number, 10 * (int)strcspn("BKMG", unit));
}

/* One table serves all logs, as their records may be joined. */
static const char *intern(const char *text)
{
    static GStringChunk *texts;
    texts = texts ?: g_string_chunk_new(4096);
    return g_string_chunk_insert_const(texts, text);
}

static const char *group_text(const scanner *scan, int group)
{
    g_autofree char *text = g_match_info_fetch(scan->match, group);
    return intern(text ?: "");
}

static bool is_any_of(const char *text, const char *const *choices)
{
    return g_strv_contains(choices, text);
}

#define IS_ANY_OF(text, ...) is_any_of(text, (const char *const[]){__VA_ARGS__, NULL})

static double read_time(scanner *scan, const char *line)
{
    if (matches(scan, UPTIME, line)) {
        scan->log->has_uptimes = true;
        return group_number(scan, 1) * 1e3;
    }
    if (matches(scan, TICKS, line)) {
        double ticks = group_number(scan, 1);
        if (*group_text(scan, 2) == 'n')
            return ticks / 1e6;
        scan->log->has_uptimes |= ticks < LEAST_WALL_CLOCK_MS;
        return ticks;
    }
    if (!matches(scan, DATE, line))
        return NAN;
    g_autofree char *text = g_match_info_fetch(scan->match, 1);
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(text, NULL);
    if (date == NULL)
        return NAN;
    return (double)g_date_time_to_unix(date) * 1e3 + round(g_date_time_get_microsecond(date) / 1e3);
}

static void add_record(scanner *scan, log_record_type type)
{
    scan->record.type = type;
    g_array_append_val(scan->log->records, scan->record);
}

/* Most of a detailed log is such lines, so only those that tell of a new id or time are kept. */
static void add_other(scanner *scan)
{
    const log_record *record = &scan->record;
    size_t count = scan->log->records->len;
    const log_record *last = count > 0 ? log_record_at(scan->log, count - 1) : NULL;
    bool has_new_id = !isnan(record->id) && (last == NULL || record->id != last->id);
    bool has_new_time = !isnan(record->time_ms) && (last == NULL || record->time_ms != last->time_ms);
    if (has_new_id || has_new_time)
        add_record(scan, LOG_OTHER);
}

static void take_change(scanner *scan, int first_group)
{
    scan->record.before = group_number(scan, first_group);
    scan->record.after = group_number(scan, first_group + 1);
    scan->record.capacity = group_number(scan, first_group + 2);
}

/* In brackets after a pause's name come its cause, G1's kind of young pause, span's own name for it, and
 * Shenandoah's notes. */
static void read_labels(scanner *scan, const char *labels)
{
    log_record pause = scan->record;
    for (bool found = matches(scan, LABELS, labels); found; found = g_match_info_next(scan->match, NULL)) {
        const char *label = group_text(scan, 1);
        if (IS_ANY_OF(label, "Mixed", "Sweep Termination", "Mark Termination"))
            pause.name = label;
        else if (g_str_has_prefix(label, "Evacuation Failure"))
            add_record(scan, LOG_PROMOTION_FAILED);
        else if (g_ascii_isupper(*label) && !IS_ANY_OF(label, "Normal", "Concurrent Start", "Prepare Mixed",
                                                       "Young", "Old", "Global", "Major"))
            pause.cause = label;
    }
    scan->record = pause;
}

/* `generation` is ZGC's mark of a line: y in a minor collection, Y or O in a major one. */
static collection_kind collection_of_pause(const char *name, char generation)
{
    if (generation != '\0')
        return generation == 'y' ? COLLECTION_MINOR : COLLECTION_MAJOR;
    if (strcmp(name, "Young") == 0)
        return COLLECTION_YOUNG;
    if (strcmp(name, "Mixed") == 0)
        return COLLECTION_MIXED;
    if (strcmp(name, "Degenerated GC") == 0)
        return COLLECTION_DEGENERATED;
    /* A cycle of Tenure's span counts as in its own totals. */
    return IS_ANY_OF(name, "Full", "Sweep Termination", "Mark Termination") ? COLLECTION_FULL
                                                                            : COLLECTION_CONCURRENT;
}

static void read_pause(scanner *scan, char generation)
{
    log_record *pause = &scan->record;
    g_autofree char *labels = g_match_info_fetch(scan->match, 2);
    pause->name = group_text(scan, 1);
    take_change(scan, 3);
    pause->duration_ms = group_number(scan, 6);
    read_labels(scan, labels);
    pause->collection = collection_of_pause(pause->name, generation);
    pause->is_in_sequence = pause->collection >= COLLECTION_YOUNG || strcmp(pause->name, "Init Mark") == 0;
    add_record(scan, LOG_PAUSE);
}

static void read_spaces(scanner *scan)
{
    do {
        char initial = *group_text(scan, 1);
        scan->record.name = intern(initial == 'E' ? "eden" : initial == 'F' ? "survivor" : "old");
        scan->record.before = group_number(scan, 2);
        scan->record.capacity_before = group_number(scan, 3);
        scan->record.after = group_number(scan, 4);
        scan->record.capacity = group_number(scan, 5);
        add_record(scan, LOG_SPACE);
    } while (g_match_info_next(scan->match, NULL));
}

static void read_z_cycle(scanner *scan)
{
    log_record *cycle = &scan->record;
    const char *scope = group_text(scan, 1);
    cycle->cause = group_text(scan, 2);
    cycle->before = group_number(scan, 4);
    cycle->after = group_number(scan, 5);
    if (*group_text(scan, 3) != '\0') {
        cycle->collection = COLLECTION_ABORTED;
        add_record(scan, LOG_ABORT);
    } else if (isnan(cycle->after)) {
        add_other(scan);
    } else {
        cycle->collection = strcmp(scope, "Minor") == 0   ? COLLECTION_MINOR
                            : strcmp(scope, "Major") == 0 ? COLLECTION_MAJOR
                                                          : COLLECTION_CONCURRENT;
        cycle->is_in_sequence = cycle->collection != COLLECTION_MAJOR;
        add_record(scan, LOG_CYCLE);
    }
}

/* What comes before the line that ends a young or full pause. */
static bool read_detail(scanner *scan, const char *message)
{
    log_record *record = &scan->record;
    bool has_change = strstr(message, "->") != NULL;
    if (has_change && matches(scan, SPACE, message)) {
        read_spaces(scan);
    } else if (has_change && matches(scan, GENERATION, message)) {
        bool is_young = IS_ANY_OF(group_text(scan, 1), "DefNew", "PSYoungGen", "ParNew");
        record->name = intern(is_young ? "young" : "old");
        take_change(scan, 2);
        add_record(scan, LOG_SPACE);
    } else if (has_change && matches(scan, REGIONS, message)) {
        g_autofree char *name = g_ascii_strdown(group_text(scan, 1), -1);
        record->name = intern(name);
        take_change(scan, 2);
        add_record(scan, LOG_REGIONS);
    } else if (*message == 'D' && matches(scan, THRESHOLD, message)) {
        record->capacity = group_number(scan, 1);
        record->before = group_number(scan, 2);
        record->after = group_number(scan, 3);
        add_record(scan, LOG_THRESHOLD);
    } else if ((*message == 'A' || *message == '-') && matches(scan, AGE, message)) {
        record->before = group_number(scan, 1);
        record->after = group_number(scan, 2);
        add_record(scan, LOG_AGE);
    } else if (g_str_has_prefix(message, "Promotion failed") || strcmp(message, "To-space exhausted") == 0) {
        add_record(scan, LOG_PROMOTION_FAILED);
    } else {
        return false;
    }
    return true;
}

static bool read_concurrent_line(scanner *scan, const char *message)
{
    log_record *record = &scan->record;
    if (g_str_has_prefix(message, "Concurrent ")) {
        if (strstr(message, "->") != NULL && matches(scan, CONCURRENT, message)) {
            take_change(scan, 1);
            add_record(scan, LOG_CONCURRENT);
        } else if (strstr(message, "Cycle") != NULL && matches(scan, MARK_CYCLE, message)) {
            record->collection = COLLECTION_CONCURRENT;
            add_record(scan, LOG_CYCLE);
        } else {
            add_other(scan);
        }
    } else if (strstr(message, " Collection (") != NULL && matches(scan, Z_CYCLE, message)) {
        read_z_cycle(scan);
    } else if (*message == 'U' && matches(scan, Z_USED, message)) {
        record->after = group_number(scan, 1);
        add_record(scan, LOG_HIGH_WATER);
    } else if (*message == 'C' && matches(scan, Z_CAPACITY, message)) {
        record->capacity = group_number(scan, 1);
        add_record(scan, LOG_CAPACITY);
    } else {
        return false;
    }
    return true;
}

static void read_collection_line(scanner *scan, const char *line)
{
    int end;
    g_match_info_fetch_pos(scan->match, 0, NULL, &end);
    const char *message = line + end;
    bool is_decorated = *group_text(scan, 1) != '\0';
    char generation = *group_text(scan, 3);
    scan->record.id = group_number(scan, 2);

    if (g_str_has_prefix(message, "Pause ")) {
        if (matches(scan, PAUSE, message))
            read_pause(scan, generation);
        else
            add_record(scan, strstr(message, "M-") != NULL ? LOG_DAMAGED : LOG_PAUSE_START);
    } else if (!read_detail(scan, message) && !read_concurrent_line(scan, message)) {
        if (!is_decorated)
            return;
        add_other(scan);
    }
    scan->has_collected = scan->has_started;
    for (size_t i = 0; scan->log->collector == NULL && i < G_N_ELEMENTS(collector_signs); i++)
        if (strstr(message, collector_signs[i][0]) != NULL)
            scan->log->collector = collector_signs[i][1];
}

static bool is_collector(const char *title)
{
    for (gc_collector ours = 0; ours < GC_COLLECTOR_COUNT; ours++)
        if (strcmp(title, gc_collector_describe(ours)->title) == 0)
            return true;
    return IS_ANY_OF(title, "Serial", "Parallel", "G1", "Shenandoah", "The Z Garbage Collector",
                     "Concurrent Mark Sweep", "Epsilon");
}

static void read_start(scanner *scan)
{
    if (scan->has_collected && scan->log->second_run_line == 0)
        scan->log->second_run_line = scan->record.line_number;
    scan->has_started = true;
    const char *name = group_text(scan, 1);
    scan->log->collector = g_str_has_prefix(name, "The Z") ? "ZGC" : name;
    add_record(scan, LOG_USING);
}

/* The collector's own threads stall too, which costs the program nothing. */
static void read_stall(scanner *scan)
{
    log_record *stall = &scan->record;
    stall->cause = intern(*group_text(scan, 1) == 'A' ? "wait" : "barrier");
    stall->name = group_text(scan, 2);
    stall->duration_ms = group_number(scan, 3);
    if (!g_str_has_prefix(stall->name, "ZWorker") && !g_str_has_prefix(stall->name, "XWorker"))
        add_record(scan, LOG_STALL);
}

static void read_line(scanner *scan, const char *line)
{
    log_record *record = &scan->record;
    if (strstr(line, " Stall (") != NULL && matches(scan, STALL, line)) {
        read_stall(scan);
    } else if (strstr(line, " ms (") != NULL && matches(scan, PACING, line)) {
        record->duration_ms = group_number(scan, 1);
        record->before = group_number(scan, 2);
        record->name = group_text(scan, 3);
        add_record(scan, LOG_PACING);
    } else if (strstr(line, " Full GC") != NULL && matches(scan, UPGRADE, line)) {
        add_record(scan, LOG_UPGRADE);
    } else if (strstr(line, "GC(") != NULL && matches(scan, COLLECTION, line)) {
        read_collection_line(scan, line);
    } else if (strstr(line, "Using ") != NULL && matches(scan, USING, line) &&
               is_collector(group_text(scan, 1))) {
        read_start(scan);
    } else if (strstr(line, "egion ") != NULL && matches(scan, REGION_SIZE, line)) {
        record->capacity = group_number(scan, 1);
        add_record(scan, LOG_REGION_SIZE);
    } else if (strstr(line, "][gc") != NULL) {
        add_other(scan);
    }
}

/* The line's own records are those from `first` on. Without times, a collection counts as one tick. */
static void note_neighbours(scanner *scan, const char *line, size_t first)
{
    double tick = isnan(scan->record.time_ms) ? scan->record.id : scan->record.time_ms;
    if (isnan(tick))
        return;
    if (tick != scan->tick) {
        scan->tick = tick;
        scan->tick_start = first;
        scan->next_neighbours = (log_neighbours){0};
    }
    char hash = log_line_hash(line);
    for (size_t i = first; i > scan->tick_start; i--)
        if (!log_neighbours_add_after(&log_record_at(scan->log, i - 1)->neighbours, hash))
            break;
    for (size_t i = first; i < scan->log->records->len; i++)
        log_record_at(scan->log, i)->neighbours = scan->next_neighbours;
    log_neighbours_add_before(&scan->next_neighbours, hash);
}

gc_log *log_scan(line_reader *lines)
{
    gc_log *log = g_new0(gc_log, 1);
    log->records = g_array_new(FALSE, FALSE, sizeof(log_record));
    scanner scan = {.log = log};
    const char *nothing = intern("");
    while (next_line(lines)) {
        const char *line = g_strstrip(lines->line->str);
        line += MAX(strlen(line), LONGEST_LINE) - LONGEST_LINE;
        scan.record = (log_record){.name = nothing,
                                   .cause = nothing,
                                   .id = NAN,
                                   .before = NAN,
                                   .after = NAN,
                                   .capacity_before = NAN,
                                   .capacity = NAN,
                                   .duration_ms = NAN,
                                   .time_ms = strchr(line, '[') != NULL ? read_time(&scan, line) : NAN,
                                   .line_number = lines->number};
        size_t first = log->records->len;
        read_line(&scan, line);
        note_neighbours(&scan, line, first);
    }
    log->line_count = lines->number;
    g_clear_pointer(&scan.match, g_match_info_unref);
    return log;
}

void log_free(gc_log *log)
{
    g_array_unref(log->records);
    g_free(log);
}
