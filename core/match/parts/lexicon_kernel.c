#include "core/match/parts/lexicon.h"

#include "core/base/lanes.h"

enum { VECTORS = LEXICON_FAN / LANES, BLOCK_SIZE = (KEY_DIMENSIONS + 1) * MOST_LANES };

void SIMD(keep_near_words)(const WordIndex *index, uint32_t first, const float *vector, NearWords *near) {
    enum { AT_ONCE = 8 };
    for (int group = 0; group < VECTORS; group += AT_ONCE) {
        const float *blocks = index->blocks + group * LANES / MOST_LANES * BLOCK_SIZE;
        Floats products[AT_ONCE] = {0};
        for (int c = 0; c <= KEY_DIMENSIONS; c++)
            for (int v = 0; v < AT_ONCE; v++)
                products[v] += (c < KEY_DIMENSIONS ? vector[c] : 1) *
                               lanes_load(&blocks[v * LANES / MOST_LANES * BLOCK_SIZE + c * MOST_LANES +
                                                  v * LANES % MOST_LANES]);

        for (int v = 0; v < AT_ONCE; v++)
            for (uint32_t bits = lanes_bits(products[v] > near->products[NEAR_WORDS - 1]); bits;
                 bits &= bits - 1) {
                int lane = __builtin_ctz(bits), place = NEAR_WORDS - 1;
                float product = products[v][lane];
                if (product <= near->products[place])
                    continue;
                for (; place > 0 && near->products[place - 1] < product; place--) {
                    near->products[place] = near->products[place - 1];
                    near->words[place] = near->words[place - 1];
                }
                near->products[place] = product;
                near->words[place] = first + (group + v) * LANES + lane;
            }
    }
}

uint64_t SIMD(plane_sides)(const float planes[KEY_DIMENSIONS][CODE_BITS], const float *vector) {
    Floats heights[CODE_BITS / LANES] = {0};
    for (int c = 0; c < KEY_DIMENSIONS; c++)
        for (int v = 0; v < CODE_BITS / LANES; v++)
            heights[v] += vector[c] * lanes_load(&planes[c][v * LANES]);
    uint64_t sides = 0;
    for (int v = 0; v < CODE_BITS / LANES; v++)
        sides |= (uint64_t)lanes_bits(heights[v] > 0) << v * LANES;
    return sides;
}

void SIMD(code_direction)(const Directions *directions, uint64_t code, float *out) {
    Floats sums[KEY_DIMENSIONS / LANES] = {0};
    for (int nibble = 0; nibble < CODE_BITS / 4; nibble++, code >>= 4)
        for (int v = 0; v < KEY_DIMENSIONS / LANES; v++)
            sums[v] += lanes_load(&directions->of[nibble][code % 16][v * LANES]);
    for (int v = 0; v < KEY_DIMENSIONS / LANES; v++)
        lanes_store(&out[v * LANES], sums[v]);
}
