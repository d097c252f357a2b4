/* The flow graph, the reference maps and the proof of locking, on cases that the JDK's own classes do not
 * have. */
#include "bytecode/locals.h"
#include "bytecode/locking.h"
#include "bytecode/text.h"
#include "tests/run_tests.h"
#include <glib.h>

static bc_arena arena;
static const bc_flow *flow;
static const bc_frames *frames;

/* | ends a line. The method takes an Object. */
static void analyse(const char *code)
{
    g_autofree char *text =
        g_strdup_printf(".class T|.method static m(Ljava/lang/Object;)V|%s|.end method", code);
    bc_error error;
    bc_bytes file =
        bc_assemble(&arena, (bc_source){.text = bc_text_of(g_strdelimit(text, "|", '\n'))}, &error).file;
    ck_assert_msg(file.data != NULL, "%s", error.message);
    const bc_class *class = bc_class_parse(&arena, file, false, &error);
    flow = bc_flow_build(&arena, class, class->methods, &error);
    frames = bc_frames_build(&arena, flow);
}

/* The roots at each nop, such as "l0 d1 s1;" for live local 0, dead local 1 and stack slot 1. */
static void assert_roots(const char *expected)
{
    const bc_code *code = &flow->code;
    g_autoptr(GString) found = g_string_new(NULL);
    const bc_locals *live = bc_locals_live(&arena, flow);
    uint64_t bits[16];
    for (uint32_t i = 0; i < flow->instruction_count; i++) {
        if (flow->instructions[i].opcode != BC_OP_nop)
            continue;
        memset(bits, 0xff, sizeof bits);
        bc_frames_references(frames, i, bits);
        for (uint32_t slot = 0; slot < (uint32_t)code->max_locals + code->max_stack; slot++) {
            if (!(bits[slot / 64] >> slot % 64 & 1))
                continue;
            if (slot < code->max_locals)
                g_string_append_printf(found, "%c%u ", bc_locals_contain(live, i, slot) ? 'l' : 'd', slot);
            else
                g_string_append_printf(found, "s%u ", slot - code->max_locals);
        }
        g_string_append(found, "; ");
    }
    ck_assert_str_eq(found->str, expected);
}

START_TEST(short_and_wide_forms_are_folded)
{
    analyse("iconst_m1|bipush -5|istore_3|istore 300|iinc 300 -200|goto_w End|End:|return");
    const int expected[][3] = {{BC_OP_sipush, -1},  {BC_OP_sipush, -5},      {BC_OP_istore, 3},
                               {BC_OP_istore, 300}, {BC_OP_iinc, 300, -200}, {BC_OP_goto, 6}};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        ck_assert_int_eq(flow->instructions[i].opcode, expected[i][0]);
        ck_assert_int_eq(flow->instructions[i].operand, expected[i][1]);
        ck_assert_int_eq(flow->instructions[i].extra, expected[i][2]);
    }
    ck_assert(flow->instructions[6].starts_block && !flow->instructions[5].starts_block);
}

START_TEST(a_local_is_live_to_its_last_load_and_a_root_beyond)
{
    analyse("nop|aload_0|astore_1|nop|aload_1|nop|astore_0|nop|return");
    assert_roots("l0 ; d0 l1 ; d0 d1 s0 ; d0 d1 ; ");
}

START_TEST(a_loop_keeps_a_local_alive)
{
    analyse("Top:|aload_0|ifnull Out|nop|goto Top|Out:|nop|return");
    assert_roots("l0 ; d0 ; ");
}

START_TEST(a_handler_keeps_a_local_alive_only_in_its_range)
{
    analyse(
        ".catch all from A to B using H|nop|A:|nop|aconst_null|astore_0|B:|nop|return|H:|nop|aload_0|return");
    assert_roots("l0 ; l0 ; d0 ; l0 s0 ; ");
}

START_TEST(a_local_of_mixed_types_is_no_root)
{
    analyse("aload_0|ifnull Join|iconst_1|istore_0|Join:|nop|return");
    assert_roots("; ");
}

START_TEST(a_local_that_some_path_leaves_unset_is_no_root)
{
    analyse(".catch all from A to B using H|A:|aload_0|astore_1|nop|B:|nop|return|H:|nop|return");
    assert_roots("d0 d1 ; d0 d1 ; d0 s0 ; ");
    analyse("Top:|nop|aload_0|astore_1|nop|goto Top");
    assert_roots("l0 ; l0 d1 ; ");
}

START_TEST(a_long_overwrites_two_locals_unless_it_is_unreachable)
{
    analyse("aload_0|astore_1|goto On|iconst_0|istore_1|On:|nop|lconst_0|lstore_0|nop|return");
    assert_roots("d0 d1 ; ; ");
}

START_TEST(locals_span_many_words)
{
    g_autoptr(GString) code = g_string_new(NULL);
    for (int local = 1; local <= 128; local++)
        g_string_append_printf(code, "aload_0|astore %d|", local);
    for (int local = 0; local < 128; local++)
        if (local != 63 && local != 64)
            g_string_append_printf(code, "iconst_0|istore %d|", local);
    analyse(g_string_append(code, "nop|aload 64|return")->str);
    assert_roots("d63 l64 d128 ; ");
}

START_TEST(each_call_of_a_subroutine_has_its_own_map)
{
    analyse("jsr S|aload_0|pop|iconst_0|istore_0|jsr S|iload_0|return|S:|astore_1|nop|ret 1");
    assert_roots("l0 d1 ; d1 ; ");
}

START_TEST(shuffles_carry_references)
{
    analyse("new T|lconst_0|dup2_x1|nop|pop2|iconst_0|swap|nop|dup2_x2|nop|return");
    assert_roots("d0 s2 ; d0 s3 ; d0 s1 s5 ; ");
}

START_TEST(maps_span_many_words)
{
    g_autoptr(GString) code = g_string_new("aload_0|astore 70|");
    for (int i = 0; i < 31; i++)
        g_string_append(code, "lconst_0|");
    analyse(g_string_append(code, "iconst_0|aload_0|dup|dup|nop|pop2|nop|pop|nop|aload 70|return")->str);
    assert_roots("d0 l70 s63 s64 s65 ; d0 l70 s63 ; d0 l70 ; ");
}

START_TEST(unreachable_code_and_its_handlers_have_no_depth)
{
    analyse(".catch all from A to H using H|lconst_0|return|A:|aload_0|H:|athrow");
    for (uint32_t i = 0; i < 4; i++)
        ck_assert_int_eq(bc_frames_depth(frames, i), ((int[]){0, 2, -1, -1})[i]);
}

static bool is_balanced(const char *code)
{
    analyse(code);
    return bc_locking_is_balanced(&arena, flow);
}

#define LOCK "aload_0|dup|astore_1|monitorenter|"
#define UNLOCK "aload_1|monitorexit|"
#define CALL "invokestatic T/f()V|"
#define GUARDED(type, body)                                                                      \
    ".catch " type " from A to B using H|.catch all from H to R using H|" LOCK "A:|" body UNLOCK \
    "B:|return|H:|" UNLOCK "R:|athrow"

START_TEST(synchronized_blocks_are_proved_balanced)
{
    ck_assert(is_balanced(GUARDED("all", CALL)));
    ck_assert(is_balanced(GUARDED("all", "Top:|" CALL "aload_0|ifnull Top|")));
}

START_TEST(other_locking_is_not)
{
    ck_assert(!is_balanced(LOCK "return"));
    ck_assert(!is_balanced("aload_0|monitorexit|return"));
    ck_assert(!is_balanced(GUARDED("java/lang/Exception", CALL)));
    ck_assert(!is_balanced(GUARDED("all", "aconst_null|astore_1|")));
    ck_assert(!is_balanced(GUARDED("all", "aload_0|ifnull B|")));
    ck_assert(!is_balanced(GUARDED("all", "aload_0|monitorenter|aload_0|monitorexit|")));
}

RUN_TESTS("frames", synchronized_blocks_are_proved_balanced, other_locking_is_not,
          short_and_wide_forms_are_folded, a_local_is_live_to_its_last_load_and_a_root_beyond,
          a_loop_keeps_a_local_alive, a_handler_keeps_a_local_alive_only_in_its_range,
          a_local_of_mixed_types_is_no_root, a_local_that_some_path_leaves_unset_is_no_root,
          a_long_overwrites_two_locals_unless_it_is_unreachable, locals_span_many_words,
          each_call_of_a_subroutine_has_its_own_map, shuffles_carry_references, maps_span_many_words,
          unreachable_code_and_its_handlers_have_no_depth)
