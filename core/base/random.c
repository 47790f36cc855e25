#include "core/base/random.h"

#include <math.h>

float random_normal(Random *random) {
    float radius = sqrtf(-2 * logf(1 - random_unit(random)));
    return radius * cosf(2 * (float)M_PI * random_unit(random));
}

void random_permutation(Random *random, uint32_t *order, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t j = random_below(random, i + 1);
        order[i] = j == i ? i : order[j];
        order[j] = i;
    }
}
