/* A solid as a smooth function of place, laid out for trilinear reading. */
#pragma once

#include "core/methods/harmonic/voxels.h"

enum { VOLUME_MARGIN = 3, VOLUME_FULL = 255 };

/* Voxel (0, 0, 0) is at VOLUME_MARGIN along each axis, and the two outermost layers are empty. */
typedef struct {
    /* For each place, with x running fastest: the values at (x, y), (x + 1, y), (x, y + 1) and
     * (x + 1, y + 1), from the low byte up. So two loads bring the eight corners of a cell. */
    int32_t *squares;
    int sides[3];
} Volume;

/* Blurred by [1 2 1] / 4 along each axis, which has a σ of 0.7. */
Volume volume_of(const Voxels *voxels, Arena *arena);
