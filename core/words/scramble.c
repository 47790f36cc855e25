#include "core/words/scramble.h"

#include <math.h>

#include "core/base/random.h"

enum { STRIDE = 1237 }; /* a prime, so that its multiples reach every place */

/* Walsh–Hadamard transforms of each `block` values, unscaled. */
static void transform(float *values, uint32_t count, uint32_t block) {
    for (uint32_t half = 1; half < block; half *= 2)
        for (float *low = values; low < values + count; low += 2 * half)
            for (uint32_t i = 0; i < half; i++) {
                float a = low[i], b = low[half + i];
                low[i] = a + b;
                low[half + i] = a - b;
            }
}

static void mix(const float *from, float *to, uint32_t count, Random *random) {
    uint32_t block = count & -count, place = 0;
    float scale = 1 / sqrtf(block), signs[2] = {scale, -scale};
    for (uint32_t i = 0; i < count; i++) {
        to[i] = from[place] * signs[random_bits(random) & 1];
        for (place += STRIDE; place >= count;)
            place -= count;
    }
    transform(to, count, block);
}

void scramble(float *values, float *spare, uint32_t count) {
    Random random = {1};
    mix(values, spare, count, &random);
    mix(spare, values, count, &random);
}
