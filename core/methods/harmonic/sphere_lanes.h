/* For kernel files: one function on the sphere in each lane. */
#pragma once

#include "core/base/lanes.h"
#include "core/methods/harmonic/sphere.h"

/* Lanes past the end repeat the last. */
static inline uint32_t lane_item(uint32_t first, int lane, uint32_t count) {
    return first + lane < count ? first + lane : count - 1;
}

static inline void load_lane(Floats *block, int lane, const float *sphere, int top_band) {
    for (int i = 0; i < harmonic_count(top_band); i++)
        ((float *)block)[i * LANES + lane] = sphere[i];
}

static inline void load_spheres(Spheres spheres, uint32_t first, Floats *block) {
    EACH_LANE (lane)
        load_lane(block, lane, sphere_at(spheres, lane_item(first, lane, spheres.count)), spheres.top_band);
}

static inline void store_spheres(Spheres spheres, uint32_t first, const Floats *block) {
    for (uint32_t lane = 0; lane < LANES && first + lane < spheres.count; lane++)
        for (int i = 0; i < harmonic_count(spheres.top_band); i++)
            sphere_at(spheres, first + lane)[i] = ((const float *)block)[i * LANES + lane];
}

static inline void load_vectors(const Vec3 *vectors, uint32_t first, uint32_t count, Floats xyz[3]) {
    for (int k = 0; k < 3; k++)
        EACH_LANE (lane)
            ((float *)xyz)[k * LANES + lane] = vectors[lane_item(first, lane, count)].at[k];
}

/* Turns about z, by the angle with this cosine and sine. */
static inline void spin(Floats *block, int top_band, Floats cosine, Floats sine) {
    Floats c = cosine, s = sine; /* of m times the angle */
    for (int m = 1; m <= top_band; m++) {
        for (int l = m; l <= top_band; l++) {
            Floats even = block[harmonic_index(l, m)], odd = block[harmonic_index(l, -m)];
            block[harmonic_index(l, m)] = even * c - odd * s;
            block[harmonic_index(l, -m)] = even * s + odd * c;
        }
        Floats next = c * cosine - s * sine;
        s = s * cosine + c * sine;
        c = next;
    }
}
