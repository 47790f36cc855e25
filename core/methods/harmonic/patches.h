/* Spherical patches of a volume (Fehr 2009, equations 12 and 14). */
#pragma once

#include "core/methods/harmonic/sphere.h"
#include "core/methods/harmonic/volume.h"

/* Expands the volume on the sphere of `radius` about each centre, which is in voxels. */
void patches_expand(const Volume *volume, const Vec3 *centres, float radius, Spheres out, Arena *arena);

/* The rest is for the kernel. */

enum { MOST_DIRECTIONS = 512, HARMONICS_AT_ONCE = 8 };

typedef struct {
    Vec3 offsets[MOST_DIRECTIONS];
    uint32_t count;
    Matrix weights; /* the harmonics in each direction, and HARMONICS_AT_ONCE zeros */
} Stencil;

SIMD_DECLARE(void, patches_read, const Volume *volume, const Vec3 *centres, const Stencil *stencil,
             Spheres out);
