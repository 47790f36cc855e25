#include "storage/schema.h"

enum { APPLICATION_ID = 0x5368536b }; /* "ShSk" */

Bytes embedded_schema_1_sql(void);

/* A released step never changes: add the next one. */
static Bytes (*const STEPS[])(void) = {embedded_schema_1_sql};

static int64_t known_version(Db *db, uint32_t count) {
    int64_t version = INTEGER_OF(db, "PRAGMA user_version");
    if (INTEGER_OF(db, "SELECT count(*) FROM sqlite_schema") &&
        INTEGER_OF(db, "PRAGMA application_id") != APPLICATION_ID)
        store_refuse(db, ERROR_STORAGE, DATABASE_FILE " is not a database of shapeseek");
    if (version > count)
        store_refuse(db, ERROR_STORAGE,
                     "the database has version %ld and this program knows %u: it was written by a newer "
                     "shapeseek, which is needed to open it",
                     version, count);
    return version;
}

void schema_migrate(Db *db, const Bytes *steps, uint32_t count) {
    for (int64_t version = known_version(db, count); version < count && !db->error.code; version++) {
        g_autofree char *sql =
            g_strdup_printf("BEGIN; %.*s\n; PRAGMA application_id = %d; PRAGMA user_version = %ld; COMMIT",
                            (int)steps[version].size, steps[version].data, APPLICATION_ID, version + 1);
        db_script(db, sql);
    }
}

void schema_update(Db *db) {
    Bytes steps[COUNT_OF(STEPS)];
    for (size_t i = 0; i < COUNT_OF(STEPS); i++)
        steps[i] = STEPS[i]();
    schema_migrate(db, steps, COUNT_OF(STEPS));
}

void schema_check(Db *db) {
    known_version(db, COUNT_OF(STEPS));
}
