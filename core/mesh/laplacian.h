/* The Laplace–Beltrami operator by linear finite elements (Lavoué 2012, equations 2 to 4):
 *
 *     K h = λ M h      K_ij = −weight_ij = −(cot β_ij + cot β′_ij) / 2      K_ii = −Σ_j K_ij
 *
 * β and β′ are the angles that face the edge, and M is the diagonal of the masses. */
#pragma once

#include "core/mesh/remesh.h"

typedef struct {
    uint32_t point_count;
    Edges edges;
    const float *weights; /* of each edge */
    const float *masses;  /* of each point, above 0 */
} Laplacian;

/* As the formula has it, so obtuse faces give negative weights. */
Laplacian laplacian_of_mesh(const Mesh *mesh, Arena *arena);

/* With the masses of the cells, and weights kept positive and bounded. An edge without faces conducts as the
 * wire or strip that it stands for. The result shares the edges and masses of `remeshed`. */
Laplacian laplacian_of_remeshed(const Remeshed *remeshed, Arena *arena);
