/* Poses from triangles that two meshes share. Moving a mesh keeps all its triangles, and editing it keeps
 * most. */
#pragma once

#include "core/match/specimen.h"

enum { MOST_TRIANGLE_GUESSES = 160 };

/* For each face, a number that depends on its proportions alone. */
float *triangle_forms(const Mesh *mesh, Arena *arena);

/* Writes poses of both hands, and returns how many. Their scale is `scale`, or near it if `scaled`. `fixed`
 * has its surface. */
uint32_t guess_by_triangles(const Specimen *moving, const Specimen *fixed, float scale, bool scaled,
                            Pose *out);
