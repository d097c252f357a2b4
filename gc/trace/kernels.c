#include "gc/trace/kernels.h"

#include <string.h>

#define CARDS_AHEAD 8
#define NARROW_OBJECTS 4 /* listed in a page: too few for their scans to overlap */
#define SCANS_TO_WIDEN 8 /* a tree has more than that listed by then */

GC_INLINE gc_ref *gather_with(gc_ref *(*gather_one)(const gc_ref *words, uint64_t mask, gc_ref *found),
                              const gc_descriptor *descriptors, gc_ref *objects, size_t *count, gc_ref *found)
{
    size_t others = 0;
    for (size_t i = 0, end = *count; i < end; i++) {
        const gc_object *object = gc_decode(objects[i]);
        const gc_descriptor *descriptor = &descriptors[gc_object_layout_id(object)];
        if (GC_LIKELY(gc_peek(&descriptor->mask_is_all)))
            found = gather_one(gc_slot_at(object, GC_HEADER_BYTES), descriptor->mask, found);
        else
            objects[others++] = objects[i];
    }
    *count = others;
    return found;
}

/* Where the references of an object go: those into its own page, and the others. */
typedef struct {
    gc_ref *near, *far;
} outputs;

GC_INLINE uint64_t *black_word(gc_page_visit *visit, gc_ref ref)
{
    return &visit->black[ref / 64 % GC_PAGE_WORDS];
}

/* Scans `ref`, and then each time the first white object in the page that the last one refers
 * to, while their layout stays the same. The other references go to the outputs.
 *
 * Along one chain, a vector scan would wait for the header, the descriptor and its own stores at each link.
 * Here those are only predicted branches, and a link waits for one load. */
static GC_NOINLINE outputs follow_chain(gc_page_visit *visit, gc_ref ref, uint64_t mask, outputs to)
{
    gc_ref first = visit->first;
    uint32_t layout_id = gc_object_layout_id(gc_decode(ref));
    size_t scanned = 0, slot_bytes = visit->slot_bytes;
    uintptr_t upcoming = visit->upcoming;
    for (;;) {
        const gc_ref *words = gc_slot_at(gc_decode(ref), GC_HEADER_BYTES);
        ref = 0;
        for (uint64_t rest = mask; rest != 0; rest &= rest - 1) {
            gc_ref target = gc_acquire(&words[gc_lowest_bit(rest)]);
            if (target - first >= GC_PAGE_GRANULES) {
                *to.far = target;
                to.far += target != 0;
            } else if (*black_word(visit, target) & gc_bit(target)) {
                continue;
            } else if (ref == 0 && gc_object_layout_id(gc_decode(target)) == layout_id) {
                ref = target;
            } else {
                *to.near++ = target;
            }
        }
        if (ref == 0)
            break;
        *black_word(visit, ref) |= gc_bit(ref);
        __builtin_prefetch((void *)(upcoming + ++scanned * slot_bytes));
    }
    visit->scanned += scanned;
    return to;
}

typedef outputs split_fn(const gc_ref *words, uint64_t mask, gc_ref first, outputs to);

/* The part of a visit that stays in registers. */
typedef struct {
    gc_ref first;
    size_t slot_bytes;
    uintptr_t upcoming;
    size_t scanned;
    outputs to;
} drain_state;

/* With no `split_one`, it follows a chain from there. */
GC_INLINE void scan_listed(split_fn *split_one, const gc_descriptor *descriptors, gc_page_visit *visit,
                           drain_state *state, gc_ref ref)
{
    uint64_t *black = black_word(visit, ref);
    if (*black & gc_bit(ref))
        return;
    *black |= gc_bit(ref);
    __builtin_prefetch((void *)state->upcoming);
    state->upcoming += state->slot_bytes;
    state->scanned++;
    const gc_descriptor *descriptor = &descriptors[gc_object_layout_id(gc_decode(ref))];
    if (GC_UNLIKELY(!gc_peek(&descriptor->mask_is_all)))
        visit->objects[visit->count++] = ref;
    else if (split_one != NULL)
        state->to =
            split_one(gc_slot_at(gc_decode(ref), GC_HEADER_BYTES), descriptor->mask, state->first, state->to);
    else
        state->to = follow_chain(visit, ref, descriptor->mask, state->to);
}

GC_INLINE gc_ref *drain_with(split_fn *split_one, const gc_descriptor *descriptors, gc_page_visit *visit,
                             gc_ref *found)
{
    drain_state state = {visit->first, visit->slot_bytes, visit->upcoming,
                         .to = {visit->objects + visit->count, found}};
    visit->count = visit->scanned = 0;
    for (const gc_ref *next = visit->objects; next < state.to.near; next++) {
        for (; next + NARROW_OBJECTS < state.to.near; next++)
            scan_listed(split_one, descriptors, visit, &state, *next);
        if (state.scanned < SCANS_TO_WIDEN)
            scan_listed(split_one, descriptors, visit, &state, *next);
        else
            scan_listed(NULL, descriptors, visit, &state, *next);
    }
    visit->scanned += state.scanned;
    return state.to.far;
}

GC_INLINE void prefetch_card(const gc_ref *words, const uint32_t *cards, size_t index, size_t count)
{
    const gc_ref *card = words + cards[gc_min(index + CARDS_AHEAD, count - 1)];
    __builtin_prefetch(card);
    __builtin_prefetch(card + GC_CARD_WORDS / 2);
}

GC_INLINE gc_ref *gather_one(const gc_ref *words, uint64_t mask, gc_ref *found)
{
    for (; mask != 0; mask &= mask - 1) {
        gc_ref ref = gc_acquire(&words[gc_lowest_bit(mask)]);
        *found = ref;
        found += ref != 0;
    }
    return found;
}

static gc_ref *gather(const gc_descriptor *descriptors, gc_ref *objects, size_t *count, gc_ref *found)
{
    return gather_with(gather_one, descriptors, objects, count, found);
}

GC_INLINE outputs split_one(const gc_ref *words, uint64_t mask, gc_ref first, outputs to)
{
    for (; mask != 0; mask &= mask - 1) {
        gc_ref ref = *to.near = *to.far = gc_acquire(&words[gc_lowest_bit(mask)]);
        bool is_near = ref - first < GC_PAGE_GRANULES;
        to.near += is_near;
        to.far += !is_near & (ref != 0);
    }
    return to;
}

static gc_ref *drain(const gc_descriptor *descriptors, gc_page_visit *visit, gc_ref *found)
{
    return drain_with(split_one, descriptors, visit, found);
}

__attribute__((no_sanitize("thread"))) static size_t sift(const gc_ref *words, const uint32_t *cards,
                                                          size_t count, gc_ref_range range, uint32_t *hits)
{
    size_t hit_count = 0;
    for (size_t i = 0; i < count; i++) {
        prefetch_card(words, cards, i, count);
        for (uint32_t word = cards[i]; word < cards[i] + GC_CARD_WORDS; word++) {
            hits[hit_count] = word;
            hit_count += gc_range_holds(range, words[word]);
        }
    }
    return hit_count;
}

const gc_kernels gc_portable_kernels = {gather, drain, sift};

#ifndef GC_X86_KERNELS

const gc_kernels *gc_choose_kernels(void)
{
    return &gc_portable_kernels;
}

void gc_stream_object(gc_object *to, uint64_t header, const gc_object *from, size_t bytes, const void *next)
{
    __builtin_prefetch(next);
    to->header = header;
    memcpy(to + 1, from + 1, bytes - GC_HEADER_BYTES);
}

void gc_end_streaming(void)
{
}

#else

#include <immintrin.h>

GC_CACHE_ALIGNED const uint64_t gc_chosen_offsets[16][4] = {
    {0},  {0},     {4},     {0, 4},     {8},     {0, 8},     {4, 8},     {0, 4, 8},
    {12}, {0, 12}, {4, 12}, {0, 4, 12}, {8, 12}, {0, 8, 12}, {4, 8, 12}, {0, 4, 8, 12}};

void gc_stream_object(gc_object *to, uint64_t header, const gc_object *from, size_t bytes, const void *next)
{
    long long *target = (long long *)to;
    const long long *source = (const long long *)from;
    size_t words = bytes / sizeof *target, word = 1;
    _mm_stream_si64(target, (long long)header);
    for (; word + 8 <= words; word += 8) {
        __builtin_prefetch((const long long *)next + word);
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++)
            _mm_stream_si64(target + word + i, source[word + i]);
    }
    for (; word < words; word++)
        _mm_stream_si64(target + word, source[word]);
}

void gc_end_streaming(void)
{
    _mm_sfence();
}

#define AVX2 __attribute__((target("avx2,bmi,bmi2")))

/* For each choice of lanes out of eight, their numbers, packed to the front. */
static uint8_t chosen_lanes[256][8];

AVX2 GC_INLINE __m256i lanes_of(unsigned choice)
{
    return _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)chosen_lanes[choice]));
}

AVX2 GC_INLINE unsigned choice_of(__m256i comparison)
{
    return (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(comparison));
}

/* Appends the chosen lanes to a list, and returns its new end. */
AVX2 GC_INLINE uint32_t *append(uint32_t *list, __m256i values, unsigned choice)
{
    _mm256_storeu_si256((__m256i *)list, _mm256_permutevar8x32_epi32(values, lanes_of(choice)));
    return list + gc_count_bits(choice);
}

/* A mutator may be changing these. A compiler is free to repeat a plain load, and the value that is listed
 * would then not be the one that was judged. */
AVX2 GC_INLINE __m256i read_once(const gc_ref *words)
{
    return *(const volatile __m256i_u *)words;
}

AVX2 GC_INLINE unsigned references_in(__m256i values, uint64_t mask)
{
    return (uint8_t)(mask & ~choice_of(_mm256_cmpeq_epi32(values, _mm256_setzero_si256())));
}

AVX2 GC_INLINE gc_ref *gather_one_avx2(const gc_ref *words, uint64_t mask, gc_ref *found)
{
    do {
        __m256i values = read_once(words);
        found = append(found, values, references_in(values, mask));
        words += 8;
    } while ((mask >>= 8) != 0);
    return found;
}

AVX2 static gc_ref *gather_avx2(const gc_descriptor *descriptors, gc_ref *objects, size_t *count,
                                gc_ref *found)
{
    return gather_with(gather_one_avx2, descriptors, objects, count, found);
}

AVX2 GC_INLINE outputs split_one_avx2(const gc_ref *words, uint64_t mask, gc_ref first, outputs to)
{
    do {
        __m256i values = read_once(words);
        __m256i pages = _mm256_and_si256(values, _mm256_set1_epi32(-(int)GC_PAGE_GRANULES));
        unsigned all = references_in(values, mask);
        unsigned near = all & choice_of(_mm256_cmpeq_epi32(pages, _mm256_set1_epi32((int)first)));
        to = (outputs){append(to.near, values, near), append(to.far, values, all ^ near)};
        words += 8;
    } while ((mask >>= 8) != 0);
    return to;
}

AVX2 static gc_ref *drain_avx2(const gc_descriptor *descriptors, gc_page_visit *visit, gc_ref *found)
{
    return drain_with(split_one_avx2, descriptors, visit, found);
}

AVX2 static size_t sift_avx2(const gc_ref *words, const uint32_t *cards, size_t count, gc_ref_range range,
                             uint32_t *hits)
{
    /* AVX2 compares signed numbers only, so both sides are moved by half the range of a word. */
    __m256i low = _mm256_set1_epi32((int)(range.low ^ 1u << 31));
    __m256i limit = _mm256_set1_epi32((int)(range.count ^ 1u << 31));
    uint32_t *hit = hits;
    for (size_t i = 0; i < count; i++) {
        prefetch_card(words, cards, i, count);
        uint32_t first = cards[i];
#pragma GCC unroll 4
        for (uint32_t word = 0; word < GC_CARD_WORDS; word += 8) {
            __m256i values = _mm256_load_si256((const __m256i *)(words + first + word));
            unsigned choice = choice_of(_mm256_cmpgt_epi32(limit, _mm256_sub_epi32(values, low)));
            __m256i indices = _mm256_add_epi32(lanes_of(choice), _mm256_set1_epi32((int)(first + word)));
            _mm256_storeu_si256((__m256i *)hit, indices);
            hit += gc_count_bits(choice);
        }
    }
    return (size_t)(hit - hits);
}

static void list_lanes(void)
{
    for (unsigned choice = 0; choice < 256; choice++)
        for (unsigned rest = choice, i = 0; rest != 0; rest &= rest - 1)
            chosen_lanes[choice][i++] = gc_lowest_bit(rest);
}

const gc_kernels *gc_choose_kernels(void)
{
    static const gc_kernels avx2_kernels = {gather_avx2, drain_avx2, sift_avx2};
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2"))
        return &gc_portable_kernels;
    pthread_once(&once, list_lanes);
    return &avx2_kernels;
}

#endif
