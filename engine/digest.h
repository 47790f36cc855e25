/* The first step of every upload and query: a helper reads the file, measures it and makes its working mesh.
 */
#pragma once

#include "core/formats/formats.h"
#include "core/mesh/measures.h"
#include "engine/geometry.h"

/* The whole of a file, or one of its parts. */
typedef struct {
    const char *name; /* of a part */
    uint32_t count;
    Measures measures;
    Geometry geometry;
} Piece;

typedef struct {
    const char *format, *warning;
    Piece *pieces; /* the whole comes first */
    uint32_t piece_count;
} Digest;

bool digest_file(Ticket ticket, int fd, ReadOptions options, Arena *arena, Digest *out, Error *error);

/* For a file that is not stored. Leaves the extent zero unless it is asked for: it costs more than the
 * reading. */
bool digest_query(Ticket ticket, int fd, double unit, bool with_extent, Arena *arena, Digest *out,
                  Error *error);
