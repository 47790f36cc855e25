#include "core/match/parts/vote.h"

#include "core/base/lanes.h"

enum { AT_ONCE = 16 };

/* A bit for each of AT_ONCE codes that is near. */
static uint32_t near_ones(const uint64_t *codes, uint64_t code, int bound) {
    uint32_t near = 0;
#if LANES == 16
    for (int i = 0; i < AT_ONCE; i += 8) {
        __m512i distances = _mm512_popcnt_epi64(_mm512_loadu_si512(&codes[i]) ^ (int64_t)code);
        near |= _mm512_cmplt_epi64_mask(distances, _mm512_set1_epi64(bound)) << i;
    }
#elif LANES == 8
    /* Counts by a table of nibbles (Muła, Kurz and Lemire 2018). */
    const __m256i table =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    const __m256i nibble = _mm256_set1_epi8(0x0f);
    for (int i = 0; i < AT_ONCE; i += 4) {
        __m256i bits = _mm256_loadu_si256((const __m256i *)&codes[i]) ^ (int64_t)code;
        __m256i counts = _mm256_add_epi8(_mm256_shuffle_epi8(table, bits & nibble),
                                         _mm256_shuffle_epi8(table, _mm256_srli_epi16(bits, 4) & nibble));
        near |= _mm256_movemask_pd((__m256d)(_mm256_sad_epu8(counts, _mm256_setzero_si256()) < bound)) << i;
    }
#else
    for (int i = 0; i < AT_ONCE; i++)
        near |= (__builtin_popcountll(codes[i] ^ code) < bound) << i;
#endif
    return near;
}

uint32_t SIMD(find_near_codes)(const uint64_t *codes, uint32_t from, uint32_t end, uint64_t code, int bound,
                               NearCodes *out) {
    uint32_t count = 0;
    for (; from + AT_ONCE <= end && count + AT_ONCE <= MOST_NEAR_CODES; from += AT_ONCE)
        for (uint32_t near = near_ones(&codes[from], code, bound); near; near &= near - 1)
            out->places[count++] = from + __builtin_ctz(near);
    for (; from < end && count < MOST_NEAR_CODES && from + AT_ONCE > end; from++) {
        out->places[count] = from;
        count += __builtin_popcountll(codes[from] ^ code) < bound;
    }
    for (uint32_t i = 0; i < count; i++)
        out->distances[i] = __builtin_popcountll(codes[out->places[i]] ^ code);
    out->count = count;
    return from;
}
