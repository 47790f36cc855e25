/* The surface of a union of balls, by surface nets (Gibson 1998). */
#pragma once

#include "core/mesh/mesh.h"

typedef struct {
    Vec3 centre;
    float radius;
} Ball;

/* Closed and wound outward, on a grid with `cells` cells along the longest side. A ball too small for the
 * grid is enlarged. */
Mesh skin_of_balls(const Ball *balls, uint32_t count, uint32_t cells, Arena *arena);
