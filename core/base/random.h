/* Seeded random numbers (SplitMix64; Steele, Lea and Flood 2014), the same on every machine. */
#pragma once

#include <stdint.h>

#include "core/base/vec3.h"

/* Any state is a good seed: `Random random = {7}`. */
typedef struct {
    uint64_t state;
} Random;

static inline uint64_t random_bits(Random *random) {
    uint64_t z = random->state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

/* In [0, limit). */
static inline uint32_t random_below(Random *random, uint32_t limit) {
    return (random_bits(random) >> 32) * limit >> 32;
}

/* In [0, 1). */
static inline float random_unit(Random *random) {
    return (float)(random_bits(random) >> 40) * 0x1p-24f;
}

static inline float random_between(Random *random, float low, float high) {
    return low + (high - low) * random_unit(random);
}

/* Of mean 0 and variance 1. */
float random_normal(Random *random);

/* Even over the sphere, and over all rotations. */
Vec3 random_direction(Random *random);
Mat3 random_rotation(Random *random);

/* Fills `order` with 0 … count − 1, shuffled. */
void random_permutation(Random *random, uint32_t *order, uint32_t count);
