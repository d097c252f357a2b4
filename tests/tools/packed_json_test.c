/* The two forms in which JSON is held other than as a tree give back what Jansson reads. */
#include "tests/run_tests.h"
#include "tools/base/deferred_json.h"
#include "tools/history/packed_json.h"

static const char sample[] =
    "{\"a\":[],\"b\":{},\"\":\"\",\"rows\":[[1,-1,127,128],[0.0,1.5e300],\"],\\\"\",{\"c\":[null]}],"
    "\"ends\":[9223372036854775807,-9223372036854775808,true,false,7],"
    "\"a\\\"\u00e9\":\"a text that is too long to be taken for a word\",\"last\":7}";

static void assert_survives_packing(const json_t *value)
{
    json_packer *packer = packer_new();
    g_autofree void *packed = packer_pack(packer, value);
    g_autoptr(json_t) unpacked = packer_unpack(packer, packed);
    ck_assert(json_equal(value, unpacked));
    packer_free(packer);
}

START_TEST(packing_loses_nothing)
{
    g_autoptr(json_t) value = json_loads(sample, 0, NULL), deferred = load_deferring_arrays(sample);
    assert_survives_packing(value);
    assert_survives_packing(deferred);
    g_autoptr(json_t) large = json_array();
    for (int i = 0; i < 1000; i++)
        json_array_append(large, value);
    assert_survives_packing(large);
}

static int append(const char *part, size_t length, void *text)
{
    g_string_append_len(text, part, (gssize)length);
    return 0;
}

static void assert_loads_as_jansson_does(const char *text)
{
    g_autoptr(json_t) expected = json_loads(text, 0, NULL), deferred = load_deferring_arrays(text);
    ck_assert_msg(json_is_object(expected) == (deferred != NULL), "%s", text);
    if (deferred == NULL)
        return;
    g_autoptr(GString) dumped = g_string_new(NULL);
    dump_with_deferred(deferred, append, dumped);
    g_autoptr(json_t) actual = json_loads(dumped->str, 0, NULL);
    ck_assert_msg(json_equal(expected, actual), "%s gave %s", text, dumped->str);
}

START_TEST(deferring_accepts_and_refuses_what_jansson_does)
{
    for (gssize at = 0; at < (gssize)sizeof sample; at++) {
        g_autofree char *cut = g_strndup(sample, (size_t)at);
        assert_loads_as_jansson_does(cut);
        for (const char *extra = " ,:[]{}\"x\xff"; *extra != '\0'; extra++) {
            g_autoptr(GString) damaged = g_string_insert_c(g_string_new(sample), at, *extra);
            assert_loads_as_jansson_does(damaged->str);
        }
    }
}

RUN_TESTS("packed_json", packing_loses_nothing, deferring_accepts_and_refuses_what_jansson_does)
