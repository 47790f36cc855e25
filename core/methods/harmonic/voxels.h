/* A mesh as a solid of voxels (Fehr 2009, section 4, "Preprocessing" and "Sampling Points"). */
#pragma once

#include "core/mesh/mesh.h"

enum { VOXELS_ACROSS = 64 };

/* One bit a voxel, with x along the bits. Voxel (x, y, z) is the unit cube about that point. */
typedef struct {
    uint64_t rows[VOXELS_ACROSS + 2][VOXELS_ACROSS + 2]; /* at [z + 1][y + 1], within an empty border */
    int sides[3];                                        /* of the box that the shape fills */
} Voxels;

/* The mesh along its principal axes, with its longest side across the grid. The solid is all that the surface
 * touches, and all that it hides from the six directions of the axes. So a crack lets no flood in, and thin
 * and open shapes keep their surface. */
Voxels *voxels_of(const Mesh *mesh, Arena *arena);

/* The centres of `count` voxels, spread evenly over those that border on the outside. Where there are fewer,
 * some repeat. */
Vec3 *voxels_surface_points(const Voxels *voxels, uint32_t count, Arena *arena);
