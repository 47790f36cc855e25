/* Whether two files hold the same triangles. */
#pragma once

#include "core/mesh/mesh.h"

/* In the same place, in any order and of either winding, but for the digits that a text format drops.
 * Simplified models are judged by their fingerprints. */
bool same_triangles(const Model *a, const Model *b, Arena *arena);
