/* The lowest eigenpairs of a Laplacian: ARPACK's Lanczos iteration in shift-invert mode on a CHOLMOD factor,
 * or LAPACK where the problem is small.
 *
 * ARPACK keeps global state. No two threads of a process may be in here at once. */
#pragma once

#include "core/mesh/laplacian.h"

typedef struct {
    uint32_t count;
    double *values;  /* rising from 0 */
    double *vectors; /* one after another, each with a value for every point; Σ mass h_j h_k is 1 or 0 */
} Eigenpairs;

/* `wanted` pairs, or one for each point where those are fewer, or none where the solver fails, as it can on
 * faces of next to no area. `tolerance` is the relative residual at which a pair is accepted. */
Eigenpairs laplacian_eigenpairs(const Laplacian *laplacian, uint32_t wanted, double tolerance, Arena *arena);
