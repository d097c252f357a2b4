/* An allocation site is a type and the innermost few frames. If they are all the JDK's, the program's own
 * nearest frame joins them, since that is the code that its author can change. */
#include "vm/interp/frame.h"
#include "vm/observe/renderings.h"
#include "vm/profile/recorders.h"
#include "vm/runtime/backtrace.h"
#include "vm/threads/thread.h"
#include <search.h>
#include <string.h>

#define INNER_FRAMES 3
#define DEEPEST_SEARCH 64

/* Compared as bytes. The pointers may outlive their classes, so only a new site reads through them. */
typedef struct {
    const vm_class *class;
    struct {
        vm_method *method;
        const union vm_word *pc;
    } frames[INNER_FRAMES + 1];
} site_key;

struct site {
    site_key key;
    json_t *description;
    uint64_t bytes[SITE_COUNTERS], weight_bytes[SITE_COUNTERS];
    site *next, *next_unsettled[SITE_COUNTERS];
};

/* Takes what the collector counted when no sample stood for it. */
static site unsampled;
static site *all_sites = &unsampled, *unsettled[SITE_COUNTERS];
static void *site_tree;

static bool is_programs_own(const vm_method *method)
{
    return method->owner->is_foreign && !method->owner->is_hidden;
}

static site_key key_here(const vm_thread *thread, const gc_object *object)
{
    site_key key = {.class = class_of(object)};
    size_t depth = 0, count = 0;
    bool has_own = false;
    FOR_EACH_FRAME(frame, thread) {
        if (depth >= INNER_FRAMES && (has_own || depth == DEEPEST_SEARCH))
            break;
        has_own |= is_programs_own(frame->method);
        if (depth++ < INNER_FRAMES || has_own) {
            key.frames[count].method = frame->method;
            key.frames[count++].pc = frame->pc;
        }
    }
    return key;
}

char *object_type_name(const gc_object *object)
{
    const vm_class *class = class_of(object);
    if (class == NULL) /* while the first classes are being made */
        return vm_format("java.lang.Class");
    return class->component ? descriptor_java_name(class->name) : class_java_name(class);
}

static json_t *describe(const site_key *key, const gc_object *object)
{
    json_t *frames = json_array(), *place = json_string("(the VM)");
    bool has_own = false;
    for (size_t i = 0; i < COUNT_OF(key->frames) && key->frames[i].method != NULL; i++) {
        vm_method *method = key->frames[i].method;
        AUTO_FREE char *class = class_java_name(method->owner);
        AUTO_FREE char *source = backtrace_source_place(
            method, frame_bytecode_offset(&(vm_frame){.method = method, .pc = key->frames[i].pc}));
        AUTO_FREE char *line = vm_format("%s.%s(%s)", class, method->name, source);
        json_array_append_new(frames, json_bytes(line));
        if (i == 0 || (!has_own && is_programs_own(method))) {
            json_decref(place);
            place = json_bytes(strchr(source, ':') != NULL ? source : line);
        }
        has_own |= is_programs_own(method);
    }
    AUTO_FREE char *type = object_type_name(object);
    return json_pack("{so so so}", "type", json_bytes(type), "place", place, "frames", frames);
}

static int compare_keys(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(site_key));
}

site *site_find(const vm_thread *thread, const gc_object *object)
{
    site_key key = key_here(thread, object);
    site **known = tfind(&key, &site_tree, compare_keys);
    if (known != NULL)
        return *known;
    site *added = vm_allocate(sizeof *added);
    *added = (site){.key = key, .description = describe(&key, object), .next = all_sites};
    tsearch(added, &site_tree, compare_keys);
    return all_sites = added;
}

void site_add(site *where, site_counter counter, uint64_t weight_bytes)
{
    if (where->weight_bytes[counter] == 0 && weight_bytes > 0) {
        where->next_unsettled[counter] = unsettled[counter];
        unsettled[counter] = where;
    }
    where->weight_bytes[counter] += weight_bytes;
}

void sites_settle(site_counter counter, uint64_t counted_bytes)
{
    uint64_t total_weight = 0;
    for (const site *each = unsettled[counter]; each != NULL; each = each->next_unsettled[counter])
        total_weight += each->weight_bytes[counter];
    for (site *each = unsettled[counter]; each != NULL; each = each->next_unsettled[counter]) {
        uint64_t share =
            (uint64_t)((unsigned __int128)counted_bytes * each->weight_bytes[counter] / total_weight);
        each->bytes[counter] += share;
        counted_bytes -= share;
        total_weight -= each->weight_bytes[counter];
        each->weight_bytes[counter] = 0;
    }
    unsettled[counter] = NULL;
    unsampled.bytes[counter] += counted_bytes;
}

json_t *sites_describe(void)
{
    static const char *const keys[SITE_COUNTERS] = {"allocated_bytes", "survived_bytes", "promoted_bytes",
                                                    "marked_bytes"};
    json_t *sites = json_array();
    for (const site *each = all_sites; each != NULL; each = each->next) {
        json_t *fields = each != &unsampled
                             ? json_deep_copy(each->description)
                             : json_pack("{ss ss s[]}", "type", "", "place", "(not sampled)", "frames");
        for (site_counter counter = 0; counter < SITE_COUNTERS; counter++)
            json_object_set_new(fields, keys[counter], json_integer((json_int_t)each->bytes[counter]));
        json_array_append_new(sites, fields);
    }
    return sites;
}
