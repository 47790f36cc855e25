#include "core/match/parts/vote.h"

#include "core/base/lanes.h"

uint32_t SIMD(next_near_code)(const uint64_t *codes, uint32_t from, uint32_t end, uint64_t code, int bound) {
#if LANES == 16
    for (; from + 8 <= end; from += 8) {
        __m512i distances = _mm512_popcnt_epi64(_mm512_loadu_si512(&codes[from]) ^ (int64_t)code);
        if (_mm512_cmplt_epi64_mask(distances, _mm512_set1_epi64(bound)))
            break;
    }
#elif LANES == 8
    /* Counts by a table of nibbles (Muła, Kurz and Lemire 2018). */
    const __m256i table =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    const __m256i nibble = _mm256_set1_epi8(0x0f);
    for (; from + 4 <= end; from += 4) {
        __m256i bits = _mm256_loadu_si256((const __m256i *)&codes[from]) ^ (int64_t)code;
        __m256i counts = _mm256_add_epi8(_mm256_shuffle_epi8(table, bits & nibble),
                                         _mm256_shuffle_epi8(table, _mm256_srli_epi16(bits, 4) & nibble));
        if (_mm256_movemask_epi8(_mm256_sad_epu8(counts, _mm256_setzero_si256()) < bound))
            break;
    }
#endif
    while (from < end && __builtin_popcountll(codes[from] ^ code) >= bound)
        from++;
    return from;
}
