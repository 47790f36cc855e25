/* A few thousand bytes by which two meshes can be known for the same triangles, once both are gone.
 *
 * A hash would not do: each format rounds the coordinates in its own way. So the centre of each face is
 * spread over the eight nearest nodes of a fine grid, and each node adds its weight to one of a few sums,
 * with a sign of its own (a count sketch; Charikar, Chen and Farach-Colton 2002). The order of the faces does
 * not matter. Rounding errors mostly cancel, and a face that moves changes its sums in proportion. */
#pragma once

#include "core/base/simd.h"
#include "core/mesh/mesh.h"

enum { FINGERPRINT_SUMS = 1024 };

struct Fingerprint {
    uint32_t face_count;
    float diagonal; /* of the box along the mesh's axes */
    float sums[FINGERPRINT_SUMS];
};

Fingerprint *fingerprint_of(const Mesh *mesh, Arena *arena);

/* False where a point has moved by more than about 0.02% of the diagonal, and also where a format has
 * rounded a very large mesh too coarsely to tell. */
bool fingerprints_agree(const Fingerprint *a, const Fingerprint *b);

/* Adds every face to the FINGERPRINT_SUMS sums. */
SIMD_DECLARE(void, fingerprint_spread, const Mesh *mesh, double cells_a_unit, double *sums);
