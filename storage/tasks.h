/* Tasks: the durable queue. A task stays `queued` here until it ends, so one that was running when the
 * process died simply runs again. */
#pragma once

#include "storage/store.h"

/* A collection's tasks of one lane run in order. A lane is a shape's id, NULL, or for a task on the whole
 * collection a name with a slash before it: such a task waits for the earlier writes to shapes too. And this
 * one also makes all later tasks wait. */
#define LANE_OF_ALL "/all"

typedef struct {
    int64_t id, collection;
    const char *name; /* the collection's */
    const char *kind;
    const char *lane;
    const char *key;
    const char *status;
    const char *created_at, *finished_at;
    const char *input;
    const char *outcome; /* JSON: the result, or the error */
} Task;

int64_t tasks_add(Db *db, const Task *task);

/* Keeps a file until the task ends. */
void tasks_hold_file(Db *db, int64_t task, const char *sha256);

/* False where it has ended already. */
bool tasks_end(Db *db, int64_t task, const char *status, const char *outcome);
void tasks_end_all(Db *db, int64_t collection, const char *status, const char *outcome);

bool tasks_find(Db *db, int64_t id, Arena *arena, Task *out);
bool tasks_is_queued(Db *db, int64_t id);

/* Each part that is not NULL narrows a list. */
typedef struct {
    const char *status, *name, *key;
    const char *names; /* a JSON list */
    int64_t before;
    uint32_t limit;
} TaskQuery;

/* Ids, newest first. */
RowList tasks_list(Db *db, const TaskQuery *query, Arena *arena);

/* The ids of the oldest queued tasks that wait for no other. */
RowList tasks_ready(Db *db, uint32_t limit, Arena *arena);

/* Whether a new task of this lane would have to wait. */
bool tasks_in_lane(Db *db, int64_t collection, const char *lane);

/* Of one collection or, for 0, of all. */
uint32_t tasks_queued(Db *db, int64_t collection);

/* Removes some tasks that ended over `seconds` ago, and says whether more are left. */
bool tasks_prune(Db *db, double seconds);
