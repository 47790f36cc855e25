/* The fast form's patches: the points of an even mesh that lie in a ball and are connected to its centre. */
#pragma once

#include "core/mesh/remesh.h"
#include "core/words/matrix.h"

typedef struct {
    float radius;
    float edge_length; /* that the mesh was remeshed to */
} PatchScale;

/* For each seed, fills a row of `amplitudes`, and gives the length of the seams in the patch, in radii. */
void patch_amplitudes(const Remeshed *surface, const uint32_t *seeds, PatchScale scale, Matrix amplitudes,
                      float *seams, Arena *arena);
