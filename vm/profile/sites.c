/* An allocation site is a type and the innermost few frames. The program's own nearest few join them, since
 * that is the code that its author can change. A recursive method counts once, where it is innermost. */
#include "bytecode/hash_table.h"
#include "vm/frames/iterator.h"
#include "vm/logs/renderings.h"
#include "vm/profile/recorders.h"
#include "vm/runtime/backtrace.h"
#include "vm/threads/thread.h"
#include <string.h>

#define DEEPEST_SEARCH 64

/* Compared as bytes. The pointers may outlive their classes, so only a new site reads through them. */
typedef struct {
    const vm_class *class;
    vm_location frames[SITE_FRAMES];
} site_key;

struct site {
    bc_hash_entry entry;
    site_key key;
    json_t *description;
    uint64_t bytes[SITE_COUNTERS], weight_bytes[SITE_COUNTERS];
    live_history *live;
    site *next, *next_unsettled[SITE_COUNTERS];
};

/* Takes what the collector counted when no sample stood for it. */
static site unsampled;
static site *all_sites = &unsampled, *unsettled[SITE_COUNTERS];
static bc_hash_table sites_by_key;

static bool has_method(const site_key *key, size_t count, const vm_method *method)
{
    for (size_t i = 0; i < count; i++)
        if (key->frames[i].method == method)
            return true;
    return false;
}

static site_key key_here(const vm_thread *thread, const gc_object *object)
{
    site_key key = {.class = class_of(object)};
    size_t depth = 0, count = 0, own_count = 0;
    FOR_EACH_FRAME(frame, thread) {
        if (own_count == OWN_FRAMES || depth++ == DEEPEST_SEARCH)
            break;
        bool is_own = class_is_programs_own(frame.method->owner);
        if ((is_own || count < INNER_FRAMES) && !has_method(&key, count, frame.method)) {
            own_count += is_own;
            key.frames[count++] = frame_location(&frame);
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

/* The frame that names the site: the program's own nearest, or else the innermost. */
static size_t naming_frame(const site_key *key)
{
    for (size_t i = 0; i < SITE_FRAMES && key->frames[i].method != NULL; i++)
        if (class_is_programs_own(key->frames[i].method->owner))
            return i;
    return 0;
}

static void set_detail(json_t *details, size_t rank, const char *link, const char *frame)
{
    AUTO_FREE char *detail = vm_format(" %s %s", link, frame);
    while (json_array_size(details) <= rank)
        json_array_append_new(details, json_string(""));
    json_array_set_new(details, rank, json_bytes(detail));
}

/* The details are ranked: the callers, nearest first; then what the place called, likewise; then all of
 * them again with their classes, for methods and files that share a name. */
static json_t *describe(const site_key *key, const gc_object *object)
{
    json_t *frames = json_array(), *details = json_array(), *place = NULL;
    size_t naming = naming_frame(key);
    for (size_t i = 0; i < SITE_FRAMES && key->frames[i].method != NULL; i++) {
        vm_method *method = key->frames[i].method;
        AUTO_FREE char *class = class_java_name(method->owner);
        AUTO_FREE char *source = backtrace_source_place(method, location_bytecode_offset(key->frames[i]));
        AUTO_FREE char *call = vm_format("%s(%s)", method->name, source);
        AUTO_FREE char *line = vm_format("%s.%s", class, call);
        json_array_append_new(frames, json_bytes(line));
        if (i == naming)
            place = json_bytes(strchr(source, ':') != NULL ? source : line);
        const char *link = i > naming ? "from" : "in";
        size_t rank = i > naming ? i - naming - 1 : SITE_FRAMES + naming - i;
        set_detail(details, rank, link, call);
        set_detail(details, rank + SITE_FRAMES + SITE_FRAMES, link, line);
    }
    AUTO_FREE char *type = object_type_name(object);
    return json_pack("{so so so so}", "type", json_bytes(type), "place", place ?: json_string("(the VM)"),
                     "frames", frames, "details", details);
}

site *site_find(const vm_thread *thread, const gc_object *object)
{
    site_key key = key_here(thread, object);
    uint32_t hash = bc_hash_bytes(&key, sizeof key);
    BC_FOR_EACH_MATCH(site, known, &sites_by_key, hash)
        if (memcmp(&known->key, &key, sizeof key) == 0)
            return known;
    site *added = vm_allocate(sizeof *added);
    *added = (site){.key = key, .description = describe(&key, object), .next = all_sites};
    bc_hash_add(&sites_by_key, &added->entry, hash);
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

live_history **site_live_history(site *where)
{
    return &where->live;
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

static void add_bytes(json_t *fields, const site *from)
{
    static const char *const keys[SITE_COUNTERS] = {"allocated_bytes", "survived_bytes", "promoted_bytes",
                                                    "marked_bytes"};
    for (site_counter counter = 0; counter < SITE_COUNTERS; counter++) {
        json_int_t so_far = json_integer_value(json_object_get(fields, keys[counter]));
        json_object_set_new(fields, keys[counter], json_integer(so_far + (json_int_t)from->bytes[counter]));
    }
}

/* Sites that nothing in their frames tells apart, such as two on one line, become one. */
json_t *sites_describe(void)
{
    json_t *sites = json_array(), *by_text = json_object();
    json_t *not_sampled = json_pack("{ss ss s[]}", "type", "", "place", "(not sampled)", "frames");
    for (const site *each = all_sites; each != NULL; each = each->next) {
        const json_t *description = each->description ?: not_sampled;
        AUTO_FREE char *text = json_dumps(description, JSON_COMPACT);
        if (json_object_get(by_text, text) == NULL) {
            json_object_set_new(by_text, text, json_deep_copy(description));
            json_array_append(sites, json_object_get(by_text, text));
        }
        add_bytes(json_object_get(by_text, text), each);
        live_history_add(json_object_get(by_text, text), each->live);
    }
    json_decref(not_sampled);
    json_decref(by_text);
    places_tell_apart(sites);
    return sites;
}
