/* The heat kernel signature: how much of the heat put on a point is still there after a time t,
 *
 *     k_t(x) = Σ exp(−λ_i t) h_i(x)²      for the eigenpairs (λ_i, h_i) of the Laplacian. */
#pragma once

#include "core/mesh/mesh.h"
#include "core/words/matrix.h"

enum { HEAT_TIMES = 16 };

/* A row of log k_t for each of evenly spread points of the largest piece, at unit area. No rows for a soup,
 * where no piece holds most of the area. */
Matrix heat_signatures(const Mesh *mesh, Arena *arena);

static inline double heat_time(int column) {
    const double FIRST = 0.004; /* the last is 1, by when all but a wire is evenly warm */
    return pow(FIRST, 1 - column / (HEAT_TIMES - 1.0));
}
