/* An image, blurred and halved again and again, laid out for bilinear sampling. */
#pragma once

#include "core/base/arena.h"
#include "core/base/simd.h"

enum {
    IMAGE_SIZE = 128,
    PYRAMID_LEVELS = 5,
    PYRAMID_BORDER = 2,   /* pixels of background on every side */
    PYRAMID_WHITE = 64000 /* what 1 becomes */
};

/* Each entry holds a pixel in its low half, and the one in the next row in its high half. So one load of 8
 * bytes fetches the four neighbours of a place. */
typedef struct {
    uint32_t *pairs;
    int side; /* with the borders */
} PyramidLevel;

typedef struct {
    PyramidLevel levels[PYRAMID_LEVELS];
} Pyramid;

static inline Pyramid pyramid_new(Arena *arena) {
    Pyramid pyramid;
    for (int l = 0; l < PYRAMID_LEVELS; l++) {
        int side = (IMAGE_SIZE >> l) + 2 * PYRAMID_BORDER;
        pyramid.levels[l] = (PyramidLevel){NEW(arena, uint32_t, side * side), side};
    }
    return pyramid;
}

/* `image` has values from 0 to 1, and is spoilt. */
SIMD_DECLARE(void, pyramid_fill, Pyramid *pyramid, float *image);
