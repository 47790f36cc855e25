/* Evenly spread points on a surface, by Lloyd relaxation (Lavoué 2012, section 4.1). */
#pragma once

#include "core/mesh/laplacian.h"

typedef struct {
    uint32_t seed_count;
    uint32_t *seeds; /* the point nearest to each cell's centroid; they repeat where points are few */
    uint32_t border_count;
    Edge *borders; /* each pair of cells that an edge of the surface joins, once */
} Voronoi;

/* Of `surface`, only the masses and the edges count. */
Voronoi lloyd_sample(const Vec3 *points, const Laplacian *surface, uint32_t seed_count, Arena *arena);
