#include <glib.h>

#include "engine/threads.h"
#include "storage/collections.h"
#include "storage/folders.h"
#include "storage/schema.h"
#include "tests/unit/unit.h"

#define STEP(sql) bytes_of(sql, sizeof(sql) - 1)

static void remove_folder(void *path) {
    folder_remove(path);
    g_free(path);
}

static const char *scratch_folder(Arena *arena) {
    char *path = g_dir_make_tmp(NULL, NULL);
    arena_defer(arena, remove_folder, path);
    return path;
}

/* Opens the database, brings it to the first `count` steps, and answers a question about it, or is -1. */
static int64_t after_migrating(const char *path, const Bytes *steps, uint32_t count, const char *question) {
    Db *db = db_open(path, true);
    schema_migrate(db, steps, count);
    int64_t answer = db->error.code ? -1 : rows_integer(db_query(db, question, &(Value){0}));
    db_close(db);
    return answer;
}

TEST(each_migration_runs_once_and_keeps_the_rows) {
    SCOPED_ARENA(arena);
    const char *path = arena_printf(&arena, "%s/db", scratch_folder(&arena));
    const Bytes steps[] = {STEP("CREATE TABLE t (n); INSERT INTO t VALUES (3)"),
                           STEP("UPDATE t SET n = n * 10"),
                           STEP("UPDATE t SET n = n + 1; -- and a last comment")};
    assert_int_equal(after_migrating(path, steps, 1, "SELECT n FROM t"), 3);
    assert_int_equal(after_migrating(path, steps, 3, "SELECT n FROM t"), 31);
    assert_int_equal(after_migrating(path, steps, 3, "SELECT n FROM t"), 31);
    assert_int_equal(after_migrating(path, steps, 2, "SELECT n FROM t"), -1);
}

TEST(a_migration_that_fails_changes_nothing) {
    SCOPED_ARENA(arena);
    const char *path = arena_printf(&arena, "%s/db", scratch_folder(&arena));
    const Bytes steps[] = {STEP("CREATE TABLE t (n); INSERT INTO t VALUES (3)"),
                           STEP("DELETE FROM t; DROP TABLE absent")};
    assert_int_equal(after_migrating(path, steps, 2, "SELECT n FROM t"), -1);
    assert_int_equal(after_migrating(path, steps, 1, "SELECT n FROM t"), 3);
}

TEST(the_database_of_another_program_is_refused) {
    SCOPED_ARENA(arena);
    const char *path = arena_printf(&arena, "%s/db", scratch_folder(&arena));
    assert_int_equal(after_migrating(path, NULL, 0, "CREATE TABLE theirs (n)"), 0);
    assert_int_equal(after_migrating(path, (Bytes[]){STEP("CREATE TABLE t (n)")}, 1, "SELECT 1"), -1);
}

static bool add_and_refuse_odd_ones(void *store, uint32_t index, Arena *arena, Error *error) {
    Db *db = store_write(store);
    collections_add(db, arena_printf(arena, "%03u", index));
    if (index % 2)
        store_refuse(db, ERROR_FORBIDDEN, "odd");
    return store_commit(db, error) == !(index % 2);
}

TEST(a_refused_write_is_undone_alone_among_those_that_share_its_commit) {
    SCOPED_ARENA(arena);
    enum { WRITES = 200 };
    Error error;
    Store *store = store_open(scratch_folder(&arena), 0, &error);
    assert_true(parallel_each(WRITES, 8, add_and_refuse_odd_ones, store, NULL, &error));
    uint32_t count;
    Db *db = store_read(store);
    const CollectionRecord *collections = collections_list(db, &arena, &count);
    assert_true(store_done(db, &error));
    assert_int_equal(count, WRITES / 2);
    for (uint32_t i = 0; i < count; i++)
        assert_string_equal(collections[i].name, arena_printf(&arena, "%03u", 2 * i));
    store_close(store);
}

RUN_TESTS(cmocka_unit_test(each_migration_runs_once_and_keeps_the_rows),
          cmocka_unit_test(a_migration_that_fails_changes_nothing),
          cmocka_unit_test(the_database_of_another_program_is_refused),
          cmocka_unit_test(a_refused_write_is_undone_alone_among_those_that_share_its_commit))
