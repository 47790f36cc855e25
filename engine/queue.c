#include "engine/queue.h"

#include <glib.h>
#include <string.h>

#include "engine/collection.h"
#include "engine/housekeeping.h"
#include "engine/tasks.h"
#include "engine/threads.h"
#include "storage/files.h"
#include "storage/tasks.h"

enum { BYTES_DERIVED = 200000 };       /* from a usual upload: its working mesh and signatures */
static const double RETRY_SECONDS = 1; /* after the database has failed */

/* A thread that runs tasks. There are more than helpers, so that none idles while a task waits for the disk.
 */
typedef struct {
    Queue *queue;
    pthread_t thread;
    Task task; /* its id is 0 between tasks */
    Run run;
    atomic_bool cancel;
} Runner;

struct Queue {
    Engine *engine;
    pthread_mutex_t lock;
    pthread_cond_t ready, ended;
    uint64_t endings;
    uint32_t runner_count, started;
    Runner runners[];
};

static const TaskKind *kind_named(const char *name) {
#define TASK_KIND_ROW(kind) &(kind),
    static const TaskKind *const KINDS[] = {TASK_KINDS(TASK_KIND_ROW) NULL};
    const TaskKind *const *kind = KINDS;
    while (*kind && strcmp((*kind)->name, name) != 0)
        kind++;
    return *kind;
}

static void announce_ending(Queue *queue) {
    queue->endings++;
    pthread_cond_broadcast(&queue->ended);
    pthread_cond_signal(&queue->ready);
    housekeeper_nudge(queue->engine->housekeeper);
}

static uint32_t refuse_when_full(Db *db, const Engine *engine) {
    uint32_t most = engine->options.most_queued, queued = tasks_queued(db, 0);
    if (most && queued >= most)
        store_refuse(db, ERROR_OVERLOADED, "%u tasks are waiting, which is the limit: try again shortly",
                     most);
    return queued;
}

bool queue_has_room(Engine *engine, uint64_t bytes, Error *error) {
    Db *db = store_read(engine->store);
    uint64_t promised = (uint64_t)refuse_when_full(db, engine) * BYTES_DERIVED;
    return store_done(db, error) && spool_has_room(engine->store, SPOOL_UPLOAD, promised + bytes, error);
}

static int64_t record(const Call *call, const Order *order) {
    Db *db = store_write(call->engine->store);
    if (order->kind->makes_collection)
        collection_ensure(db, call->collection);
    Collection collection;
    collection_load(db, call->collection, call->arena, &collection);
    bool at_once = order->kind->apply && !tasks_in_lane(db, collection.id, order->lane);
    if (order->kind->makes_collection)
        refuse_when_full(db, call->engine);
    int64_t id = tasks_add(db, &(Task){.collection = collection.id,
                                       .name = call->collection,
                                       .kind = order->kind->name,
                                       .lane = order->lane,
                                       .key = call->key,
                                       .input = json_printed(order->input, call->arena)});
    for (uint32_t i = 0; i < order->file_count; i++)
        tasks_hold_file(db, id, order->files[i]->sha256.hex);
    if (at_once)
        tasks_end(db, id, "succeeded", json_printed(order->kind->apply(db, call, order->input), call->arena));
    return store_commit(db, call->error) ? id : 0;
}

int64_t task_submit(const Call *call, Order order) {
    json_kept(order.input, call->arena);
    if (call->scope)
        json_object_set_new(order.input, "scope", json_text(call->scope->text));
    for (uint32_t i = 0; i < order.file_count; i++)
        if (!files_sync(order.files[i], call->error))
            return 0;
    files_hold(call->engine->store);
    bool kept = true;
    for (uint32_t i = 0; kept && i < order.file_count; i++)
        kept = files_keep(order.files[i], call->error);
    int64_t id = kept ? record(call, &order) : 0;
    files_let_go(call->engine->store);

    Queue *queue = call->engine->queue;
    LOCKED(&queue->lock);
    pthread_cond_signal(&queue->ready);
    housekeeper_nudge(call->engine->housekeeper);
    return id;
}

static uint64_t endings_of(Queue *queue) {
    LOCKED(&queue->lock);
    return queue->endings;
}

static bool await_ending(Queue *queue, uint64_t seen, double deadline) {
    LOCKED(&queue->lock);
    while (queue->endings == seen && !queue->engine->interrupted &&
           wait_until(&queue->ended, &queue->lock, deadline))
        continue;
    return queue->endings != seen && clock_now() < deadline;
}

json_t *task_wait(const Call *call, int64_t id, double seconds) {
    Queue *queue = call->engine->queue;
    double deadline = clock_now() + seconds;
    for (bool more = seconds > 0;;) {
        ArenaMark mark = arena_mark(call->arena);
        uint64_t seen = endings_of(queue);
        json_t *task = task_get(call, id);
        if (!task || !more || !json_is_null(json_object_get(task, "finished_at")))
            return task;
        arena_release(call->arena, mark);
        more = await_ending(queue, seen, deadline);
    }
}

static void stop_running(Queue *queue, int64_t task, int64_t collection) {
    LOCKED(&queue->lock);
    for (Runner *runner = queue->runners; runner < queue->runners + queue->runner_count; runner++)
        if (runner->task.id && (runner->task.id == task || runner->task.collection == collection))
            runner->cancel = true;
    announce_ending(queue);
}

json_t *task_cancel(const Call *call, int64_t id) {
    Error canceled = {ERROR_CANCELED, "the task was canceled"};
    Db *db = store_write(call->engine->store);
    tasks_end(db, id, "canceled", json_printed(json_kept(json_error(&canceled), call->arena), call->arena));
    if (!store_commit(db, call->error))
        return NULL;
    stop_running(call->engine->queue, id, 0);
    return task_get(call, id);
}

void queue_abandon(Queue *queue, int64_t collection) {
    stop_running(queue, 0, collection);
}

float queue_progress(Queue *queue, int64_t task) {
    LOCKED(&queue->lock);
    for (const Runner *runner = queue->runners; runner < queue->runners + queue->runner_count; runner++)
        if (runner->task.id == task)
            return runner->run.progress;
    return -1;
}

Db *run_write(const Run *run) {
    Db *db = store_write(run->call.engine->store);
    if (*run->call.ticket.cancel || !tasks_is_queued(db, run->id))
        store_refuse(db, ERROR_CANCELED, "the task was canceled");
    return db;
}

json_t *run_commit(Run *run, Db *db, json_t *result) {
    tasks_end(db, run->id, "succeeded", json_printed(result, run->call.arena));
    run->ended = store_commit(db, run->call.error);
    return run->ended ? result : NULL;
}

bool run_change_each(Run *run, RowList rows, RowChange *change, void *context) {
    enum { ROWS_AT_ONCE = 200 };
    for (uint32_t first = 0; first < rows.count; first += ROWS_AT_ONCE) {
        SCOPED_ARENA(arena);
        Db *db = run_write(run);
        for (uint32_t i = first; i < MIN(first + ROWS_AT_ONCE, rows.count); i++)
            change(context, db, rows.at[i], &arena);
        if (!store_commit(db, run->call.error))
            return false;
        run->progress = (float)first / rows.count;
    }
    return true;
}

/* A canceled task may still be running, and its lane is busy until it has stopped. */
static bool is_taken(const Queue *queue, const Task *task) {
    for (const Runner *runner = queue->runners; runner < queue->runners + queue->runner_count; runner++)
        if (runner->task.id == task->id || (runner->task.id && runner->task.collection == task->collection &&
                                            task->lane && g_strcmp0(runner->task.lane, task->lane) == 0))
            return true;
    return false;
}

/* False once the engine is interrupted. */
static bool claim(Runner *runner, Arena *arena) {
    Queue *queue = runner->queue;
    LOCKED(&queue->lock);
    while (!queue->engine->interrupted) {
        Db *db = store_read(queue->engine->store);
        RowList ready = tasks_ready(db, queue->runner_count, arena);
        Task task;
        bool found = false;
        for (uint32_t i = 0; !found && i < ready.count; i++)
            found = tasks_find(db, ready.at[i], arena, &task) && !is_taken(queue, &task);
        bool read = store_done(db, &(Error){0});
        if (read && found) {
            runner->task = task;
            runner->run = (Run){.id = task.id};
            runner->cancel = false;
            pthread_cond_signal(&queue->ready); /* there may be more */
            return true;
        }
        arena_clear(arena);
        if (read)
            pthread_cond_wait(&queue->ready, &queue->lock);
        else
            wait_until(&queue->ready, &queue->lock, clock_now() + RETRY_SECONDS);
    }
    return false;
}

static json_t *perform(Run *run, const TaskKind *kind) {
    const char *scope = json_text_at(run->input, "scope");
    run->call.scope = scope ? filter_parse(scope, run->call.arena, run->call.error) : NULL;
    if (scope && !run->call.scope)
        return NULL;
    if (!kind)
        return REFUSE(&run->call, ERROR_INTERNAL, "this version does not know the task's kind");
    if (kind->run)
        return kind->run(run);
    Db *db = run_write(run);
    return run_commit(run, db, kind->apply(db, &run->call, run->input));
}

/* False where the task is still queued, since not even its end could be written. */
static bool run_to_end(Runner *runner, Arena *arena) {
    Engine *engine = runner->queue->engine;
    const Task *task = &runner->task;
    Run *run = &runner->run;
    Error error = {0};
    run->input = json_parsed(task->input, arena);
    run->call = (Call){engine, task->name, NULL, task->key, {engine->pool, PRIORITY_TASK, &runner->cancel},
                       arena,  &error};
    json_t *result = perform(run, kind_named(task->kind));
    if (run->ended || (!result && engine->interrupted))
        return true;
    if (!result)
        log_event(engine->options.log, error_fault(error.code) == FAULT_OURS ? LOG_ERROR : LOG_INFO,
                  "a task failed",
                  json_pack("{sI ss so}", "task", (json_int_t)task->id, "kind", task->kind, "error",
                            json_error(&error)));
    Db *db = store_write(engine->store);
    tasks_end(db, task->id, result ? "succeeded" : "failed",
              json_printed(result ? result : json_kept(json_error(&error), arena), arena));
    return store_commit(db, &error);
}

static void *run_tasks(void *argument) {
    Runner *runner = argument;
    Queue *queue = runner->queue;
    SCOPED_ARENA(arena);
    for (; claim(runner, &arena); arena_clear(&arena)) {
        if (!run_to_end(runner, &arena))
            g_usleep(RETRY_SECONDS * G_USEC_PER_SEC);
        LOCKED(&queue->lock);
        runner->task = (Task){0};
        announce_ending(queue);
    }
    return NULL;
}

Queue *queue_new(Engine *engine) {
    uint32_t count = 2 * engine->options.workers + 2;
    Queue *queue = g_malloc0(sizeof(Queue) + count * sizeof(Runner));
    queue->engine = engine;
    queue->runner_count = count;
    pthread_mutex_init(&queue->lock, NULL);
    pthread_cond_init(&queue->ready, NULL);
    pthread_cond_init(&queue->ended, NULL);
    return queue;
}

void queue_start(Queue *queue) {
    for (; queue->started < queue->runner_count; queue->started++) {
        Runner *runner = &queue->runners[queue->started];
        runner->queue = queue;
        runner->thread = thread_start(run_tasks, runner);
    }
}

void queue_interrupt(Queue *queue) {
    LOCKED(&queue->lock);
    for (uint32_t i = 0; i < queue->runner_count; i++)
        queue->runners[i].cancel = true;
    pthread_cond_broadcast(&queue->ready);
    pthread_cond_broadcast(&queue->ended);
}

void queue_free(Queue *queue) {
    for (uint32_t i = 0; i < queue->started; i++)
        pthread_join(queue->runners[i].thread, NULL);
    g_free(queue);
}
