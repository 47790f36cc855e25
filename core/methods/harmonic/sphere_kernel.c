#include "core/methods/harmonic/sphere_lanes.h"

static void turn_quarter(const Floats *from, Floats *to, int top_band, const QuarterTurn *quarter,
                         bool back) {
    for (int l = 0; l <= top_band; l++)
        for (int m = 0; m <= l; m++) {
            Floats even = {0}, odd = {0};
            for (int n = 0; n <= l; n++) {
                even += quarter->cosines[l][back ? n : m][back ? m : n] * from[harmonic_index(l, n)];
                odd += quarter->sines[l][back ? n : m][back ? m : n] * from[harmonic_index(l, -n)];
            }
            to[harmonic_index(l, -m)] = odd;
            to[harmonic_index(l, m)] = even;
        }
}

/* A turn about x is a turn about z between two quarter turns, as in equation 8. */
void SIMD(spheres_turn)(Spheres spheres, const Vec3 *axes, const QuarterTurn *quarter) {
    for (uint32_t first = 0; first < spheres.count; first += LANES) {
        Floats block[MOST_HARMONICS], on_side[MOST_HARMONICS], axis[3];
        load_spheres(spheres, first, block);
        load_vectors(axes, first, spheres.count, axis);
        Floats off_z = lanes_sqrt(axis[0] * axis[0] + axis[1] * axis[1]);
        Ints along_z = off_z < 1e-6f;
        Floats length = lanes_select(along_z, lanes_all(1), off_z);
        spin(block, spheres.top_band, lanes_select(along_z, length, axis[1] / length), axis[0] / length);
        turn_quarter(block, on_side, spheres.top_band, quarter, true);
        spin(on_side, spheres.top_band, axis[2], off_z);
        turn_quarter(on_side, block, spheres.top_band, quarter, false);
        store_spheres(spheres, first, block);
    }
}
