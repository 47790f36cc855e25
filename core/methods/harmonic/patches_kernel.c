#include "core/methods/harmonic/patches.h"

#include "core/methods/harmonic/sphere_lanes.h"

static Floats mix(Floats from, Floats to, Floats t) {
    return from + (to - from) * t;
}

static Floats byte_of(Ints square, int byte) {
    return lanes_to_floats(square >> 8 * byte & 0xff);
}

static Floats read_square(const int32_t *squares, Ints cell, const Floats within[3]) {
    Ints square = lanes_gather(squares, cell);
    return mix(mix(byte_of(square, 0), byte_of(square, 1), within[0]),
               mix(byte_of(square, 2), byte_of(square, 3), within[0]), within[1]);
}

/* Places outside the volume are moved to its empty rim. */
static Floats read_volume(const Volume *volume, const Floats centre[3], Vec3 offset) {
    Ints cell = {0};
    Floats within[3];
    for (int k = 2; k >= 0; k--) {
        Floats place = centre[k] + (offset.at[k] + VOLUME_MARGIN);
        place = lanes_min(lanes_max(place, lanes_all(0)), lanes_all(volume->sides[k] - 2));
        within[k] = place - lanes_to_floats(lanes_to_ints(place));
        cell = cell * volume->sides[k] + lanes_to_ints(place);
    }
    const int32_t *above = volume->squares + volume->sides[0] * volume->sides[1];
    return mix(read_square(volume->squares, cell, within), read_square(above, cell, within), within[2]);
}

void SIMD(patches_read)(const Volume *volume, const Vec3 *centres, const Stencil *stencil, Spheres out) {
    for (uint32_t first = 0; first < out.count; first += LANES) {
        Floats centre[3], values[MOST_DIRECTIONS], block[MOST_HARMONICS + HARMONICS_AT_ONCE], mean = {0};
        load_vectors(centres, first, out.count, centre);
        for (uint32_t d = 0; d < stencil->count; d++) {
            values[d] = read_volume(volume, centre, stencil->offsets[d]);
            mean += values[d];
        }
        mean /= (float)stencil->count;

        /* The directions are only nearly even, so the mean would leak into the other bands. */
        float scale = 1.0f / (VOLUME_FULL * stencil->count);
        block[0] = mean / VOLUME_FULL;
        for (int i = 1; i < harmonic_count(out.top_band); i += HARMONICS_AT_ONCE) {
            Floats sums[HARMONICS_AT_ONCE] = {0};
            for (uint32_t d = 0; d < stencil->count; d++)
                for (int j = 0; j < HARMONICS_AT_ONCE; j++)
                    sums[j] += matrix_row(stencil->weights, d)[i + j] * (values[d] - mean);
            for (int j = 0; j < HARMONICS_AT_ONCE; j++)
                block[i + j] = sums[j] * scale;
        }
        store_spheres(out, first, block);
    }
}
