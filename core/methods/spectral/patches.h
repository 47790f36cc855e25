/* The fast form's patches: the points of an even mesh that lie in a ball and are connected to its centre. */
#pragma once

#include "core/mesh/laplacian.h"
#include "core/words/matrix.h"

typedef struct {
    float radius;
    float edge_length; /* that the mesh was remeshed to */
} PatchScale;

/* Fills one row of `amplitudes` for each seed. */
void patch_amplitudes(const Vec3 *points, const Laplacian *surface, const uint32_t *seeds, PatchScale scale,
                      Matrix amplitudes, Arena *arena);
