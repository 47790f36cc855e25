#include "storage/shapes.h"

#include "storage/attributes.h"
#include "storage/db.h"

#define COLUMNS                                                                                              \
    "collection, id, name, format, bytes, sha256, file, mesh, mesh_error, unit, vertices, triangles, area, " \
    "volume, size_0, size_1, size_2, extent_0, extent_1, extent_2, parent, count, created_at, warning, "     \
    "source, metadata"

static bool next_shape(Rows rows, Arena *arena, Shape *shape) {
    if (!rows_next(rows))
        return false;
    int column = 0;
    shape->row = row_int(rows, column++);
    shape->collection = row_int(rows, column++);
    shape->id = row_text(rows, column++, arena);
    shape->name = row_text(rows, column++, arena);
    shape->format = row_text(rows, column++, arena);
    shape->bytes = row_int(rows, column++);
    shape->sha256 = row_text(rows, column++, arena);
    shape->file = row_text(rows, column++, arena);
    shape->mesh = row_text(rows, column++, arena);
    shape->mesh_error = row_real(rows, column++);
    shape->unit = row_real(rows, column++);
    shape->measures.vertices = row_int(rows, column++);
    shape->measures.triangles = row_int(rows, column++);
    shape->measures.area = row_real(rows, column++);
    shape->measures.volume = row_real(rows, column++);
    for (int axis = 0; axis < 3; axis++)
        shape->measures.size[axis] = row_real(rows, column++);
    for (int side = 0; side < 3; side++)
        shape->measures.extent[side] = row_real(rows, column++);
    shape->parent = row_text(rows, column++, arena);
    shape->count = row_int(rows, column++);
    shape->created_at = row_text(rows, column++, arena);
    shape->warning = row_text(rows, column++, arena);
    shape->source = row_text(rows, column++, arena);
    shape->metadata = row_text(rows, column, arena);
    return true;
}

bool shapes_find(Db *db, int64_t collection, const char *id, Arena *arena, Shape *out) {
    return next_shape(QUERY(db, "SELECT row, " COLUMNS " FROM shapes WHERE collection = ? AND id = ?",
                            INT(collection), TEXT(id)),
                      arena, out);
}

bool shapes_at(Db *db, int64_t row, Arena *arena, Shape *out) {
    return next_shape(QUERY(db, "SELECT row, " COLUMNS " FROM shapes WHERE row = ?", INT(row)), arena, out);
}

bool shapes_exist(Db *db, int64_t row) {
    return INTEGER_OF(db, "SELECT row FROM shapes WHERE row = ?", INT(row));
}

uint64_t shapes_total(Db *db) {
    return INTEGER_OF(db, "SELECT count(*) FROM shapes WHERE collection IN (SELECT id FROM collections WHERE "
                          "name IS NOT NULL)");
}

RowList shapes_with_hash(Db *db, int64_t collection, const char *sha256, Arena *arena) {
    return rows_list(QUERY(db, "SELECT row FROM shapes WHERE collection = ? AND sha256 = ?", INT(collection),
                           TEXT(sha256)),
                     arena);
}

RowList shapes_by_id(Db *db, int64_t collection, Arena *arena) {
    return rows_list(QUERY(db, "SELECT row FROM shapes WHERE collection = ? ORDER BY id", INT(collection)),
                     arena);
}

RowList shapes_parts(Db *db, const Shape *parent, Arena *arena) {
    return rows_list(QUERY(db, "SELECT row FROM shapes WHERE collection = ? AND parent = ?",
                           INT(parent->collection), TEXT(parent->id)),
                     arena);
}

/* Measures come from floats, whose last digits would only mislead: a side of 10.1 must pass `size.0 <= 10.1`.
 */
static Value rounded(double value, const char *format) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return REAL(g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, format, value), NULL));
}

static Value measure(double value) {
    return rounded(value, "%.7g");
}

/* Turning the floats costs one more digit. */
static Value extent(double value) {
    return rounded(value, "%.6g");
}

int64_t shapes_add(Db *db, const Shape *shape) {
    const Measures *m = &shape->measures;
    int64_t row = INTEGER_OF(
        db,
        "INSERT INTO shapes (" COLUMNS
        ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, "
        "?, coalesce(?, " SQL_NOW "), ?, ?, ?) RETURNING row",
        INT(shape->collection), TEXT(shape->id), TEXT(shape->name), TEXT(shape->format), INT(shape->bytes),
        TEXT(shape->sha256), TEXT(shape->file), TEXT(shape->mesh), REAL(shape->mesh_error), REAL(shape->unit),
        INT(m->vertices), INT(m->triangles), measure(m->area), measure(m->volume), measure(m->size[0]),
        measure(m->size[1]), measure(m->size[2]), extent(m->extent[0]), extent(m->extent[1]),
        extent(m->extent[2]), TEXT(shape->parent), INT(shape->count), TEXT(shape->created_at),
        TEXT(shape->warning), TEXT(shape->source), TEXT(shape->metadata));
    attributes_set(db, shape, row);
    return row;
}

void shapes_relabel(Db *db, const Shape *shape) {
    EXECUTE(db, "UPDATE shapes SET name = ?, source = ?, metadata = ? WHERE row = ?", TEXT(shape->name),
            TEXT(shape->source), TEXT(shape->metadata), INT(shape->row));
    attributes_set(db, shape, shape->row);
}

uint32_t shapes_remove(Db *db, const Shape *shape) {
    uint32_t parts = EXECUTE(db, "DELETE FROM shapes WHERE collection = ? AND parent = ?",
                             INT(shape->collection), TEXT(shape->id));
    return parts + EXECUTE(db, "DELETE FROM shapes WHERE row = ?", INT(shape->row));
}
