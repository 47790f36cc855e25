/* Points on a surface, by area. */
#pragma once

#include "core/mesh/mesh.h"

typedef struct {
    Vec3 point;
    Vec3 normal; /* of the face, by its winding */
    uint32_t face;
} Sample;

/* `count` samples in the order of the faces: at even steps along the running area, and on a golden-ratio
 * lattice inside each face. */
Sample *mesh_sample(const Mesh *mesh, uint32_t count, Arena *arena);
