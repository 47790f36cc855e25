/* A surface on its way to a helper. */
#pragma once

#include "core/match/specimen.h"
#include "engine/pool/pool.h"
#include "storage/shapes.h"

typedef struct {
    Bytes mesh;   /* the packed working mesh */
    double error; /* by which it differs from the file's */
    int original; /* a file that `read_model` reads, or -1 */
    double unit;
} Geometry;

/* A stored shape's. With `original`, it has the upload too, where that is kept and says more. */
bool geometry_load(Ticket ticket, Store *store, const Shape *shape, bool original, Arena *arena,
                   Geometry *out, Error *error);

/* Sends the working mesh or, with `original`, the best that there is. */
void geometry_put(Parcel *parcel, const Geometry *geometry, bool original);
bool geometry_take(Work *work, Model *out, Error *error);

/* Takes all that are left, and opens them side by side. The first gets its surface. NULL on failure. */
Specimen *geometry_take_all(Work *work, uint32_t *count, Error *error);
