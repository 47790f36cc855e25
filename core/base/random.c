#include "core/base/random.h"

#include <math.h>

float random_normal(Random *random) {
    float radius = sqrtf(-2 * logf(1 - random_unit(random)));
    return radius * cosf(2 * (float)M_PI * random_unit(random));
}

Vec3 random_direction(Random *random) {
    float x = random_normal(random), y = random_normal(random), z = random_normal(random);
    return vec3_unit(vec3(x, y, z));
}

Mat3 random_rotation(Random *random) {
    Vec3 x = random_direction(random), y = vec3_unit(vec3_cross(x, random_direction(random)));
    return (Mat3){{x, y, vec3_cross(x, y)}};
}

void random_permutation(Random *random, uint32_t *order, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t j = random_below(random, i + 1);
        order[i] = j == i ? i : order[j];
        order[j] = i;
    }
}
