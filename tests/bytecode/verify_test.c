/* Format checking and verification: the cases in rules/, and methods of the greatest size. */
#include "bytecode/frames.h"
#include "bytecode/text.h"
#include "tests/bytecode/cases.h"
#include "tests/bytecode/hierarchy.h"
#include "tests/run_tests.h"

static test_loader loader = {.find = find_outline};
static bc_error error;

static const bc_class *link_class(bc_bytes file)
{
    const bc_class *class = bc_class_parse(&loader.arena, file, false, &error);
    return class != NULL && verify_with(&loader, class, &error) ? class : NULL;
}

START_TEST(each_case_has_its_outcome)
{
    static const char *const outcomes[] = {"ok", "ClassFormatError", "UnsupportedClassVersionError",
                                           "VerifyError", "NoClassDefFoundError"};
    unsigned failures = 0;
    for (guint i = 0; i < rule_cases()->len; i++) {
        const rule_case *c = &g_array_index(rule_cases(), rule_case, i);
        error.message[0] = '\0';
        link_class((bc_bytes){c->file->data, c->file->len});
        if (strcmp(outcomes[error.kind], c->outcome) != 0 ||
            (c->message_part && !strstr(error.message, c->message_part))) {
            fprintf(stderr, "%s: got %s %s\n", c->title, outcomes[error.kind], error.message);
            failures++;
        }
    }
    ck_assert_uint_gt(rule_cases()->len, 300);
    ck_assert_uint_eq(failures, 0);
}

START_TEST(a_file_of_any_other_length_is_refused)
{
    g_autofree char *text = read_text(TEST_SOURCES "/Awkward.j");
    g_autoptr(GByteArray) file = assemble_or_die("Awkward.j", text);
    ck_assert_ptr_nonnull(bc_class_parse(&loader.arena, (bc_bytes){file->data, file->len}, true, &error));
    for (uint32_t length = 0; length <= file->len + 1; length += length + 1 == file->len ? 2 : 1) {
        g_autofree uint8_t *copy = g_malloc0(length + 1);
        memcpy(copy, file->data, MIN(length, file->len));
        ck_assert_ptr_null(bc_class_parse(&loader.arena, (bc_bytes){copy, length}, true, &error));
        assert_contains(error.message, length < file->len ? "Truncated" : "Extra bytes");
    }
}

/* Appends `count` copies of the lines, with $ standing for the copy's number and @ for the next one's. */
static GString *repeat(GString *text, int count, const char *lines)
{
    for (int i = 0; i < count; i++) {
        for (const char *at = lines; *at != '\0'; at++) {
            if (*at == '$' || *at == '@')
                g_string_append_printf(text, "%d", i + (*at == '@'));
            else
                g_string_append_c(text, *at == '|' ? '\n' : *at);
        }
        g_string_append_c(text, '\n');
    }
    return text;
}

static GString *begin(int version)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    ".bytecode %d\n.class T\n.method static m()V\n.limit stack 65535\n.limit locals 65535\n",
                    version);
    return text;
}

static const bc_class *finish(GString *text, const char *lines)
{
    repeat(repeat(text, 1, lines), 1, ".end method");
    bc_bytes file = bc_assemble(&loader.arena, (bc_source){.text = bc_text_of(text->str)}, &error).file;
    g_string_free(text, true);
    ck_assert_msg(file.data != NULL, "%s", error.message);
    return link_class(file);
}

/* The verifier counts its own steps and memory, so passing it shows that both stayed within bounds. */
static void assert_affordable(const bc_class *class)
{
    ck_assert_msg(class != NULL, "%s", error.message);
    bc_arena arena = {0};
    bc_frames_build(&arena, bc_flow_build(&arena, class, class->methods, &error));
    ck_assert_uint_lt(arena.reserved_bytes, 64 << 20);
    bc_arena_free(&arena);
}

START_TEST(thousands_of_locals_and_blocks_are_inferred)
{
    GString *text = repeat(begin(49), 5000, "aconst_null|astore $|iconst_0|ifeq B$|B$:");
    assert_affordable(finish(repeat(text, 4000, "aload $|pop"), "aconst_null|astore 65534|return"));
}

START_TEST(thousands_of_frames_share_their_locals)
{
    GString *text = repeat(begin(61), 8000, "iconst_0|istore $");
    g_string_append(text, ".stack locals");
    for (int i = 0; i < 8000; i++)
        g_string_append(text, " int");
    repeat(g_string_append(text, "\nnop\n"), 2500,
           "iconst_0|istore 8000|.stack append int|goto C$|C$:|.stack chop 1|nop");
    assert_affordable(finish(text, "return"));
}

START_TEST(a_deep_stack_crosses_thousands_of_joins)
{
    GString *text = repeat(begin(49), 30000, "aconst_null");
    assert_affordable(finish(repeat(text, 8000, "dup|ifnull B$|B$:"), "return"));
}

START_TEST(blocks_in_reverse_order_settle)
{
    GString *text = repeat(begin(49), 1, "aconst_null|astore_0|goto_w B13000|B0:|aload_0|athrow");
    assert_affordable(finish(repeat(text, 13000, "B@:|goto_w B$"), ""));
}

START_TEST(thousands_of_calls_of_a_subroutine_are_inlined)
{
    GString *text = repeat(begin(49), 1, ".limit locals 1");
    assert_affordable(finish(repeat(text, 13000, "jsr_w S"), "return|S:|astore_0|ret 0"));
}

START_TEST(subroutines_that_double_at_each_level_are_refused)
{
    GString *text = repeat(begin(49), 1, "jsr S0|return");
    ck_assert_ptr_null(finish(repeat(text, 60, "S$:|astore $|jsr S@|jsr S@|ret $"), "S60:|astore 60|ret 60"));
    assert_contains(error.message, "too large to inline");
}

START_TEST(subroutines_nested_too_deeply_are_refused)
{
    GString *text = repeat(begin(49), 1, "jsr S0|return");
    ck_assert_ptr_null(finish(repeat(text, 300, "S$:|astore $|jsr S@|ret $"), "S300:|return"));
    assert_contains(error.message, "nest more than 256 deep");
}

START_TEST(every_handler_over_every_instruction_is_refused)
{
    GString *text = repeat(repeat(begin(49), 30000, ".catch all from 0 to End using End"), 60000, "nop");
    ck_assert_ptr_null(finish(text, "return|End:|athrow"));
    assert_contains(error.message, "Exception ranges cover more than");
}

START_TEST(a_merge_that_creeps_through_the_locals_is_refused)
{
    /* Each round of the loop carries String one local further. */
    GString *text = repeat(repeat(begin(49), 4000, "aconst_null|astore $"), 1, "ldc \"\"|astore 4000|Top:");
    ck_assert_ptr_null(finish(repeat(text, 4000, "aload @|astore $"), "goto_w Top"));
    assert_contains(error.message, "too complex to verify");
}

START_TEST(a_class_is_asked_for_once)
{
    ck_assert_ptr_nonnull(
        finish(repeat(begin(61), 3, "ldc \"\"|putstatic T/f Ljava/lang/Runnable;"), "return"));
    ck_assert_uint_eq(loader.requests, 1);
}

RUN_TESTS("verify", each_case_has_its_outcome, a_file_of_any_other_length_is_refused,
          thousands_of_locals_and_blocks_are_inferred, thousands_of_frames_share_their_locals,
          a_deep_stack_crosses_thousands_of_joins, blocks_in_reverse_order_settle,
          thousands_of_calls_of_a_subroutine_are_inlined, subroutines_that_double_at_each_level_are_refused,
          subroutines_nested_too_deeply_are_refused, every_handler_over_every_instruction_is_refused,
          a_merge_that_creeps_through_the_locals_is_refused, a_class_is_asked_for_once)
