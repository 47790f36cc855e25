/* Histograms of the gradients in square windows of an image: SIFT (Lowe 2004), at given places and sizes.
 *
 * Departures from the paper, each of which retrieves shapes better:
 *  1. The image is blurred two octaves less than the spacing of the samples calls for.
 *  2. A gradient counts by the square root of its size, so that the outline does not drown the relief.
 *  3. A window is mirrored so that its heavier side comes first: a shape and its reflection are alike.
 *  4. The histogram is scaled to a sum of 1, and its square roots are taken
 *     (Arandjelović and Zisserman 2012). */
#pragma once

#include "core/methods/views/pyramid.h"

enum {
    WINDOW_CELLS = 4, /* along a side */
    WINDOW_DIRECTIONS = 8,
    WINDOW_VALUES = WINDOW_CELLS * WINDOW_CELLS * WINDOW_DIRECTIONS,
};

/* MOST_LANES windows of one size. In pixels, from the corner of the image. */
typedef struct {
    const float *x, *y; /* the centres */
    float half_width;
} Windows;

/* Writes MOST_LANES rows of WINDOW_VALUES. */
SIMD_DECLARE(void, describe_windows, const Pyramid *pyramid, const Windows *windows, float *rows);
