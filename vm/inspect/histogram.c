#include "vm/inspect/histogram.h"
#include "bytecode/hash_table.h"
#include "vm/inspect/reachable.h"
#include "vm/loading/modules.h"
#include "vm/objects/strings.h"
#include <inttypes.h>

typedef struct {
    bc_hash_entry entry;
    const vm_class *class;
    uint64_t instances, bytes;
} row;

typedef struct {
    bc_arena arena;
    bc_hash_table by_class;
    row **rows;
    size_t row_count;
} histogram;

static row *row_of(histogram *h, const vm_class *class)
{
    uint32_t hash = gc_layout_id(class->layout);
    BC_FOR_EACH_MATCH(row, known, &h->by_class, hash)
        if (known->class == class)
            return known;
    row *added = BC_NEW(&h->arena, row, 1);
    added->class = class;
    bc_hash_add(&h->by_class, &added->entry, hash);
    return *BC_APPEND(&h->arena, h->rows, h->row_count) = added;
}

static void count(void *data, gc_object *object)
{
    row *counted = row_of(data, class_of(object));
    counted->instances++;
    counted->bytes += gc_object_size(vm.heap, object);
}

static int by_falling_bytes(const void *first, const void *second)
{
    const row *a = *(row *const *)first, *b = *(row *const *)second;
    return a->bytes != b->bytes ? (a->bytes < b->bytes) - (a->bytes > b->bytes)
                                : strcmp(a->class->name, b->class->name);
}

static void print_class(FILE *out, const vm_class *class)
{
    AUTO_FREE char *name = class_java_name(class), *module = string_to_utf8(module_name(class));
    while (class->component)
        class = class->component;
    const char *version = module_version(class_is_primitive(class) ? vm.object_class : class);
    fputs(name, out);
    if (module)
        fprintf(out, " (%s%s%s)", module, version ? "@" : "", version ?: "");
    fputc('\n', out);
}

static void print(FILE *out, const histogram *h)
{
    row total = {0};
    fputs(" num     #instances         #bytes  class name (module)\n"
          "-------------------------------------------------------\n",
          out);
    for (size_t i = 0; i < h->row_count; i++) {
        fprintf(out, "%4zu: %13" PRIu64 "  %13" PRIu64 "  ", i + 1, h->rows[i]->instances, h->rows[i]->bytes);
        print_class(out, h->rows[i]->class);
        total.instances += h->rows[i]->instances;
        total.bytes += h->rows[i]->bytes;
    }
    fprintf(out, "Total %13" PRIu64 "  %13" PRIu64 "\n", total.instances, total.bytes);
}

void histogram_print(vm_thread *thread, bool collects_first, FILE *out)
{
    if (collects_first)
        gc_collect(thread->mutator, GC_COLLECT_ALL, "Heap Inspection Initiated GC");
    histogram h = {.by_class.arena = &h.arena};
    gc_stop_world(thread->mutator);
    OBJECT_BITS(objects) = objects_reachable(thread, REACH_THROUGH_REFERENTS);
    object_bits_for_each(&objects, count, &h);
    qsort(h.rows, h.row_count, sizeof *h.rows, by_falling_bytes);
    print(out, &h);
    gc_resume_world(thread->mutator);
    bc_arena_free(&h.arena);
}
