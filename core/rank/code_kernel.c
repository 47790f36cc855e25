#include "core/rank/code_kernel.h"

#include <string.h>

#include "core/base/lanes.h"

enum {
    VECTOR_BYTES = 4 * LANES,
    VECTORS = BLOCK_CODES / VECTOR_BYTES,
    CACHE_LINE = 64,
    CODES_AHEAD = 12, /* how early a code is asked of memory */
};

typedef uint8_t Octets __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));
typedef uint16_t Shorts __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));
typedef uint16_t HalfShorts __attribute__((vector_size(VECTOR_BYTES / 2), aligned(1), may_alias));

static inline Octets look_up(const uint8_t table[16], Octets nibbles) {
#if LANES == 16
    return (Octets)_mm512_shuffle_epi8(_mm512_broadcast_i32x4(_mm_loadu_si128((const void *)table)),
                                       (__m512i)nibbles);
#elif LANES == 8
    return (Octets)_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)table)),
                                       (__m256i)nibbles);
#elif defined(__ARM_NEON) && !defined(__clang__)
    return __builtin_shuffle(*(const Octets *)table, nibbles);
#else
    for (int i = 0; i < VECTOR_BYTES; i++)
        nibbles[i] = table[nibbles[i]];
    return nibbles;
#endif
}

uint64_t SIMD(score_signs)(const SignTables *tables, const SignBlock *block, int32_t bar, uint16_t *scores) {
    Shorts low[VECTORS] = {0}, high[VECTORS] = {0};
    for (int row = 0; row < SIGN_BYTES; row += 2) { /* four table entries still fit a byte */
        __builtin_prefetch((const char *)block->rows[row] + 2 * sizeof *block);
        __builtin_prefetch((const char *)block->rows[row + 1] + 2 * sizeof *block);
        for (int v = 0; v < VECTORS; v++) {
            Octets sum = {0};
            for (int r = row; r < row + 2; r++) {
                Octets signs = ((const Octets *)block->rows[r])[v];
                sum += look_up(tables->of[2 * r], signs & 15) +
                       look_up(tables->of[2 * r + 1], (Octets)((Shorts)signs >> 4) & 15);
            }
            low[v] += (Shorts)sum & 255;
            high[v] += (Shorts)sum >> 8;
        }
    }
    memcpy(scores, low, sizeof low);
    memcpy(scores + BLOCK_CODES / 2, high, sizeof high);

    uint64_t above = 0;
    for (int i = 0; i < BLOCK_CODES; i += LANES)
        above |= (uint64_t)lanes_bits(__builtin_convertvector(*(const HalfShorts *)(scores + i), Ints) > bar)
                 << i;
    return above;
}

/* The products of unsigned bytes with signed ones, summed in pairs. */
static inline Shorts pair_products(Octets plain, Octets with_sign) {
#if LANES == 16
    return (Shorts)_mm512_maddubs_epi16((__m512i)plain, (__m512i)with_sign);
#elif LANES == 8
    return (Shorts)_mm256_maddubs_epi16((__m256i)plain, (__m256i)with_sign);
#else
    typedef int16_t Signed __attribute__((vector_size(VECTOR_BYTES)));
    Shorts a = (Shorts)plain, b = (Shorts)with_sign;
    return (a & 255) * (Shorts)((Signed)(b << 8) >> 8) + (a >> 8) * (Shorts)((Signed)b >> 8);
#endif
}

/* Of lanes that hold signed numbers. */
static inline float sum_shorts(Shorts value) {
    typedef uint32_t Pairs __attribute__((vector_size(VECTOR_BYTES)));
    return lanes_sum(lanes_to_floats(((Ints)((Pairs)value << 16) >> 16) + ((Ints)value >> 16)));
}

/* Σ n × weight over the nibbles n of a code, and its squared length. */
static inline float weigh(const Code *code, const int8_t *weights, float *square) {
    Shorts product = {0}, bend = {0};
    for (int i = 0; i < CODE_BYTES; i += VECTOR_BYTES) {
        Octets both = *(const Octets *)(code->bytes + i), low = both & 15,
               high = (Octets)((Shorts)both >> 4) & 15;
        product += pair_products(low, *(const Octets *)(weights + i)) +
                   pair_products(high, *(const Octets *)(weights + CODE_BYTES + i));
        bend += pair_products(low, low - 15) + pair_products(high, high - 15);
    }
    *square = 4 * sum_shorts(bend) + 15 * 15 * CODE_VALUES; /* (2n − 15)² = 4n (n − 15) + 15² */
    return sum_shorts(product);
}

void SIMD(score_codes)(const Code *query, const Code *codes, Hit *hits, uint32_t count) {
    int8_t values[CODE_VALUES];
    int total = 0;
    for (int i = 0; i < CODE_BYTES; i++) {
        values[i] = code_value(query->bytes[i] & 15);
        values[CODE_BYTES + i] = code_value(query->bytes[i] >> 4);
        total += values[i] + values[CODE_BYTES + i];
    }
    float query_square, square;
    weigh(query, values, &query_square);

    for (uint32_t h = 0; h < count; h++) {
        for (int at = 0; h + CODES_AHEAD < count && at <= CODE_BYTES; at += CACHE_LINE)
            __builtin_prefetch(codes[hits[h + CODES_AHEAD].index].bytes + at);
        float product = 2 * weigh(&codes[hits[h].index], values, &square) - 15 * total;
        hits[h].value = product / sqrt((double)square * query_square);
    }
}
