#include "storage/signatures.h"

#include "storage/db.h"

enum { CHANGES_KEPT = 20000, PRUNED_AT_ONCE = 10000 };

static void visit_rows(Rows rows, ShapeVisitor *visit, void *context) {
    while (rows_next(rows))
        visit(context, row_int(rows, 0), row_view(rows, 1));
}

Bytes signatures_get(Db *db, int64_t codebook, int64_t shape, Arena *arena) {
    Rows rows =
        QUERY(db, "SELECT bytes FROM signatures WHERE codebook = ? AND shape = ?", INT(codebook), INT(shape));
    return rows_next(rows) ? row_blob(rows, 0, arena) : (Bytes){0};
}

bool signatures_exist(Db *db, int64_t codebook, int64_t shape) {
    return INTEGER_OF(db, "SELECT 1 FROM signatures WHERE codebook = ? AND shape = ?", INT(codebook),
                      INT(shape));
}

void signatures_put(Db *db, int64_t codebook, int64_t shape, Bytes signature) {
    EXECUTE(db, "INSERT OR REPLACE INTO signatures VALUES (?, ?, coalesce(?, x''))", INT(codebook),
            INT(shape), BLOB(signature));
}

void signatures_each(Db *db, int64_t codebook, int64_t after, uint32_t limit, ShapeVisitor *visit,
                     void *context) {
    visit_rows(
        QUERY(db,
              "SELECT shape, bytes FROM signatures WHERE codebook = ? AND shape > ? ORDER BY shape LIMIT ?",
              INT(codebook), INT(after), INT(limit)),
        visit, context);
}

void entries_put(Db *db, int64_t collection, int64_t shape, Bytes entry) {
    EXECUTE(db, "INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", INT(collection), INT(shape), BLOB(entry));
}

RowSpan entries_span(Db *db, int64_t collection) {
    int64_t first = INTEGER_OF(db, "SELECT min(shape) FROM entries WHERE collection = ?", INT(collection));
    int64_t last = INTEGER_OF(db, "SELECT max(shape) FROM entries WHERE collection = ?", INT(collection));
    return (RowSpan){first, last + 1 - first};
}

void entries_fetch(Db *db, int64_t collection, RowSpan span) {
    EXECUTE(db, "SELECT count(*) FROM entries WHERE collection = ?1 AND shape >= ?2 AND shape < ?2 + ?3",
            INT(collection), INT(span.first), INT(span.size));
}

void entries_each(Db *db, int64_t collection, ShapeVisitor *visit, void *context) {
    visit_rows(
        QUERY(db, "SELECT shape, bytes FROM entries WHERE collection = ? ORDER BY shape", INT(collection)),
        visit, context);
}

void entries_changed(Db *db, int64_t collection, int64_t serial, ShapeVisitor *visit, void *context) {
    visit_rows(QUERY(db,
                     "SELECT shape, bytes FROM changes LEFT JOIN entries USING (collection, shape) "
                     "WHERE serial > ? AND collection = ? ORDER BY shape",
                     INT(serial), INT(collection)),
               visit, context);
}

int64_t changes_latest(Db *db) {
    return INTEGER_OF(db, "SELECT max(serial) FROM changes");
}

bool changes_reach(Db *db, int64_t serial) {
    return INTEGER_OF(db, "SELECT min(serial) FROM changes") <= serial + 1;
}

bool changes_prune(Db *db) {
    return EXECUTE(db,
                   "DELETE FROM changes WHERE serial IN "
                   "(SELECT serial FROM changes WHERE serial <= ? ORDER BY serial LIMIT ?)",
                   INT(changes_latest(db) - CHANGES_KEPT), INT(PRUNED_AT_ONCE)) == PRUNED_AT_ONCE;
}
