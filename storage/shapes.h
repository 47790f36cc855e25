/* Shapes. A shape's `row` names it inside the server; its `id` is the user's name for it. */
#pragma once

#include "core/mesh/measures.h"
#include "storage/store.h"

typedef struct {
    int64_t row, collection;
    const char *id, *name, *format;
    uint64_t bytes;
    const char *sha256;
    const char *file; /* the upload in files.h, or NULL where it is not kept */
    const char *mesh; /* the working mesh, likewise */
    double mesh_error;
    double unit; /* as in ReadOptions */
    Measures measures;
    const char *parent; /* of a part: the id of the shape whose file holds it, `count` times */
    uint32_t count;
    const char *created_at; /* NULL, when adding: now */
    const char *warning;
    const char *source;   /* a client's note of where the file lives */
    const char *metadata; /* a JSON object */
} Shape;

bool shapes_find(Db *db, int64_t collection, const char *id, Arena *arena, Shape *out);
bool shapes_at(Db *db, int64_t row, Arena *arena, Shape *out);
bool shapes_exist(Db *db, int64_t row);
uint64_t shapes_total(Db *db); /* of all collections */

RowList shapes_by_id(Db *db, int64_t collection, Arena *arena);
RowList shapes_with_hash(Db *db, int64_t collection, const char *sha256, Arena *arena);
RowList shapes_parts(Db *db, const Shape *parent, Arena *arena);

/* Returns the new row. */
int64_t shapes_add(Db *db, const Shape *shape);

/* Writes the name, the source and the metadata. */
void shapes_relabel(Db *db, const Shape *shape);

/* Removes the shape and its parts, with all that was derived from them. Returns how many shapes. */
uint32_t shapes_remove(Db *db, const Shape *shape);
