/* Usage: class-survey [--write FOLDER | --infer] ROOT... <LIST
 *
 * Puts each listed class file through the whole library: it must pass format checking and verification,
 * and its reference maps must agree with its StackMapTable. Other classes are found below the roots.
 * With --infer, it is verified as if it were too old to have stack maps, if its code allows that.
 * With --write, its text must also assemble into a class that has the same text, which is kept. */
#include "bytecode/locals.h"
#include "bytecode/stackmap.h"
#include "bytecode/text.h"
#include "tests/bytecode/hierarchy.h"
#include <glib.h>
#include <stdlib.h>

static const char *output_folder;
static bool infers;
static unsigned absent_count;

static bc_bytes read_file(bc_arena *arena, const char *path)
{
    g_autofree char *contents = NULL;
    gsize length;
    if (!g_file_get_contents(path, &contents, &length, NULL))
        return (bc_bytes){0};
    return (bc_bytes){memcpy(bc_arena_allocate(arena, length), contents, length), (uint32_t)length};
}

static bc_bytes find_below_roots(test_loader *loader, const char *name)
{
    bc_bytes bytes = {0};
    for (char *const *root = loader->context; *root != NULL && bytes.data == NULL; root++) {
        g_autofree char *path = g_strconcat(*root, "/", name, ".class", NULL);
        bytes = read_file(&loader->arena, path);
    }
    if (bytes.data != NULL)
        return bytes;
    /* It is in an optional library. Unless it is thrown, an interface stands in: anything fits one. */
    g_autofree char *stand_in = g_strdup_printf(g_str_has_suffix(name, "Exception")
                                                    ? ".class public %s\n.super java/lang/RuntimeException"
                                                    : ".interface public %s",
                                                name);
    bc_error error;
    absent_count++;
    return bc_assemble(&loader->arena, (bc_source){.text = bc_text_of(stand_in)}, &error).file;
}

/* One letter for each slot: 'A' where the frame declares a reference. */
static void append_slots(GString *slots, bc_items items)
{
    while (items.count > 0) {
        bc_item_tag tag = bc_item_next(&items).tag;
        g_string_append(slots, tag >= BC_ITEM_NULL ? "A" : tag >= BC_ITEM_DOUBLE ? ".-" : ".");
    }
}

static GString *parameter_slots(const bc_class *class, const bc_member *method)
{
    GString *slots = g_string_new(method->access & BC_ACC_STATIC ? "" : "A");
    for (const char *type = bc_utf8_at(class, method->descriptor_index).chars + 1; *type != ')';
         type = bc_descriptor_skip(type))
        g_string_append(slots, *type == 'L' || *type == '['      ? "A"
                               : bc_descriptor_slots(*type) == 2 ? ".-"
                                                                 : ".");
    return slots;
}

/* The stacks must match exactly. A local that is live must be a root, and declared a reference. Every other
 * declared reference must be a root too. */
static bool map_agrees(const bc_code *code, const uint64_t *roots, const uint64_t *live,
                       const GString *locals, const GString *stack)
{
    for (uint32_t slot = 0; slot < code->max_locals + stack->len; slot++) {
        bool is_root = roots[slot / 64] >> slot % 64 & 1, is_live = live[slot / 64] >> slot % 64 & 1;
        bool is_declared = slot < locals->len && locals->str[slot] == 'A';
        if (slot < code->max_locals ? (is_live && !is_declared) || (is_declared && !is_root)
                                    : is_root != (stack->str[slot - code->max_locals] == 'A'))
            return false;
    }
    return true;
}

static bool maps_agree(bc_arena *arena, const bc_class *class, const bc_member *method, bc_error *error)
{
    static uint64_t bits[2 * 65536 / 64], live_bits[2 * 65536 / 64];
    const bc_flow *flow = bc_flow_build(arena, class, method, error);
    const bc_frames *frames = bc_frames_build(arena, flow);
    const bc_locals *live = bc_locals_live(arena, flow);
    g_autoptr(GString) locals = parameter_slots(class, method);
    for (bc_stack_map map = bc_stack_map_open(class, &flow->code, NULL); bc_stack_map_next(&map);) {
        g_string_truncate(locals, map.is_full ? 0 : locals->len);
        for (uint32_t i = 0; i < map.chopped; i++)
            g_string_truncate(locals, locals->len - (locals->str[locals->len - 1] == '-' ? 2 : 1));
        append_slots(locals, map.locals);
        g_autoptr(GString) stack = g_string_new(NULL);
        append_slots(stack, map.stack);
        uint32_t index = (uint32_t)bc_flow_index_at(flow, (uint32_t)map.pc);
        bc_frames_references(frames, index, bits);
        memset(live_bits, 0, (bc_member_code(method).max_locals / 64 + 1) * sizeof *live_bits);
        bc_locals_add_to(live, index, live_bits);
        int32_t depth = bc_frames_depth(frames, index);
        if (depth >= 0 &&
            (depth != (int32_t)stack->len || !map_agrees(&flow->code, bits, live_bits, locals, stack))) {
            snprintf(error->message, sizeof error->message, "wrong reference map in %.*s at %d",
                     BC_TEXT_ARGS(bc_utf8_at(class, method->name_index)), map.pc);
            return false;
        }
    }
    return true;
}

static char *text_of(const bc_class *class, bc_error *error)
{
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    bool printed = bc_disassemble(class, 0, stream, error);
    fclose(stream);
    if (!printed)
        free(text);
    return printed ? text : NULL;
}

static int compare_lines(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Attributes may change places, so the lines are compared as sets. javap checks the order of the code. */
static bool have_same_lines(const char *first, const char *second)
{
    g_auto(GStrv) a = g_strsplit(first, "\n", -1), b = g_strsplit(second, "\n", -1);
    qsort(a, g_strv_length(a), sizeof *a, compare_lines);
    qsort(b, g_strv_length(b), sizeof *b, compare_lines);
    return g_strv_equal((const char *const *)a, (const char *const *)b);
}

static void write_class(bc_assembly assembly)
{
    g_autofree char *path =
        g_strdup_printf("%s/%.*s.class", output_folder, BC_TEXT_ARGS(assembly.class_name));
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0777);
    if (!g_file_set_contents_full(path, (const char *)assembly.file.data, assembly.file.length,
                                  G_FILE_SET_CONTENTS_NONE, 0666, NULL))
        g_error("cannot write %s", path);
}

static bool round_trips(bc_arena *arena, const bc_class *class, bc_error *error)
{
    g_autofree char *text = text_of(class, error);
    if (text == NULL)
        return false;
    bc_assembly assembly = bc_assemble(arena, (bc_source){.text = bc_text_of(text)}, error);
    const bc_class *copy =
        assembly.file.data != NULL ? bc_class_parse(arena, assembly.file, false, error) : NULL;
    g_autofree char *again = copy != NULL ? text_of(copy, error) : NULL;
    if (again == NULL)
        return false;
    if (output_folder != NULL)
        write_class(assembly);
    strcpy(error->message, "its text changes in the round trip");
    return strcmp(text, again) == 0 || have_same_lines(text, again);
}

static bool verifies_by_inference(test_loader *loader, const bc_class *class, bc_error *error)
{
    bc_class older = *class;
    older.major_version = 49;
    return (class->access & BC_ACC_MODULE) || verify_with(loader, &older, error) ||
           strstr(error->message, "of kind InterfaceMethodref") != NULL;
}

static bool survey(test_loader *loader, bc_arena *arena, const char *path, bc_error *error)
{
    const bc_class *class = bc_class_parse(arena, read_file(arena, path), false, error);
    if (class == NULL)
        return false;
    if (infers)
        return verifies_by_inference(loader, class, error);
    if (!(class->access & BC_ACC_MODULE) && !verify_with(loader, class, error))
        return false;
    for (uint32_t i = 0; i < class->method_count; i++)
        if (class->methods[i].code_number != 0 && !maps_agree(arena, class, &class->methods[i], error))
            return false;
    return output_folder == NULL || round_trips(arena, class, error);
}

int main(int argc, char **argv)
{
    bool writes = argc > 2 && strcmp(argv[1], "--write") == 0;
    infers = argc > 1 && strcmp(argv[1], "--infer") == 0;
    output_folder = writes ? argv[2] : NULL;
    test_loader loader = {.find = find_below_roots, .context = argv + (writes ? 3 : 1 + infers)};
    unsigned count = 0, failures = 0;
    for (char path[4096]; scanf(" %4095[^\n]", path) == 1; count++) {
        bc_arena arena = {0};
        bc_error error;
        if (!survey(&loader, &arena, path, &error)) {
            fprintf(stderr, "%s: %s\n", path, error.message);
            failures++;
        }
        bc_arena_free(&arena);
    }
    bc_arena_free(&loader.arena);
    printf("%u classes, %u failed, %u others absent\n", count, failures, absent_count);
    return count > 0 && failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
