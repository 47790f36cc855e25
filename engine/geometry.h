/* A surface on its way to a helper. */
#pragma once

#include "core/match/specimen.h"
#include "engine/pool/pool.h"
#include "storage/shapes.h"

typedef struct {
    Bytes mesh;   /* the working mesh: packed, or from `geometry_loose` */
    double error; /* by which it differs from the file's */
    double unit;
    int original; /* a file that `read_model` reads, or -1 */
    bool loose;
} Geometry;

/* A model that is never stored travels as it lies in memory, which saves a query a twentieth of its time. */
Bytes geometry_loose(const Model *model, Arena *arena);

/* A stored shape's. With `original`, it has the upload too, where that is kept and says more. */
bool geometry_load(Ticket ticket, Store *store, const Shape *shape, bool original, Arena *arena,
                   Geometry *out, Error *error);

/* Sends the working mesh or, with `original`, the best that there is. */
void geometry_put(Parcel *parcel, const Geometry *geometry, bool original);
bool geometry_take(Work *work, Model *out, Error *error);

/* Takes all the geometries that are left, and meets the first, which has its surface, with each of the
 * others, side by side. `arena` lasts for one meeting. Each `result` is a part of the reply. */
typedef void Meeting(const void *context, uint32_t index, const Specimen *first, Specimen other, void *result,
                     Arena *arena);
bool geometry_meet_each(Work *work, Meeting *meet, const void *context, size_t result_size, Error *error);
