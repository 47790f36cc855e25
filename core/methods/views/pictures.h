/* What can be shown of a shape from one direction. Pictures run from 0 to 1, and are 0 outside the outline.
 */
#pragma once

#include "core/mesh/render.h"

typedef enum {
    PICTURE_DEPTH,     /* how near the surface is */
    PICTURE_THICKNESS, /* from the nearest surface to the farthest */
    PICTURE_RADIUS,    /* how far the surface is from the centre */
} PictureKind;

/* Front and back, or one picture for both. */
static inline int picture_sides(PictureKind kind) {
    return kind == PICTURE_THICKNESS ? 1 : 2;
}

SIMD_DECLARE(void, picture_of, PictureKind kind, const DepthImages *depths, int side, float *picture);
