#include <unistd.h>

#include "storage/backup.h"
#include "storage/shapes.h"
#include "storage/snapshot.h"

/* Each gives a row of text for each fault. */
static const char *const FAULTS[] = {
    "SELECT 'the database: ' || integrity_check FROM pragma_integrity_check WHERE integrity_check != 'ok'",

    "SELECT 'a row of ' || \"table\" || ' has lost its row of ' || parent FROM pragma_foreign_key_check",

    "SELECT 'the shape ' || id || ' is not in the index' FROM shapes "
    "WHERE NOT EXISTS (SELECT 1 FROM entries WHERE entries.collection = shapes.collection AND shape = row)",

    "SELECT 'the index has the row ' || shape || ', which is no shape' FROM entries "
    "WHERE shape NOT IN (SELECT row FROM shapes)",

    "SELECT 'the shape ' || shapes.id || ' has no signature by ' || method FROM shapes JOIN codebooks USING "
    "(collection) "
    "WHERE state = 'current' AND NOT EXISTS (SELECT 1 FROM signatures WHERE codebook = codebooks.id AND "
    "shape = row)",

    "SELECT 'filters miss the ' || path || ' of the row ' || shape FROM attributes AS a WHERE NOT EXISTS "
    "(SELECT 1 FROM holders WHERE (collection, path, value, block) = (a.collection, a.path, a.value, shape / "
    "1024) "
    "AND instr(members, char(1 + shape % 1024)))",

    "SELECT 'the shape ' || id || ' has lost its collection' FROM shapes "
    "WHERE collection NOT IN (SELECT id FROM collections)",
};

static void check_file(Db *db, const char *folder, const char *name, Survey *survey) {
    SCOPED_ARENA(arena);
    Error error;
    if (file_verify(folder, name, -1, &error))
        return;
    Rows users =
        QUERY(db,
              "SELECT coalesce(group_concat(collections.name || '/' || shapes.id, ', '), 'a queued task') "
              "FROM shapes JOIN collections ON collections.id = collection WHERE file = ?1 OR mesh = ?1",
              TEXT(name));
    survey_report(survey, arena_printf(&arena, "%s (needed by %s)", error.message,
                                       rows_next(users) ? row_text(users, 0, &arena) : "?"));
}

bool store_check(const char *folder, Survey *survey, Error *error) {
    SCOPED_ARENA(arena);
    bool backup = access(arena_printf(&arena, "%s/" BACKUP_FILE, folder), F_OK) == 0;
    Db *db = snapshot_open(folder, backup ? BACKUP_FILE : DATABASE_FILE, &arena, error);
    if (!db)
        return false;
    EXECUTE(db, "BEGIN");
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++)
        for (Rows rows = db_query(db, FAULTS[i], &(Value){0}); rows_next(rows);)
            survey_report(survey, row_text(rows, 0, &arena));
    survey->shapes = shapes_total(db);
    for (Rows rows = QUERY(db, "SELECT DISTINCT file FROM used_files"); rows_next(rows); survey->files++) {
        SCOPED_ARENA(scratch);
        check_file(db, folder, row_text(rows, 0, &scratch), survey);
    }
    *error = db->error;
    return !error->code;
}
