/* Light on a depth image: two lamps, shadow in the hollows, and a line on each crease and contour. */
#pragma once

#include <stdint.h>

#include "core/base/simd.h"

typedef struct {
    const float *depth; /* a square image, nearer where greater, and 0 in the background */
    uint32_t size;      /* a multiple of MOST_LANES, and 128 or more */
    float pixels_deep;  /* the length of one unit of depth, in pixels */
} Relief;

/* The share of the image's side that must be background along each of its borders. */
#define RELIEF_MARGIN 0.05f

/* Writes a tone from 0 to 1 for each pixel of the shape, in an image that starts as zeros. */
SIMD_DECLARE(void, shade, const Relief *relief, float *tones);
