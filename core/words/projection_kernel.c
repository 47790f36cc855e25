#include "core/words/projection.h"

#include "core/base/lanes.h"

typedef uint32_t Words __attribute__((vector_size(4 * LANES), aligned(4), may_alias));

static inline Floats nibbles(const Stretch *stretch, int first, int k) {
    return lanes_to_floats((Ints)(*(const Words *)(stretch->words + first) << 4 * k) >> 28);
}

float SIMD(stretches_dot)(const Stretch *stretches, uint32_t count, const float *vector) {
    Floats total = {0};
    for (uint32_t s = 0; s < count; s++, vector += STRETCH_VALUES)
        for (int first = 0; first < MOST_LANES; first += LANES) {
            Floats sum = {0};
            for (int k = 0; k < NIBBLES_A_WORD; k++)
                sum += nibbles(&stretches[s], first, k) * lanes_load(vector + k * MOST_LANES + first);
            total += sum * stretches[s].step;
        }
    return lanes_sum(total);
}

void SIMD(stretches_add)(const Stretch *stretches, uint32_t count, float factor, float *vector) {
    for (uint32_t s = 0; s < count; s++, vector += STRETCH_VALUES) {
        Stretch stretch = stretches[s];
        for (int first = 0; first < MOST_LANES; first += LANES)
            for (int k = 0; k < NIBBLES_A_WORD; k++)
                *(Floats *)(vector + k * MOST_LANES + first) +=
                    nibbles(&stretch, first, k) * (stretch.step * factor);
    }
}
