/* From a mesh to the spectral amplitudes of its patches (Lavoué 2012, section 4). */
#pragma once

#include "core/methods/spectral/lloyd.h"
#include "core/words/matrix.h"

typedef struct {
    uint32_t seed_count, amplitude_count;
    float radius; /* of a patch, in sizes of the shape */
    bool literal;
} PatchOptions;

typedef struct {
    Matrix amplitudes;    /* a row for each seed, as for a patch of radius 1 */
    const float *weights; /* what each patch counts for in a histogram */
    Voronoi cells;
} Patches;

Patches describe_patches(const Mesh *mesh, PatchOptions options, Arena *arena);
