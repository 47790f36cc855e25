#include "core/words/cosines.h"

#include "core/base/lanes.h"

float SIMD(cosine_of_bytes)(const int8_t *a, const int8_t *b, uint32_t count) {
    int32_t ab = 0, aa = 0, bb = 0;
    for (uint32_t i = 0; i < count; i++) {
        ab += a[i] * b[i];
        aa += a[i] * a[i];
        bb += b[i] * b[i];
    }
    return ab ? ab / sqrt((double)aa * bb) : 0;
}

typedef uint64_t Longs __attribute__((vector_size(4 * LANES), aligned(1), may_alias));

/* The bits that are set in each lane. */
static inline Longs count_bits(Longs x) {
#if LANES == 16
    return (Longs)_mm512_popcnt_epi64((__m512i)x);
#elif LANES == 8
    const __m256i OF_NIBBLE =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    __m256i low = _mm256_shuffle_epi8(OF_NIBBLE, (__m256i)(x & 0x0f0f0f0f0f0f0f0f));
    __m256i high = _mm256_shuffle_epi8(OF_NIBBLE, (__m256i)(x >> 4 & 0x0f0f0f0f0f0f0f0f));
    return (Longs)_mm256_sad_epu8(_mm256_add_epi8(low, high), _mm256_setzero_si256());
#else
    x -= x >> 1 & 0x5555555555555555;
    x = (x & 0x3333333333333333) + (x >> 2 & 0x3333333333333333);
    x = (x + (x >> 4)) & 0x0f0f0f0f0f0f0f0f;
    for (int shift = 8; shift < 64; shift *= 2)
        x += x >> shift;
    return x & 127;
#endif
}

uint32_t SIMD(differing_bits)(const uint8_t *a, const uint8_t *b, uint32_t size) {
    Longs counts = {0};
#pragma GCC unroll 4
    for (uint32_t i = 0; i < size; i += sizeof counts)
        counts += count_bits(*(const Longs *)(a + i) ^ *(const Longs *)(b + i));
    return lanes_sum(lanes_to_floats((Ints)counts));
}
