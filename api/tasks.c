#include "engine/tasks.h"

#include <glib.h>

#include "api/access.h"
#include "api/handlers.h"
#include "engine/queue.h"

bool get_tasks(Request *request) {
    static const char *const STATUSES[] = {"queued", "running", "succeeded", "failed", "canceled", NULL};
    TaskListing listing = {.status = parameter(request, "status"),
                           .collections = json_printed(request->key.collections, &request->arena),
                           .limit = STANDARD_PAGE};
    request->call.collection = parameter(request, "collection");
    return parameter_choice(request, "status", STATUSES, &(int){0}) &&
           parameter_cursor(request, &listing.before) &&
           parameter_count(request, "limit", 1, LARGEST_PAGE, &listing.limit) &&
           reply_json(request, MHD_HTTP_OK, task_list(&request->call, listing));
}

/* The id of the task that the path names, or 0 where the key cannot see one. */
static int64_t visible_task(Request *request) {
    int64_t id = 0;
    g_ascii_string_to_signed(request->id, 10, 1, INT64_MAX, &id, NULL);
    const json_t *task = task_get(&request->call, id);
    if (task && access_reaches(request, json_text_at(task, "collection")))
        return id;
    if (task || request->error.code == ERROR_NO_TASK)
        error_set(&request->error, ERROR_NO_TASK, "there is no task %s", request->id);
    return 0;
}

bool get_task(Request *request) {
    double wait = 0;
    int64_t id = visible_task(request);
    return id && (!parameter(request, "wait") || parameter_wait(request, &wait)) &&
           reply_json(request, MHD_HTTP_OK, task_wait(&request->call, id, wait));
}

bool delete_task(Request *request) {
    int64_t id = visible_task(request);
    return id && reply_json(request, MHD_HTTP_OK, task_cancel(&request->call, id));
}
