/* The first step of every upload and query: a helper reads the file, measures it and makes its working mesh.
 */
#pragma once

#include "core/formats/formats.h"
#include "core/mesh/measures.h"
#include "engine/pool/pool.h"
#include "storage/shapes.h"

/* A surface, as it is handed to a helper. */
typedef struct {
    Bytes mesh;   /* the packed working mesh */
    double error; /* by which it differs from the file's */
    int original; /* a file that `read_model` reads, or -1 */
    double unit;
} Geometry;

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

/* Leaves the extent zero unless it is asked for: it costs more than the reading. */
bool digest_query(Ticket ticket, int fd, double unit, bool with_extent, Arena *arena, Digest *out,
                  Error *error);

/* A stored shape's. With `original`, it has the upload too, where that is kept and says more. */
bool geometry_load(Ticket ticket, Store *store, const Shape *shape, bool original, Arena *arena,
                   Geometry *out, Error *error);

/* Sends the working mesh or, with `original`, the best that there is. */
void geometry_put(Parcel *parcel, const Geometry *geometry, bool original);
bool geometry_take(Work *work, Model *out, Error *error);
