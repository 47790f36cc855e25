/* Tasks. Every change is one: a row that is committed before the client hears of it, and run by a few threads
 * in the order accepted. One that a crash cut short runs again, so its work must bear repeating. */
#pragma once

#include "engine/engine.h"
#include "storage/spool.h"

typedef struct Queue Queue;

/* A task that is running. */
typedef struct {
    Call call;
    int64_t id;
    json_t *input;
    _Atomic float progress; /* from 0 to 1 */
    bool ended;
} Run;

typedef struct {
    const char *name;
    /* One of the two. Each gives the result, or NULL on failure. `apply` is a change that needs no computing:
     * it is made at once unless its lane is busy, and fails by failing the transaction. */
    json_t *(*run)(Run *run);
    json_t *(*apply)(Db *db, const Call *call, json_t *input);
    bool makes_collection;
} TaskKind;

#define TASK_KINDS(X)  \
    X(PUT_TASK)        \
    X(BATCH_TASK)      \
    X(PATCH_TASK)      \
    X(DELETE_TASK)     \
    X(PRUNE_TASK)      \
    X(DUPLICATES_TASK) \
    X(TRAIN_TASK)      \
    X(RECODE_TASK)     \
    X(SETTINGS_TASK)

#define TASK_KIND_DECLARATION(name) extern const TaskKind name;
TASK_KINDS(TASK_KIND_DECLARATION)

typedef struct {
    const TaskKind *kind;
    const char *lane; /* see storage/tasks.h */
    json_t *input;    /* taken; an object */
    Spool **files;    /* kept until the task ends */
    uint32_t file_count;
} Order;

/* The task's id, or 0. */
int64_t task_submit(const Call *call, Order order);

/* The task as users see it, once it has ended or `seconds` have passed. The call needs no collection. */
json_t *task_wait(const Call *call, int64_t id, double seconds);
json_t *task_cancel(const Call *call, int64_t id);

/* Begins a write, which fails where the task has been canceled or interrupted, or its collection deleted. */
Db *run_write(const Run *run);

/* Commits that write and the task's success as one. Gives `result`, or NULL on failure. */
json_t *run_commit(Run *run, Db *db, json_t *result);

/* Changes many shapes, in transactions small enough that no upload waits long. */
typedef void RowChange(void *context, Db *db, int64_t row, Arena *arena);
bool run_change_each(Run *run, RowList rows, RowChange *change, void *context);

/* For the engine's own start and end. */
Queue *queue_new(Engine *engine);
void queue_start(Queue *queue);
void queue_interrupt(Queue *queue);
void queue_free(Queue *queue);

/* Stops the running tasks of a collection, whose rows the caller has ended. */
void queue_abandon(Queue *queue, int64_t collection);

/* Fails where the queue is full, or the disk has no room for an upload of `bytes` beside what the queued ones
 * will take. */
bool queue_has_room(Engine *engine, uint64_t bytes, Error *error);

/* The progress of a task, or -1 where it is not running. */
float queue_progress(Queue *queue, int64_t task);
