#include "storage/duplicates.h"

#include <string.h>

#include "storage/db.h"

void duplicates_begin(Db *db, int64_t collection) {
    EXECUTE(db, "DELETE FROM groupings WHERE collection = ?", INT(collection));
    EXECUTE(db, "INSERT INTO groupings VALUES (?, " SQL_NOW ")", INT(collection));
}

/* A Match is stored as it lies in memory. */
_Static_assert(sizeof(Match) == 160 && offsetof(Match, transform) == 8 && offsetof(Match, coverage) == 152 &&
                   RELATION_OVERLAPS == 6,
               "another layout needs a migration");

static Value match_value(const Match *match) {
    return BLOB(bytes_of(match, match ? sizeof *match : 0));
}

static Match row_match(Rows rows, int column) {
    Match match = match_identical(0);
    Bytes bytes = row_view(rows, column);
    if (bytes.size == sizeof match)
        memcpy(&match, bytes.data, sizeof match);
    return match;
}

void duplicates_add(Db *db, int64_t collection, int64_t group, int64_t row, int64_t twin,
                    const Match *match) {
    EXECUTE(db, "INSERT INTO duplicates VALUES (?, ?, ?, ?, ?)", INT(row), INT(collection), INT(group),
            INT(twin), match_value(match));
}

void duplicates_relate(Db *db, int64_t collection, int64_t group, Relatives relatives) {
    for (uint32_t i = 0; i < relatives.count; i++) {
        const Relative *each = &relatives.at[i];
        EXECUTE(db, "INSERT INTO relatives VALUES (?, ?, ?, ?, ?, ?)", INT(collection), INT(group),
                INT(each->row), REAL(each->score), REAL(each->similarity), match_value(&each->match));
    }
}

const char *duplicates_time(Db *db, int64_t collection, Arena *arena) {
    Rows rows = QUERY(db, "SELECT grouped_at FROM groupings WHERE collection = ?", INT(collection));
    return rows_next(rows) ? row_text(rows, 0, arena) : NULL;
}

Member *duplicates_members(Db *db, int64_t collection, Arena *arena, uint32_t *count) {
    Member *members = NULL;
    *count = 0;
    for (Rows rows = QUERY(db,
                           "SELECT group_id, shape, twin, bytes "
                           "FROM duplicates d CROSS JOIN shapes s ON s.row = shape WHERE d.collection = ? "
                           "ORDER BY group_id, shape",
                           INT(collection));
         rows_next(rows);)
        *APPEND(arena, members, *count) =
            (Member){row_int(rows, 0), row_int(rows, 1), row_int(rows, 2), row_int(rows, 3)};
    return members;
}

Match duplicates_match(Db *db, int64_t row) {
    Rows rows = QUERY(db, "SELECT evidence FROM duplicates WHERE shape = ?", INT(row));
    return rows_next(rows) ? row_match(rows, 0) : match_identical(0);
}

Relatives duplicates_relatives(Db *db, int64_t collection, int64_t group, Arena *arena) {
    Relatives relatives = {0};
    for (Rows rows = QUERY(db,
                           "SELECT shape, score, similarity, evidence FROM relatives "
                           "WHERE collection = ? AND group_id = ? ORDER BY rowid",
                           INT(collection), INT(group));
         rows_next(rows);)
        *APPEND(arena, relatives.at, relatives.count) =
            (Relative){row_int(rows, 0), row_real(rows, 1), row_real(rows, 2), row_match(rows, 3)};
    return relatives;
}

RowList duplicates_dismissed(Db *db, int64_t collection, Arena *arena) {
    return rows_list(QUERY(db,
                           "SELECT row FROM dismissals x CROSS JOIN shapes s USING (collection, id) "
                           "WHERE x.collection = ? AND x.sha256 = +s.sha256 ORDER BY row",
                           INT(collection)),
                     arena);
}

void duplicates_mark(Db *db, int64_t row, bool dismissed) {
    if (dismissed)
        EXECUTE(db,
                "INSERT OR REPLACE INTO dismissals SELECT collection, id, sha256 FROM shapes WHERE row = ?",
                INT(row));
    else
        EXECUTE(db,
                "DELETE FROM dismissals WHERE (collection, id) = (SELECT collection, id FROM shapes WHERE "
                "row = ?)",
                INT(row));
}
