#include "engine/tasks.h"

#include <glib.h>
#include <math.h>

#include "engine/queue.h"
#include "storage/tasks.h"

static json_t *show(const Call *call, const Task *task) {
    bool succeeded = g_str_equal(task->status, "succeeded");
    float progress = task->finished_at ? -1 : queue_progress(call->engine->queue, task->id);
    json_t *outcome = json_parsed(task->outcome, call->arena);
    return json_pack("{sI ss ss ss? ss sf sO? sO? ss ss?}", "id", (json_int_t)task->id, "kind", task->kind,
                     "collection", task->name, "shape", task->lane && *task->lane != '/' ? task->lane : NULL,
                     "status", progress < 0 ? task->status : "running", "progress",
                     succeeded ? 1 : round(1000 * fmax(progress, 0)) / 1000, "result",
                     succeeded ? outcome : NULL, "error", succeeded ? NULL : outcome, "created_at",
                     task->created_at, "finished_at", task->finished_at);
}

json_t *task_get(const Call *call, int64_t id) {
    Task task;
    Db *db = store_read(call->engine->store);
    bool found =
        tasks_find(db, id, call->arena, &task) && (!call->scope || g_strcmp0(task.key, call->key) == 0);
    if (!store_done(db, call->error))
        return NULL;
    return found ? json_kept(show(call, &task), call->arena)
                 : REFUSE(call, ERROR_NO_TASK, "there is no task %ld", id);
}

json_t *task_list(const Call *call, TaskListing listing) {
    bool running = g_strcmp0(listing.status, "running") == 0;
    TaskQuery query = {running ? "queued" : listing.status,
                       call->collection,
                       call->scope ? call->key : NULL,
                       listing.collections,
                       listing.before,
                       running ? UINT32_MAX : listing.limit + 1};
    json_t *tasks = json_kept(json_array(), call->arena);
    Db *db = store_read(call->engine->store);
    RowList ids = tasks_list(db, &query, call->arena);
    uint32_t seen = 0;
    for (; seen < ids.count && (running || seen < listing.limit) && json_array_size(tasks) < listing.limit;
         seen++) {
        /* Only memory knows which of the queued ones are running. */
        bool wanted = g_strcmp0(query.status, "queued") != 0 ||
                      running == (queue_progress(call->engine->queue, ids.at[seen]) >= 0);
        Task task;
        if (wanted && tasks_find(db, ids.at[seen], call->arena, &task))
            json_array_append_new(tasks, show(call, &task));
    }
    if (!store_done(db, call->error))
        return NULL;
    const char *next = seen < ids.count ? arena_printf(call->arena, "%ld", ids.at[seen - 1]) : NULL;
    return json_kept(json_pack("{sO ss?}", "tasks", tasks, "next", next), call->arena);
}
