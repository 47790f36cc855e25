#include "core/mesh/fingerprint.h"

enum { CELLS_IN_DIAGONAL = 1024 }; /* stored fingerprints depend on it */
static const float SAME_DIAGONAL = 1e-5f, SAME_SUM = 2e-5f * CELLS_IN_DIAGONAL;

Fingerprint *fingerprint_of(const Mesh *mesh, Arena *arena) {
    Fingerprint *fingerprint = NEW(arena, Fingerprint, 1);
    fingerprint->face_count = mesh->face_count;
    fingerprint->diagonal = vec3_length(mesh_size(mesh));
    double sums[FINGERPRINT_SUMS] = {0};
    SIMD(fingerprint_spread)(mesh, (double)CELLS_IN_DIAGONAL / fingerprint->diagonal, sums);
    for (int s = 0; s < FINGERPRINT_SUMS; s++)
        fingerprint->sums[s] = sums[s];
    return fingerprint;
}

bool fingerprints_agree(const Fingerprint *a, const Fingerprint *b) {
    bool agree =
        a->face_count == b->face_count && fabsf(a->diagonal - b->diagonal) <= SAME_DIAGONAL * a->diagonal;
    for (int s = 0; s < FINGERPRINT_SUMS; s++)
        agree &= fabsf(a->sums[s] - b->sums[s]) <= SAME_SUM;
    return agree;
}
