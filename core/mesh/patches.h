/* The quick first step of simplifying a large mesh: the points of each small patch become one, placed where
 * the patch's planes meet (Lindstrom 2000).
 *
 * Departures from the paper:
 * 1. A patch is what edges connect inside a cell of the grid, and not the whole cell. So the two sides of a
 *    thin wall stay apart, and so do pieces that nearly touch.
 * 2. The flattest patches go first, and the rest stay as they are: small details, small pieces and the rims
 *    of holes are left to the edge collapse.
 * 3. Every face counts alike, whatever its area, or a large one would outvote a detail at its corner.
 * 4. The cells are those of a body-centred lattice, which meet in threes. Cubes meet in fours, and the quads
 *    that this gives are often cut along the diagonal that folds them over. */
#pragma once

#include "core/mesh/mesh.h"

/* A clean mesh of about `limit` faces where the surface is smooth, and of more where it is not. A closed one
 * stays closed. One that is near the limit already comes back itself. */
Mesh mesh_patches_merged(const Mesh *mesh, uint32_t limit, Arena *arena);
