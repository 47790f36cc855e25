/* Points on a surface, by area. */
#pragma once

#include "core/mesh/mesh.h"

typedef struct {
    Vec3 point;
    Vec3 normal; /* of the face, by its winding */
    uint32_t face;
} Sample;

/* The `index`th point of a golden-ratio lattice, with `share` of the face's area between it and corner 0. */
static inline Vec3 mesh_lattice_point(const Mesh *mesh, uint32_t face, double share, uint32_t index) {
    const uint32_t golden_ratio = 0x9e3779b9; /* in fixed point, so that multiples wrap to their fractions */
    float u = sqrt(share), v = (float)(index * golden_ratio) * 0x1p-32f;
    Vec3 a = mesh_corner(mesh, face, 0), b = mesh_corner(mesh, face, 1), c = mesh_corner(mesh, face, 2);
    return vec3_along(a, vec3_along(vec3_sub(b, a), vec3_sub(c, b), v), u);
}

/* `count` samples in the order of the faces: at even steps along the running area, and on a golden-ratio
 * lattice inside each face. */
Sample *mesh_sample(const Mesh *mesh, uint32_t count, Arena *arena);
