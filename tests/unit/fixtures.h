/* Clean meshes whose properties are known from outside the code. */
#pragma once

#include "core/base/random.h"
#include "core/mesh/mesh.h"

/* About the origin, wound outward. */
Mesh fixture_box(Vec3 sides, Arena *arena);

/* Of radius 1: an octahedron with each face split in four, `splits` times. */
Mesh fixture_sphere(int splits, Arena *arena);
