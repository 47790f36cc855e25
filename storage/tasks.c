#include "storage/tasks.h"

#include "storage/db.h"

enum { PRUNED_AT_ONCE = 2000 };

int64_t tasks_add(Db *db, const Task *task) {
    return INTEGER_OF(db,
                      "INSERT INTO tasks (collection, name, kind, lane, key, input, created_at) "
                      "VALUES (?, ?, ?, ?, ?, ?, " SQL_NOW ") RETURNING id",
                      INT(task->collection), TEXT(task->name), TEXT(task->kind), TEXT(task->lane),
                      TEXT(task->key), TEXT(task->input));
}

void tasks_hold_file(Db *db, int64_t task, const char *sha256) {
    EXECUTE(db, "INSERT OR IGNORE INTO task_files VALUES (?, ?)", INT(task), TEXT(sha256));
}

#define END_TASKS                                                                    \
    "UPDATE tasks SET status = ?, outcome = ?, input = '{}', finished_at = " SQL_NOW \
    " WHERE status = 'queued' "

bool tasks_end(Db *db, int64_t task, const char *status, const char *outcome) {
    return EXECUTE(db, END_TASKS "AND id = ?", TEXT(status), TEXT(outcome), INT(task));
}

void tasks_end_all(Db *db, int64_t collection, const char *status, const char *outcome) {
    EXECUTE(db, END_TASKS "AND collection = ?", TEXT(status), TEXT(outcome), INT(collection));
}

bool tasks_find(Db *db, int64_t id, Arena *arena, Task *out) {
    Rows rows =
        QUERY(db,
              "SELECT collection, name, kind, lane, key, status, created_at, finished_at, input, outcome "
              "FROM tasks WHERE id = ?",
              INT(id));
    if (!rows_next(rows))
        return false;
    *out = (Task){.id = id, .collection = row_int(rows, 0)};
    const char **texts[] = {&out->name,       &out->kind,        &out->lane,  &out->key,    &out->status,
                            &out->created_at, &out->finished_at, &out->input, &out->outcome};
    for (int i = 0; i < (int)COUNT_OF(texts); i++)
        *texts[i] = row_text(rows, i + 1, arena);
    return true;
}

RowList tasks_list(Db *db, const TaskQuery *query, Arena *arena) {
    /* Only the conditions that apply are written, so that the planner can use their indexes. */
    const char *sql =
        arena_printf(arena, "SELECT id FROM tasks WHERE id < ?1 %s %s %s %s ORDER BY id DESC LIMIT ?6",
                     query->status ? "AND status = ?2" : "", query->name ? "AND name = ?3" : "",
                     query->key ? "AND key = ?4" : "",
                     query->names ? "AND name IN (SELECT value FROM json_each(?5))" : "");
    const Value values[] = {INT(query->before ? query->before : INT64_MAX),
                            TEXT(query->status),
                            TEXT(query->name),
                            TEXT(query->key),
                            TEXT(query->names),
                            INT(query->limit),
                            {0}};
    return rows_list(db_query_once(db, sql, values), arena);
}

#define EARLIER                                                                                             \
    "SELECT 1 FROM tasks INDEXED BY tasks_by_lane WHERE status = 'queued' AND collection = own.collection " \
    "AND id < own.id "

RowList tasks_ready(Db *db, uint32_t limit, Arena *arena) {
    return rows_list(QUERY(db,
                           "SELECT id FROM tasks AS own WHERE status = 'queued' "
                           "AND NOT EXISTS (" EARLIER "AND lane IN (own.lane, '" LANE_OF_ALL "')) "
                           "AND (lane GLOB '/*' IS NOT TRUE OR NOT EXISTS (" EARLIER
                           "AND lane GLOB '/*' IS NOT TRUE)) "
                           "ORDER BY id LIMIT ?",
                           INT(limit)),
                     arena);
}

bool tasks_in_lane(Db *db, int64_t collection, const char *lane) {
    return INTEGER_OF(
        db,
        "SELECT 1 FROM tasks WHERE status = 'queued' AND collection = ? AND lane IN (?, '" LANE_OF_ALL "')",
        INT(collection), TEXT(lane));
}

uint32_t tasks_queued(Db *db, int64_t collection) {
    return INTEGER_OF(db,
                      "SELECT count(*) FROM tasks INDEXED BY tasks_by_lane "
                      "WHERE status = 'queued' AND ? IN (0, collection)",
                      INT(collection));
}

bool tasks_prune(Db *db, double seconds) {
    return EXECUTE(db,
                   "DELETE FROM tasks WHERE id IN (SELECT id FROM tasks "
                   "WHERE finished_at < strftime(" SQL_TIME ", 'now', -? || ' seconds') LIMIT ?)",
                   REAL(seconds), INT(PRUNED_AT_ONCE)) == PRUNED_AT_ONCE;
}

bool tasks_is_queued(Db *db, int64_t id) {
    return INTEGER_OF(db, "SELECT status = 'queued' FROM tasks WHERE id = ?", INT(id));
}
