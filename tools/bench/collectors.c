/* Each collector's time, in a fixed heap of three times the smallest that the default collector needs. */
#include "tools/base/table.h"
#include "tools/bench/bench.h"
#include "tools/measure/child.h"

#include <tenure/gc.h>

/* By collector. One that never collects has no name. */
static contender sides[GC_COLLECTOR_COUNT];

static void add_heading(table *rows)
{
    table_row(rows, "collectors: collector ms");
    for (gc_collector each = 0; each < GC_COLLECTOR_COUNT; each++) {
        const gc_collector_info *info = gc_collector_describe(each);
        if (!info->collects)
            continue;
        char *words = g_strdup_printf("-Xgc:%s -XX:+AlwaysPreTouch", info->name);
        sides[each] = (contender){.name = info->name, .runner = TENURE, .words = words, .fixes_heap = true};
        table_cells(rows, "%s", info->name);
    }
    table_cells(rows, "sticky: %% promoted\tsticky/span\tcount/gen\tsemi: MiB copied\tms/MiB");
}

static void add_workload(table *rows, const session *bench, const subject *program)
{
    size_t first = bench->all_series->len;
    series *runs[GC_COLLECTOR_COUNT] = {0};
    for (gc_collector each = 0; each < GC_COLLECTOR_COUNT; each++)
        if (sides[each].name != NULL)
            runs[each] = series_find(bench, program, &sides[each]);
    series_take_turns(bench, first);

    table_row(rows, "%s%s", program->name, program->remark);
    double time_ms[GC_COLLECTOR_COUNT] = {0};
    for (gc_collector each = 0; each < GC_COLLECTOR_COUNT; each++) {
        if (runs[each] == NULL)
            continue;
        time_ms[each] = series_median(runs[each], COLLECTOR);
        table_cells(rows, "%s", runs[each]->failure != NULL ? "failed" : figure(time_ms[each]).text);
    }
    double copied_mib = series_median(runs[GC_SEMI], COPIED);
    const double figures[] = {series_median(runs[GC_STICKY], PROMOTED), time_ms[GC_STICKY] / time_ms[GC_SPAN],
                              time_ms[GC_COUNT] / time_ms[GC_GEN], copied_mib, time_ms[GC_SEMI] / copied_mib};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        table_cells(rows, "%s", figure(figures[i]).text);
}

void collectors_measure(const session *bench)
{
    g_autoptr(table) rows = table_new(1);
    add_heading(rows);
    for (size_t i = 0; i < bench->subjects->len && !child_interrupted(); i++) {
        const subject *program = bench->subjects->pdata[i];
        if (program->groups & MEDIUM_HEAP)
            add_workload(rows, bench, program);
    }
    table_print(rows, stdout);
    puts("the targets are sticky/span under 1 where little is promoted, count/gen at most 2, and a time in "
         "semi\n"
         "that follows what it copies\n");
}
