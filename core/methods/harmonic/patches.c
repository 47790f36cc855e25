#include "core/methods/harmonic/patches.h"

enum { DIRECTIONS_A_HARMONIC = 2, DIRECTIONS_A_VOXEL = 14 /* of the radius */ };

void patches_expand(const Volume *volume, const Vec3 *centres, float radius, Spheres out, Arena *arena) {
    float wanted = fmaxf(DIRECTIONS_A_HARMONIC * harmonic_count(out.top_band), DIRECTIONS_A_VOXEL * radius);
    Stencil stencil = {.count = fminf(wanted, MOST_DIRECTIONS)};
    stencil.weights = matrix_new(stencil.count, harmonic_count(out.top_band) + HARMONICS_AT_ONCE, arena);
    for (uint32_t d = 0; d < stencil.count; d++) {
        Vec3 direction = vec3_on_sphere(d, stencil.count);
        stencil.offsets[d] = vec3_scale(direction, radius);
        harmonics_at(direction, out.top_band, matrix_row(stencil.weights, d));
    }
    SIMD(patches_read)(volume, centres, &stencil, out);
    arena_free(arena, stencil.weights.values);
}
