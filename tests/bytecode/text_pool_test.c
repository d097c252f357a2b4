/* A detached class reads as it did, without its file, whatever room the pool of texts has. */
#include "bytecode/text.h"
#include "bytecode/text_pool.h"
#include "tests/run_tests.h"
#include <glib.h>

static bc_arena arena;
static uint8_t room[1 << 20];

static char *listing(const bc_class *class)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    ck_assert(bc_disassemble(class, 0, out, &(bc_error){0}));
    fclose(out);
    return text;
}

/* It has fields, methods, record components and bootstrap methods. */
static const bc_class *detached_class(bc_text_pool *pool, bool adds)
{
    g_autofree char *source = NULL;
    ck_assert(g_file_get_contents(TEST_SOURCES "/Awkward.j", &source, NULL, NULL));
    bc_error error;
    bc_bytes file = bc_assemble(&arena, (bc_source){.text = bc_text_of(source)}, &error).file;
    const bc_class *class = bc_class_parse(&arena, file, false, &error);
    ck_assert_msg(class != NULL, "%s", error.message);
    g_autofree char *before = listing(class);

    if (pool != NULL)
        bc_class_detach(&arena, class, file, (bc_detaching){pool, adds, (const char *[]){NULL}});
    else
        bc_class_detach_whole(&arena, class, file);
    memset((uint8_t *)file.data, 0xff, file.length);
    g_autofree char *after = listing(class);
    ck_assert(strcmp(before, after) == 0);
    for (uint16_t i = 0; i < class->constant_count; i++) {
        bc_text text = bc_utf8_at(class, i);
        ck_assert(text.chars == NULL || strlen(text.chars) == text.length);
    }
    return class;
}

static const char *name_of(const bc_class *class)
{
    return bc_class_name_at(class, class->this_index).chars;
}

START_TEST(a_class_survives_any_size_of_pool)
{
    detached_class(NULL, false);
    for (uint32_t capacity_bytes = 0; capacity_bytes < sizeof room; capacity_bytes = 2 * capacity_bytes + 1) {
        bc_text_pool pool = {.texts = room, .capacity_bytes = capacity_bytes};
        detached_class(&pool, true);
        ck_assert_uint_le(pool.used_bytes, capacity_bytes);
        bc_text_pool_free(&pool);
    }
    bc_arena_free(&arena);
}
END_TEST

START_TEST(a_borrower_shares_but_adds_nothing)
{
    bc_text_pool pool = {.texts = room, .capacity_bytes = sizeof room};
    const char *own = name_of(detached_class(&pool, false));
    ck_assert_uint_eq(pool.used_bytes, 0);
    const char *shared = name_of(detached_class(&pool, true));
    ck_assert_ptr_ne(shared, own);
    ck_assert_ptr_eq(name_of(detached_class(&pool, false)), shared);
    bc_text_pool_free(&pool);
    bc_arena_free(&arena);
}
END_TEST

START_TEST(dropping_the_frames_spares_what_follows_them)
{
    static const char source[] = ".bytecode 61\n.class T\n"
                                 ".method static m()V\n.throws E\n"
                                 ".line 7\ngoto next\nnext:\n.stack same\n.line 8\nreturn\n.end method\n";
    bc_error error;
    bc_bytes file = bc_assemble(&arena, (bc_source){.text = bc_text_of(source)}, &error).file;
    ck_assert_msg(file.data != NULL, "%s", error.message);
    const bc_class *class = bc_class_parse(&arena, file, false, &error);
    const bc_member *method = class->methods;
    ck_assert_ptr_nonnull(bc_attribute_find(class, bc_member_code(method).attributes, "StackMapTable").data);

    bc_text_pool pool = {0};
    bc_class_detach(&arena, class, file,
                    (bc_detaching){&pool, false, (const char *[]){"StackMapTable", NULL}});
    memset((uint8_t *)file.data, 0xff, file.length);
    ck_assert_ptr_null(bc_attribute_find(class, bc_member_code(method).attributes, "StackMapTable").data);
    ck_assert_ptr_nonnull(bc_attribute_find(class, bc_member_attributes(method), "Exceptions").data);
    ck_assert_int_eq(bc_line_at(class, method, 3), 8);
    bc_text_pool_free(&pool);
    bc_arena_free(&arena);
}
END_TEST

START_TEST(texts_keep_their_places_while_the_table_grows)
{
    enum { COUNT = 50000 };
    static uint32_t offsets[COUNT];
    bc_text_pool pool = {.texts = room, .capacity_bytes = sizeof room};
    for (uint32_t i = 0; i < 2 * COUNT; i++) {
        char name[16];
        snprintf(name, sizeof name, "%.0u", i % COUNT); /* the first is empty */
        bc_text text = bc_text_of(name);
        uint32_t offset = bc_text_pool_find(&pool, text, bc_text_pool_hash(&pool, text), true);
        offsets[i % COUNT] = i < COUNT ? offset : offsets[i % COUNT];
        ck_assert(offset != 0 && offset == offsets[i % COUNT] && strcmp((char *)room + offset, name) == 0);
    }
    ck_assert_uint_eq(pool.count, COUNT);
    bc_text_pool_free(&pool);
}
END_TEST

RUN_TESTS("text pool", a_class_survives_any_size_of_pool, a_borrower_shares_but_adds_nothing,
          dropping_the_frames_spares_what_follows_them, texts_keep_their_places_while_the_table_grows)
