/* The assembler and the disassembler: errors, limits, files as people save them, and awkward round trips. */
#include "bytecode/opcodes.h"
#include "bytecode/text.h"
#include "tests/bytecode/cases.h"
#include "tests/run_tests.h"

#define METHOD(code) ".class T\n.method static m(J)V\n" code "\n.end method\n"

static bc_arena arena;
static bc_error error;

static bc_assembly assemble(const char *text)
{
    return bc_assemble(&arena, (bc_source){.text = bc_text_of(text)}, &error);
}

static const bc_class *parse(const char *text)
{
    bc_assembly assembly = assemble(text);
    ck_assert_msg(assembly.file.data != NULL, "line %u: %s", assembly.line, error.message);
    const bc_class *class = bc_class_parse(&arena, assembly.file, false, &error);
    ck_assert_msg(class != NULL, "%s", error.message);
    return class;
}

static char *disassemble(const char *text)
{
    char *listing;
    size_t length;
    FILE *stream = open_memstream(&listing, &length);
    ck_assert_msg(bc_disassemble(parse(text), 0, stream, &error), "%s", error.message);
    fclose(stream);
    return listing;
}

static void assert_error(const char *text, const char *expected)
{
    bc_assembly assembly = assemble(text);
    ck_assert_msg(assembly.file.data == NULL, "no error in: %.200s", text);
    g_autofree char *found = g_strdup_printf("%u:%u: %s", assembly.line, assembly.column, error.message);
    assert_contains(found, expected);
}

START_TEST(an_error_has_its_place_and_what_was_expected)
{
    static const char *const cases[][2] = {
        {"", "1:1: expected a .class"},
        {"\xff\xfe.", "1:1: expected UTF-8 text, but this looks like UTF-16"},
        {".class T\n.class U", "2:1: a file holds one class"},
        {".class a//b", "1:8: expected a class name"},
        {".class T\r\r.feild x I", "3:1: expected a directive"},
        {".class T\nreturn", "2:1: instructions belong inside a .method"},
        {".class T\n.throws E", "2:1: this belongs inside a .method"},
        {".class T\n.field x String", "2:10: expected a field descriptor"},
        {".class T\n.field x I = \"a\"", "2:14: expected a whole number"},
        {".class T\n.method f()V\n.method g()V", "2:1: expected '.end method'"},
        {".class T\n.method main(String[])V", "2:9: expected a method descriptor"},
        {".class T\n.annotated LA; [ x I 1", "2:23: expected ']' before the end of the file"},
        {METHOD("  iconst_6"), "3:3: expected an instruction, a label or a directive, not 'iconst_6'"},
        {METHOD("iload"), "3:6: expected a local from 0 to 65534 before the end of the line"},
        {METHOD("bipush 256"), "3:8: expected a number from -128 to 255, not '256'"},
        {METHOD("ldc 5000000000"), "3:5: expected a whole number"},
        {METHOD("ldc2_w 9223372036854775808"), "3:8: expected a number"},
        {METHOD("ldc 1.5.2"), "3:5: expected a number"},
        {METHOD("ldc2_w \"a\""), "3:8: expected a constant of two slots"},
        {METHOD("ldc \"\xc3\xa9\\q\""), "3:7: expected an escape"},
        {METHOD("ldc \"caf\xe9\""), "3:9: expected UTF-8"},
        {METHOD("ldc \"a\nldc \"b\""), "3:5: expected a quote"},
        {METHOD("goto Nowhere"), "3:6: this method has no label 'Nowhere'"},
        {METHOD("A:\nA:"), "4:1: this method already has a label 'A'"},
        {METHOD("getstatic out I"), "3:11: expected a class and field"},
        {METHOD("invokestatic T/f"), "3:17: expected a method descriptor"},
        {METHOD("invokedynamic f()V B"), "3:20: no .bootstrap is named 'B'"},
        {METHOD("A:\nlookupswitch\n1 : A\n1 : A\ndefault : A"), "6:1: this switch already has the key 1"},
        {METHOD("A:\ntableswitch 0 2\nA\ndefault : A"), "4:15: expected a label for each key"},
        {METHOD("A:\ntableswitch 0\nA"), "6:1: expected a label or 'default : label'"},
        {METHOD("wide\niadd"), "4:1: only a load, a store, iinc or ret can be wide"},
        {METHOD(".bytes 177"), "2:1: expected '.limit stack'"},
        {METHOD("jsr S\nreturn\nS:\njsr S"),
         "2:1: cannot work out '.limit stack': A subroutine calls itself"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_error(cases[i][0], cases[i][1]);
}

/* `start`, then `count` times `middle` with any %d as its number, then `end`. */
static const char *repeated(const char *start, const char *middle, int count, const char *end)
{
    g_autoptr(GString) text = g_string_new(start);
    for (int i = 0; i < count; i++)
        g_string_append_printf(text, middle, i);
    g_string_append(text, end);
    return memcpy(bc_arena_allocate(&arena, text->len + 1), text->str, text->len);
}

START_TEST(what_a_class_file_cannot_hold_is_refused)
{
    const char *method = ".class T\n.method static m()V\n";
    assert_error(repeated(method, "nop\n", 65536, ".end method"),
                 "65538:1: the method's code grows past 65535");
    assert_error(repeated(".class T\n.method static m()V\nA:\n", "nop\n", 40000, "goto A\n.end method"),
                 "only goto_w");
    assert_error(repeated(".class T\n", ".field f%d I\n", 65535, ""), "more than 65534 constants");
    assert_error(repeated(".class T\n.source ", "a", 65536, ""), "at most 65535 bytes");
    assert_error(repeated(".class T\n.annotated LA; [ x", " [", 100000, ""), "nest only 256 deep");
    assert_error(repeated(method, "lconst_0\n", 40000, "return\n.end method"), "above 65535");
}

START_TEST(limits_are_worked_out)
{
    static const struct {
        const char *text;
        int stack, locals;
    } cases[] = {
        {METHOD("return"), 0, 2},
        {METHOD("dconst_0\ndstore_3\nreturn\nlconst_0\nlconst_0"), 2, 5},
        {METHOD("iconst_0\nlload_0\ninvokestatic T/f(IJ)D\ndup2\nreturn"), 4, 2},
        {METHOD(".catch all from A to B using B\nA:\nreturn\nB:\ndup\nathrow"), 2, 2},
        {METHOD("iconst_0\njsr S\nreturn\nS:\nastore 9\nret 9"), 2, 10},
        {METHOD(".var 4 is x D\n.limit stack 7\nreturn"), 7, 6},
        {METHOD(".limit locals 2\naload 900\npop\npop\nreturn"), 1, 2},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const bc_code code = bc_member_code(parse(cases[i].text)->methods);
        ck_assert_msg(code.max_stack == cases[i].stack && code.max_locals == cases[i].locals,
                      "%u and %u in %s", code.max_stack, code.max_locals, cases[i].text);
    }
}

START_TEST(the_version_rises_to_fit_what_is_used)
{
    ck_assert_uint_eq(parse(METHOD("return"))->major_version, 49);
    ck_assert_uint_eq(parse(METHOD("ldc methodtype ()V"))->major_version, 51);
    ck_assert_uint_eq(parse(METHOD("invokestatic interface I/f()V"))->major_version, 52);
    ck_assert_uint_eq(parse(".class T\n.permits U")->major_version, 61);
}

START_TEST(ldc_widens_only_after_255_constants)
{
    const bc_class *class =
        parse(repeated(".class T\n.method static m()V\n", "ldc \"s%d\"\n", 256, "ldc \"s0\"\n.end method"));
    const uint8_t *code = bc_member_code(class->methods).bytes.data;
    ck_assert(code[2 * 254] == BC_OP_ldc && code[2 * 255] == BC_OP_ldc_w && code[2 * 255 + 3] == BC_OP_ldc);
}

START_TEST(a_file_reads_the_same_however_it_was_saved)
{
    g_autofree char *clean = disassemble(METHOD("A:\nldc \"\\u00e9\\ud83d\\ude00\"\ngoto A"));
    static const char *const variants[] = {
        "\xef\xbb\xbf.class T\r\n\r\n.method static m(J)V\r\nA:\r\nldc \"é😀\"\r\ngoto A\r\n.end method\r\n",
        ".class T\r.method static m(J)V\rA:\rldc \"é😀\"\rgoto A\r.end method",
        "; caf\xe9\n\n\t.CLASS\tT ; c\n.Method STATIC m(J)V  \nA :\tLDC \"é😀\"; c\n GoTo A\n.END METHOD ; c",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        g_autofree char *listing = disassemble(variants[i]);
        ck_assert_str_eq(listing, clean);
    }
}

/* The file is written as the disassembler writes, so it must come back letter for letter. */
START_TEST(awkward_names_numbers_and_attributes_come_back)
{
    g_autofree char *text = read_text(TEST_SOURCES "/Awkward.j"), *listing = disassemble(text);
    g_auto(GStrv) expected = g_strsplit(strchr(text, '\n') + 1, "\n", -1),
                  found = g_strsplit(listing, "\n", -1);
    for (size_t i = 0; expected[i] != NULL || found[i] != NULL; i++)
        ck_assert_pstr_eq(found[i], expected[i]);
}

RUN_TESTS("assemble", an_error_has_its_place_and_what_was_expected, what_a_class_file_cannot_hold_is_refused,
          limits_are_worked_out, the_version_rises_to_fit_what_is_used, ldc_widens_only_after_255_constants,
          a_file_reads_the_same_however_it_was_saved, awkward_names_numbers_and_attributes_come_back)
