#include "gc/trace/kernels.h"

#include "gc/core/bitmap.h"

#define CARDS_AHEAD 8

GC_INLINE gc_ref *gather_with(gc_ref *(*gather_one)(const gc_ref *words, uint64_t mask, gc_ref *found),
                              const gc_outline *outlines, gc_ref *objects, size_t *count, gc_ref *found)
{
    size_t others = 0;
    for (size_t i = 0, end = *count; i < end; i++) {
        const gc_object *object = gc_decode(objects[i]);
        const gc_outline *outline = &outlines[gc_object_layout_id(object)];
        if (GC_LIKELY(outline->kind == GC_KIND_MASKED))
            found = gather_one(gc_slot_at(object, GC_HEADER_BYTES), outline->mask, found);
        else
            objects[others++] = objects[i];
    }
    *count = others;
    return found;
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

static gc_ref *gather(const gc_outline *outlines, gc_ref *objects, size_t *count, gc_ref *found)
{
    return gather_with(gather_one, outlines, objects, count, found);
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

const gc_kernels gc_portable_kernels = {gather, sift};

#if defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define PORTABLE_ONLY
#endif
#endif

/* ThreadSanitizer cannot be told that on x86 a vector load is an acquiring load of each word. */
#if !defined(__x86_64__) || defined(__SANITIZE_THREAD__) || defined(PORTABLE_ONLY)

const gc_kernels *gc_choose_kernels(void)
{
    return &gc_portable_kernels;
}

#else

#include <immintrin.h>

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

AVX2 GC_INLINE gc_ref *gather_one_avx2(const gc_ref *words, uint64_t mask, gc_ref *found)
{
    do {
        __m256i values = _mm256_loadu_si256((const __m256i *)words);
        unsigned choice = (uint8_t)(mask & ~choice_of(_mm256_cmpeq_epi32(values, _mm256_setzero_si256())));
        _mm256_storeu_si256((__m256i *)found, _mm256_permutevar8x32_epi32(values, lanes_of(choice)));
        found += gc_count_bits(choice);
        words += 8;
        mask >>= 8;
    } while (mask != 0);
    return found;
}

AVX2 static gc_ref *gather_avx2(const gc_outline *outlines, gc_ref *objects, size_t *count, gc_ref *found)
{
    return gather_with(gather_one_avx2, outlines, objects, count, found);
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
    static const gc_kernels avx2_kernels = {gather_avx2, sift_avx2};
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2"))
        return &gc_portable_kernels;
    pthread_once(&once, list_lanes);
    return &avx2_kernels;
}

#endif
