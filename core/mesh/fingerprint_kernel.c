/* Fingerprints are stored, so the grid and the hash must never change. */
#include "core/base/random.h"
#include "core/mesh/fingerprint.h"

enum { BATCH = 64, NODES = 8, NODE_BITS = 16 };

/* The faces go a batch at a time, through loops that the compiler makes vectors of. */
void SIMD(fingerprint_spread)(const Mesh *mesh, double cells_a_unit, double *sums) {
    for (uint32_t first = 0; first < mesh->face_count; first += BATCH) {
        uint32_t count = mesh->face_count - first < BATCH ? mesh->face_count - first : BATCH;
        float corners[3][3][BATCH] = {0};
        for (uint32_t f = 0; f < count; f++)
            for (int k = 0; k < 3; k++)
                for (int i = 0; i < 3; i++)
                    corners[i][k][f] = mesh->points[mesh->faces[first + f].corner[k]].at[i];

        uint64_t names[3][2][BATCH]; /* for each axis, of the nodes below and above the centre */
        double shares[3][2][BATCH];
        for (int i = 0; i < 3; i++)
            for (int f = 0; f < BATCH; f++) {
                double place =
                    ((double)corners[i][0][f] + corners[i][1][f] + corners[i][2][f]) * (cells_a_unit / 3);
                double low = floor(place);
                for (int high = 0; high < 2; high++) {
                    names[i][high][f] = (uint64_t)(uint16_t)((int64_t)low + high) << (2 - i) * NODE_BITS;
                    shares[i][high][f] = high ? place - low : 1 - (place - low);
                }
            }

        for (int node = 0; node < NODES; node++) {
            int x = node & 1, y = node >> 1 & 1, z = node >> 2;
            uint64_t slots[BATCH];
            double weights[BATCH];
            for (int f = 0; f < BATCH; f++) {
                uint64_t hash = random_bits(&(Random){names[0][x][f] | names[1][y][f] | names[2][z][f]});
                double weight = shares[0][x][f] * shares[1][y][f] * shares[2][z][f];
                slots[f] = hash / 2 % FINGERPRINT_SUMS;
                weights[f] = hash % 2 ? weight : -weight;
            }
            for (uint32_t f = 0; f < count; f++)
                sums[slots[f]] += weights[f];
        }
    }
}
