/* A mesh as a binary PLY file. */
#pragma once

#include "core/mesh/mesh.h"

/* Each point is moved by `origin`. The coordinates are doubles where floats would blur the mesh that far out.
 */
Bytes ply_write(const Mesh *mesh, const double origin[3], Arena *arena);
