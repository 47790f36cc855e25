/* Even triangles of a given size, whatever the tessellation was.
 *
 * Long faces are cut up, and the points are then merged into cells around Poisson-disc seeds. Cells grow
 * along the surface, so neighbouring fingers and the two sides of a wall stay apart, and pieces stay the
 * pieces that they were. */
#pragma once

#include "core/mesh/edges.h"

typedef struct {
    /* A point at the centroid of each cell, and a face wherever three cells meet. It is no clean mesh: a wire
     * thinner than a cell becomes edges without faces, and a crumb becomes a lone point. */
    Mesh mesh;
    Edges edges;   /* between all cells that touch */
    float *masses; /* the area of each cell, above 0 */
    bool *on_seam; /* whether a cell holds an edge with one face, or with more than two */
} Remeshed;

/* Gives about 1.15 area / edge_length² points, and at least one for each piece. Time and memory are linear in
 * that number plus the size of `mesh`. Scale the mesh to a size near 1 first, as lengths are squared in
 * floats. Put its centroid at the origin too, and the cells hardly depend on its pose or on the order of its
 * points. */
Remeshed remesh(const Mesh *mesh, float edge_length, Arena *arena);
