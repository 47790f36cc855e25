/* What one file may hold. docs/formats.md states these. */
#pragma once

#include <stdint.h>

enum {
    MOST_TRIANGLES = 50000000, /* with every placed copy counted */
    MOST_POINTS = 3 * MOST_TRIANGLES,
    MOST_PLACEMENTS = 1000000, /* of parts and of groups of parts; also the objects in a file */
    MOST_SCENE_DEPTH = 512,
    MOST_PARTS = 10000, /* distinct, where they are listed */
    MOST_JSON_VALUES = 4000000,
    MOST_XML_DEPTH = 1024,
    MOST_ARCHIVE_DEPTH = 4,
    MOST_ARCHIVE_ENTRIES = 50000,
    MOST_PATH_BYTES = 1024,
};

/* Of a model's longest side. Between these, the area of a triangle fits a float. */
#define LEAST_SIZE 1e-12
#define MOST_SIZE 1e15

/* Of one unpacked file. */
#define MOST_FILE_BYTES (UINT64_C(4) << 30)

/* Packed bytes may unpack to a fixed sum, and beyond it to a multiple of themselves. */
enum { FREE_EXPANSION = 128 << 20, MOST_EXPANSION = 200 };
