/* The tracing kernels, in their portable form and in the one chosen for this processor. */
#include "tests/gc/host.h"

#include "gc/core/heap.h"
#include "gc/trace/kernels.h"

#include <sched.h>
#include <string.h>

#define RACING_SCANS 2000000

static uint64_t seed = 1;

START_TEST(the_kernels_agree_on_gathering)
{
    host_start(heap_of(GC_NONE, 8 * MIB, 0));
    gc_ref objects[2][200], found[2][200 * GC_MASK_SLOTS + GC_KERNEL_SLACK];
    for (size_t i = 0; i < COUNT(objects[0]); i++) {
        uint32_t offsets[GC_MASK_SLOTS + 4], words = pick(&seed, COUNT(offsets)), count = 0;
        for (uint32_t word = 0; word < words; word++)
            if (pick(&seed, 2))
                offsets[count++] = 8 + 4 * word;
        gc_layout_spec spec = {.fields = {8 + 4 * words, .reference_count = count, offsets}};
        gc_object *object = gc_allocate(host.mutator, gc_layout_create(host.heap, &spec));
        for (uint32_t word = 0; word < words; word++)
            *gc_slot_at(object, 8 + 4 * word) = pick(&seed, 3);
        objects[0][i] = objects[1][i] = gc_encode(object);
    }
    size_t others[2] = {COUNT(objects[0]), COUNT(objects[0])};
    const gc_descriptor *descriptors = host.heap->layouts.descriptors;
    size_t count = gc_portable_kernels.gather(descriptors, objects[0], &others[0], found[0]) - found[0];
    ck_assert_uint_eq(gc_choose_kernels()->gather(descriptors, objects[1], &others[1], found[1]) - found[1],
                      count);
    ck_assert_uint_gt(count, 1000);
    ck_assert_uint_eq(others[0], others[1]);
    ck_assert_mem_eq(found[0], found[1], count * sizeof(gc_ref));
}

/* A list with a link back from each node, but from every third a link out of the page. */
START_TEST(a_dense_visit_follows_a_chain_to_its_end)
{
    host_start(heap_of(GC_SPAN, 8 * MIB, 0));
    gc_ref outside = gc_encode(*hold_bytes(100)), links[99], found[2 * COUNT(links) + GC_KERNEL_SLACK];
    for (size_t i = 0; i < COUNT(links); i++)
        links[i] = gc_encode(gc_allocate(host.mutator, host.node));
    for (size_t i = 0; i < COUNT(links); i++) {
        as_node(gc_decode(links[i]))->left = i % 3 == 0 ? outside : links[i - 1];
        as_node(gc_decode(links[i]))->right = i + 1 < COUNT(links) ? links[i + 1] : 0;
    }
    gc_page_visit visit = {
        .first = gc_align_down(links[0], GC_PAGE_GRANULES), .count = 1, .objects = {links[0]}};
    const gc_kernels *kernels = _i ? gc_choose_kernels() : &gc_portable_kernels;
    ck_assert_uint_eq(kernels->drain(host.heap->layouts.descriptors, &visit, found) - found,
                      COUNT(links) / 3);
    ck_assert_uint_eq(visit.scanned, COUNT(links));
    for (size_t i = 0; i < COUNT(links); i++)
        ck_assert(gc_bitmap_test(visit.black, links[i] - visit.first) && found[i / 3] == outside);
}

START_TEST(the_kernels_agree_on_sifting)
{
    _Alignas(GC_CARD_BYTES) gc_ref words[8 * GC_CARD_WORDS];
    uint32_t cards[] = {0, 2 * GC_CARD_WORDS, 7 * GC_CARD_WORDS}, hits[2][COUNT(words) + GC_KERNEL_SLACK];
    gc_ref_range range = {_i ? INT32_MAX - 2 : 5, 6};
    for (size_t i = 0; i < COUNT(words); i++)
        words[i] = range.low - 4 + pick(&seed, 14);
    size_t count = gc_portable_kernels.sift(words, cards, COUNT(cards), range, hits[0]);
    ck_assert_uint_eq(gc_choose_kernels()->sift(words, cards, COUNT(cards), range, hits[1]), count);
    ck_assert_uint_gt(count, 20);
    ck_assert_mem_eq(hits[0], hits[1], count * sizeof(uint32_t));
}

/* A mutator that keeps changing a slot from null, to an object in the same page, to one elsewhere. */
static struct {
    gc_ref *slot;
    gc_ref near, far;
    bool has_begun, should_stop;
} race;

static void *change_slot(void *unused)
{
    for (gc_poke(&race.has_begun, true); !gc_peek(&race.should_stop);) {
        gc_publish(race.slot, race.near);
        gc_publish(race.slot, 0);
        gc_publish(race.slot, race.far);
    }
    return unused;
}

static bool gathers_soundly(const gc_kernels *kernels, gc_ref object)
{
    gc_ref found[2 + GC_KERNEL_SLACK];
    size_t count = 1;
    gc_ref *end = kernels->gather(host.heap->layouts.descriptors, &object, &count, found);
    return end == found || (end == found + 1 && (found[0] == race.near || found[0] == race.far));
}

static bool drains_soundly(const gc_kernels *kernels, gc_ref object)
{
    static gc_page_visit visit;
    gc_ref found[2 + GC_KERNEL_SLACK];
    memset(visit.black, 0, sizeof visit.black);
    visit.first = gc_align_down(object, GC_PAGE_GRANULES);
    visit.objects[0] = object;
    visit.count = 1;
    gc_ref *end = kernels->drain(host.heap->layouts.descriptors, &visit, found);
    if (visit.scanned == 2)
        return end == found && visit.objects[1] == race.near;
    return end == found || (end == found + 1 && found[0] == race.far);
}

/* A kernel that read the slot twice would judge one value and list another. */
START_TEST(a_kernel_lists_only_what_it_has_judged_in_a_changing_slot)
{
    host_start(heap_of(GC_SPAN, 8 * MIB, 0));
    gc_object *node = gc_allocate(host.mutator, host.node);
    race.slot = &as_node(node)->left;
    race.near = gc_encode(gc_allocate(host.mutator, host.node));
    race.far = gc_encode(*hold_bytes(100));
    pthread_t mutator;
    ck_assert_int_eq(pthread_create(&mutator, NULL, change_slot, NULL), 0);
    while (!gc_peek(&race.has_begun))
        sched_yield();

    const gc_kernels *kernels = _i ? gc_choose_kernels() : &gc_portable_kernels;
    int faults = 0;
    for (int i = 0; i < RACING_SCANS; i++)
        faults += !gathers_soundly(kernels, gc_encode(node)) + !drains_soundly(kernels, gc_encode(node));
    gc_poke(&race.should_stop, true);
    pthread_join(mutator, NULL);
    ck_assert_int_eq(faults, 0);
}

Suite *kernels_suite(void)
{
    Suite *suite = suite_create("kernels");
    TCase *tcase = host_case(suite, "kernels");
    tcase_add_test(tcase, the_kernels_agree_on_gathering);
    tcase_add_loop_test(tcase, a_dense_visit_follows_a_chain_to_its_end, 0, 2);
    tcase_add_loop_test(tcase, the_kernels_agree_on_sifting, 0, 2);
    tcase_add_loop_test(tcase, a_kernel_lists_only_what_it_has_judged_in_a_changing_slot, 0, 2);
    return suite;
}
