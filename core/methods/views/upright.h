/* One pose for a shape and all its moved, rescaled and mirrored copies. */
#pragma once

#include "core/mesh/mesh.h"

typedef struct {
    Mesh mesh;   /* in the unit ball about its centroid, widest along x and narrowest along z */
    Vec3 spread; /* along each axis, as a share of the widest */
} Upright;

Upright upright_of(const Mesh *mesh, Arena *arena);
