/* Evenly spread points on a surface, by Lloyd relaxation (Lavoué 2012, section 4.1). */
#pragma once

#include "core/base/simd.h"
#include "core/mesh/remesh.h"

typedef struct {
    uint32_t seed_count;
    uint32_t *seeds; /* the point nearest to each cell's centroid */
    float *areas;    /* of each cell */
    uint32_t border_count;
    Edge *borders; /* each pair of cells that an edge of the surface joins, once */
} Voronoi;

/* With no more seeds than the surface has points. */
Voronoi lloyd_sample(const Remeshed *surface, uint32_t seed_count, Arena *arena);

/* For each of `from`, the number of the nearest of `among`. */
void nearest_points(const Vec3 *from, uint32_t from_count, const Vec3 *among, uint32_t among_count,
                    uint32_t *nearest, Arena *arena);

/* Where the relaxation starts: the first point, then always the one farthest from those before it. Crumbs, of
 * less than `full_mass`, count as nearer than they are. */
SIMD_DECLARE(Vec3 *, farthest_points, const Remeshed *surface, float full_mass, uint32_t count, Arena *arena);
