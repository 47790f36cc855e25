/* Spin images (Johnson and Hebert 1999): how the surface within a ball lies about the normal at its centre.
 *
 * Departures from the paper:
 *  1. Radii come from a fixed ladder in the file's units, since a fragment and its source share no size.
 *  2. There are two layers, for surface that is parallel to the centre's and surface that is not, in place of
 * a support angle.
 *  3. The normal points away from the ball's centroid, so that the winding does not matter.
 *  4. Bins hold square roots, so that Euclidean distance is Hellinger's. */
#pragma once

#include "core/match/parts/cloud.h"
#include "core/words/matrix.h"

enum {
    SPIN_RINGS = 5,
    SPIN_LEVELS = 7,
    SPIN_BINS = 2 * SPIN_RINGS * SPIN_LEVELS,
    SPIN_CLOUD = 40000, /* points of a cloud that serves the smallest radius in use */
    STEPS_AN_OCTAVE = 4,
};

/* The radius of a step of the ladder, at unit area. */
static inline float step_radius(int step, Scaling scaling) {
    return exp2((double)step / STEPS_AN_OCTAVE) / scaling.size;
}

/* The lowest step whose radius is at least `radius`. */
static inline int step_reaching(float radius, Scaling scaling) {
    return (int)ceil(STEPS_AN_OCTAVE * log2((double)radius * scaling.size));
}

/* Fills a row of `images` for each key, and makes the key's normal the axis of its image. */
void spin_images(const Cloud *cloud, float radius, Oriented *keys, Matrix images, Arena *arena);

/* The surface as the kernel reads it: whole blocks of points, and the ball about each block. */
typedef struct {
    Blocks points;
    Blocks middles;
    const float *radii;
    uint32_t *near; /* scratch: one for each block of points */
} SpinSupport;

SIMD_DECLARE(void, spin_image, const SpinSupport *support, float radius, Oriented *key, float *image);
