/* A convex hull of few corners, by Quickhull (Barber, Dobkin and Huhdanpaa 1996).
 *
 * Departures from the paper:
 * 1. It always adds the farthest point of all, and stops at HULL_MOST_CORNERS, so its time is bounded and
 *    what it leaves out is shallow.
 * 2. It works on whole numbers, in the frame where the mesh spreads equally every way. So its tests are
 *    exact, and a thin plate is served as well as a ball.
 * 3. It starts from a speck at the centroid, so a flat mesh is no special case. */
#pragma once

#include "core/mesh/moments.h"

enum { HULL_MOST_CORNERS = 256 };

/* Its points are points of the mesh. A flat mesh's hull may have no faces. */
Mesh mesh_hull(const Mesh *mesh, const Moments *moments, Arena *arena);
