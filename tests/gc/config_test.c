#include "tests/gc/host.h"

#include <string.h>

/* What `java -XX:+UseSerialGC` (17) reports for the same flags: initial and largest sizes, in KiB. */
static const struct {
    size_t xms, xmx, new_size, max_new_size, ram; /* in MiB */
    unsigned new_ratio, survivor_ratio;
    size_t eden[2], survivor[2], old[2];
} hotspot[] = {
    {0, 256, 0, 0, 24000, 2, 8, {69952, 69952}, {8704, 8704}, {174784, 174784}},
    {0, 256, 64, 64, 24000, 2, 8, {52480, 52480}, {6528, 6528}, {196608, 196608}},
    {33, 33, 0, 0, 0, 2, 8, {9280, 9280}, {1152, 1152}, {23232, 23232}},
    {16, 256, 0, 0, 0, 2, 8, {4416, 69952}, {512, 8704}, {10944, 174784}},
    {16, 256, 64, 64, 0, 2, 8, {13120, 52480}, {1600, 6528}, {64, 196608}},
    {0, 32, 64, 64, 24000, 2, 8, {22528, 22528}, {2816, 2816}, {4608, 4608}},
    {64, 64, 10, 10, 0, 2, 6, {7680, 7680}, {1280, 1280}, {55296, 55296}},
    {64, 64, 10, 10, 0, 2, 1000, {10112, 10112}, {64, 64}, {55296, 55296}},
    {64, 64, 8, 32, 0, 2, 8, {6656, 6656}, {768, 768}, {57344, 57344}},
    {32, 128, 8, 32, 0, 2, 8, {6656, 26240}, {768, 3264}, {24576, 98304}},
    {32, 128, 20, 8, 0, 2, 8, {16384, 16384}, {2048, 2048}, {12288, 110592}},
    {120, 128, 0, 100, 0, 2, 8, {75392, 81920}, {9408, 10240}, {28672, 28672}},
    {120, 128, 4, 0, 0, 2, 8, {28416, 34944}, {3520, 4352}, {87424, 87424}},
    {0, 64, 0, 1, 24000, 2, 8, {1024, 1024}, {128, 128}, {64256, 64256}},
    {0, 0, 400, 400, 1024, 2, 8, {209728, 209728}, {26176, 26176}, {64, 6208}},
    {0, 0, 0, 0, 1024, 2, 8, {4416, 69952}, {512, 8704}, {10944, 174784}},
    {0, 0, 0, 0, 128, 2, 8, {2176, 17472}, {256, 2176}, {5504, 43712}},
    {0, 0, 0, 0, 400, 2, 8, {2176, 34432}, {256, 4288}, {5504, 86016}},
    {8, 64, 0, 0, 0, 30, 8, {1024, 1728}, {128, 192}, {6912, 63424}},
    {0, 4, 0, 0, 24000, 2, 8, {1088, 1088}, {128, 128}, {2752, 2752}},
};

START_TEST(spaces_are_sized_as_in_hotspot)
{
    gc_config config = gc_config_default();
    config.initial_heap_bytes = hotspot[_i].xms * MIB;
    config.max_heap_bytes = hotspot[_i].xmx * MIB;
    config.initial_young_bytes = hotspot[_i].new_size * MIB;
    config.max_young_bytes = hotspot[_i].max_new_size * MIB;
    config.ram_bytes = hotspot[_i].ram * MIB;
    config.new_ratio = hotspot[_i].new_ratio;
    config.survivor_ratio = hotspot[_i].survivor_ratio;
    host_start(config);

    gc_by_space sizes[2] = {stats().capacity, stats().max_capacity};
    for (int i = 0; i < 2; i++) {
        ck_assert_uint_eq(sizes[i].eden, hotspot[_i].eden[i] * KIB);
        ck_assert_uint_eq(sizes[i].survivor, hotspot[_i].survivor[i] * KIB);
        ck_assert_uint_eq(sizes[i].old, hotspot[_i].old[i] * KIB);
    }
    ck_assert_uint_eq(gc_max_bytes(host.heap), sizes[1].eden + sizes[1].survivor + sizes[1].old);
}

static void assert_refused(gc_config config, const char *words)
{
    const char *error;
    ck_assert_ptr_null(gc_heap_create(&config, NULL, &error));
    ck_assert_ptr_nonnull(strstr(error, words));
}

START_TEST(impossible_heaps_are_refused_with_a_reason)
{
    assert_refused(heap_of(GC_GEN, MIB, 0), "Too small maximum heap");
    assert_refused(heap_of(GC_SPAN, 32768 * MIB, 0), "the limit is 31g");
    gc_config config = heap_of(GC_GEN, 32 * MIB, 0);
    config.initial_heap_bytes = 64 * MIB;
    assert_refused(config, "Initial heap size set to a larger value");
    config.initial_heap_bytes = KIB;
    assert_refused(config, "Too small initial heap");
    config.initial_heap_bytes = 0;
    config.new_ratio = 0;
    assert_refused(config, "Invalid young gen ratio");
}

START_TEST(two_heaps_can_live_side_by_side)
{
    host_start(heap_of(GC_GEN, 8 * MIB, 0));
    toy_host first = host;
    gc_handle kept = hold_node(7);
    gc_block(first.mutator);
    host_start(heap_of(GC_SPAN, 8 * MIB, 0));
    make_garbage(16 * MIB);
    host_stop();

    host = first;
    gc_unblock(host.mutator);
    ck_assert_uint_eq(stats().collections, 0);
    ck_assert_uint_eq(as_node(*kept)->value, 7);
}

static const void *field_of(const gc_record *record, const void *data, const char *name)
{
    const gc_field *field = record->fields;
    while (field->name != NULL && strcmp(field->name, name) != 0)
        field++;
    ck_assert_ptr_nonnull(field->name);
    return (const char *)data + field->offset;
}

START_TEST(records_describe_events_and_statistics)
{
    gc_event event;
    gc_stats figures;
    ck_assert_str_eq(gc_event_records[GC_EVENT_AGES].name, "ages");
    ck_assert_ptr_eq(field_of(&gc_event_records[GC_EVENT_AGES], &event, "bytes"), event.ages.bytes);
    ck_assert_ptr_eq(field_of(&gc_stats_record, &figures, "goal_bytes"), &figures.goal_bytes);
}

Suite *config_suite(void)
{
    Suite *suite = suite_create("config");
    TCase *tcase = host_case(suite, "config");
    tcase_add_loop_test(tcase, spaces_are_sized_as_in_hotspot, 0, COUNT(hotspot));
    tcase_add_test(tcase, impossible_heaps_are_refused_with_a_reason);
    tcase_add_test(tcase, two_heaps_can_live_side_by_side);
    tcase_add_test(tcase, records_describe_events_and_statistics);
    return suite;
}
