/* Three sides of a mesh that no rotation changes: those of the box about it whose sides have the least sum.
 *
 * For a block, a disc, a nut or a bracket these are the sizes on its drawing. A box along the principal axes
 * would spin freely about a symmetric part, and the box of least volume has two answers for every wedge. */
#pragma once

#include "core/base/simd.h"
#include "core/mesh/moments.h"

/* Longest first. */
Vec3 mesh_extent(const Mesh *mesh, const Moments *moments, Arena *arena);

/* The sides of the box along the rows of `axes`, about points given as three arrays of `count` coordinates
 * each, one after the other. The count is a multiple of MOST_LANES. */
SIMD_DECLARE(Vec3, box_sides, const float *coordinates, uint32_t count, const Mat3 *axes);
