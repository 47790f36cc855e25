/* The signatures that the default ranking reads, for the tests of it. */
#pragma once

#include "core/rank/auto.h"

/* The mesh turned at random, moved and enlarged, with its faces shuffled. A negative scale mirrors. */
Mesh mesh_displaced(const Mesh *mesh, float scale, uint64_t seed, Arena *arena);

/* By the built-in vocabularies. */
Signatures signed_by(MethodSet methods, const Mesh *mesh, Arena *arena);
