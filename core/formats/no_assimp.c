/* Stands in for assimp.c in a build without assimp. */
#include "core/formats/readers.h"

bool assimp_read(__attribute__((unused)) Bytes file, __attribute__((unused)) ReadOptions options,
                 __attribute__((unused)) Arena *arena, __attribute__((unused)) Reading *out, Error *error) {
    return FAIL(error, ERROR_UNSUPPORTED,
                "FBX, Collada and Draco need assimp: install libassimp-dev, and build with -Dassimp=enabled");
}
