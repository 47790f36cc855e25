/* Cuts large and long faces into small ones, without moving the surface or opening a crack.
 *
 * Each edge is cut into equal steps. A face then becomes a ladder: rungs join its longest side to the other
 * two, and are cut into steps in turn. So a needle costs points in proportion to its length, where bisecting
 * longest edges costs its length to the power 1.58. */
#pragma once

#include "core/mesh/edges.h"

/* Steps are at most `step` long, or as much longer as it takes to add no more than about `budget` points. The
 * points of `mesh` keep their numbers. Where nothing is cut, the result is `mesh` itself. */
Mesh mesh_refined(const Mesh *mesh, const Edges *edges, float step, uint32_t budget, Arena *arena);
