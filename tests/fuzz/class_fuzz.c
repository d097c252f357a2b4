/* Any bytes, as a class file. What verifies must have reference maps that fit its frames, and what can be
 * disassembled must assemble again. */
#include "bytecode/frames.h"
#include "bytecode/text.h"
#include "tests/bytecode/hierarchy.h"
#include <glib.h>

static void check_maps(bc_arena *arena, const bc_class *class, const bc_member *method)
{
    bc_error error;
    const bc_flow *flow = bc_flow_build(arena, class, method, &error);
    g_assert_true(flow != NULL);
    const bc_frames *frames = bc_frames_build(arena, flow);
    uint64_t *bits = BC_NEW(arena, uint64_t,
                            (bc_member_code(method).max_locals + bc_member_code(method).max_stack + 63) / 64);
    for (uint32_t i = 0; i < flow->instruction_count; i++) {
        int32_t depth = bc_frames_depth(frames, i);
        if (depth < 0)
            continue;
        bc_effect effect = bc_flow_effect(flow, &flow->instructions[i]);
        int32_t after = depth - (int32_t)effect.pops + (int32_t)effect.pushes;
        g_assert_true(depth >= (int32_t)effect.pops && after <= bc_member_code(method).max_stack);
        for (uint32_t number = 0; number < bc_target_count(&flow->instructions[i]); number++)
            g_assert_true(bc_frames_depth(frames, bc_target(&flow->instructions[i], number)) == after);
        bc_frames_references(frames, i, bits);
    }
}

static void check_text(bc_arena *arena, const bc_class *class, bool is_verified)
{
    g_autofree char *text = NULL;
    size_t length;
    bc_error error;
    FILE *stream = open_memstream(&text, &length);
    bool printed = bc_disassemble_with_frees(class, (const bc_class *[]){class, NULL},
                                             BC_SHOW_OFFSETS | BC_SHOW_MAPS, stream, &error);
    fclose(stream);
    if (printed && is_verified &&
        bc_assemble(arena, (bc_source){.text = bc_text_of(text)}, &error).file.data == NULL)
        g_error("%s\n%s", error.message, text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    test_loader loader = {.find = find_outline};
    bc_error error;
    const bc_class *class = bc_class_parse(&loader.arena, (bc_bytes){data, (uint32_t)size}, false, &error);
    if (class != NULL) {
        bool is_verified = verify_with(&loader, class, &error);
        for (const bc_member *method = class->methods; method < class->methods + class->method_count;
             method++) {
            bc_has_annotation(class, bc_member_attributes(method), "Ljava/lang/Deprecated;");
            bc_line_at(class, method, 1);
            if (is_verified && bc_member_code(method).bytes.data != NULL)
                check_maps(&loader.arena, class, method);
        }
        check_text(&loader.arena, class, is_verified);
    }
    bc_arena_free(&loader.arena);
    return 0;
}
