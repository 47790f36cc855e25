/* Fingerprints are stored, so the grid and the hash must never change. */
#include "core/mesh/fingerprint.h"

#include "core/base/random.h"
#include "core/mesh/extent.h"

enum { CELLS_IN_DIAGONAL = 1024, NODE_BITS = 16 };
static const float SAME_DIAGONAL = 1e-5f, SAME_SUM = 2e-5f * CELLS_IN_DIAGONAL;

static void spread(const double place[3], double *sums) {
    double low[3], high_share[3];
    for (int i = 0; i < 3; i++) {
        low[i] = floor(place[i]);
        high_share[i] = place[i] - low[i];
    }
    for (int node = 0; node < 8; node++) {
        Random name = {0};
        double weight = 1;
        for (int i = 0; i < 3; i++) {
            int high = node >> i & 1;
            name.state = name.state << NODE_BITS | (uint16_t)((int64_t)low[i] + high);
            weight *= high ? high_share[i] : 1 - high_share[i];
        }
        uint64_t hash = random_bits(&name);
        sums[hash / 2 % FINGERPRINT_SUMS] += hash % 2 ? weight : -weight;
    }
}

Fingerprint *fingerprint_of(const Mesh *mesh, Arena *arena) {
    Fingerprint *fingerprint = NEW(arena, Fingerprint, 1);
    fingerprint->face_count = mesh->face_count;
    fingerprint->diagonal = vec3_length(mesh_size(mesh));
    double sums[FINGERPRINT_SUMS] = {0}, to_cells = CELLS_IN_DIAGONAL / (3.0 * fingerprint->diagonal);
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        Vec3 a = mesh_corner(mesh, f, 0), b = mesh_corner(mesh, f, 1), c = mesh_corner(mesh, f, 2);
        double centre[3];
        for (int i = 0; i < 3; i++)
            centre[i] = ((double)a.at[i] + b.at[i] + c.at[i]) * to_cells;
        spread(centre, sums);
    }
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
