/* The last resort of simplifying: all the points of each cell of a grid become one (Rossignac and Borrel
 * 1993). It brings any soup or tangle down, at the cost of whatever is thinner than a cell. */
#pragma once

#include "core/mesh/mesh.h"

typedef struct {
    uint32_t limit;
    uint32_t aim;                                    /* the faces that the first, finest grid should give */
    bool (*will_do)(const Mesh *mesh, Arena *arena); /* NULL: one that is within the limit */
} Coarsening;

/* On coarser and coarser grids, until the result will do. Dust, of which that leaves nothing, is thinned. */
Mesh mesh_coarsened(const Mesh *mesh, Coarsening goal, Arena *arena);

/* The faces that `limit` samples by area fall on. */
Mesh mesh_thinned(const Mesh *mesh, uint32_t limit, Arena *arena);
