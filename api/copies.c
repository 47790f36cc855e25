/* Comparing two shapes, and groups of duplicates. */
#include <float.h>
#include <glib.h>

#include "api/csv.h"
#include "api/handlers.h"
#include "engine/copies/comparing.h"
#include "engine/copies/duplicates.h"
#include "engine/queue.h"

static const double LARGEST_TOLERANCE = 1e15;

static bool compare(Request *request, const Compared sides[2]) {
    static const char *const ALIGNMENTS[] = {
        [ALIGN_NONE] = "none", [ALIGN_RIGID] = "rigid", [ALIGN_SCALED] = "scaled", [ALIGN_NONE + 1] = NULL};
    int alignment = ALIGN_RIGID;
    double tolerance = NAN;
    return parameter_choice(request, "align", ALIGNMENTS, &alignment) &&
           parameter_number(request, "tolerance", 0, LARGEST_TOLERANCE, &tolerance) &&
           reply_json(
               request, MHD_HTTP_OK,
               shapes_compare(&request->call, sides,
                              (CompareOptions){alignment, isnan(tolerance) ? 0 : fmax(tolerance, DBL_MIN)}));
}

bool get_comparison(Request *request) {
    return compare(request, (Compared[]){{.id = request->id}, {.id = request->other}});
}

/* Each side that no parameter names is the next file of the body. */
bool post_comparison(Request *request) {
    Compared sides[] = {{.id = parameter(request, "before")}, {.id = parameter(request, "after")}};
    if (request->file_count != (uint32_t)(!sides[BEFORE].id + !sides[AFTER].id))
        return FAIL(&request->error, ERROR_INVALID_REQUEST,
                    "send a form of two files, or one file with the id of a shape in before or after");
    for (uint32_t side = BEFORE, file = 0; side <= AFTER; side++) {
        sides[side].file = sides[side].id ? NULL : request->files[file++].spool;
        if (!parameter_unit(request, &sides[side].unit))
            return false;
    }
    return compare(request, sides);
}

static bool reply_csv(Request *request, const json_t *page) {
    static const char *const MEMBERS[] = {"id", "name", "format", "bytes", "sha256", "created_at", NULL};
    const char *csv = csv_of_groups(json_object_get(page, "groups"), MEMBERS, NULL, &request->arena);
    bool made = reply_bytes(request, "text/csv; charset=utf-8", bytes_of(csv, strlen(csv)));
    reply_as_download(request, "duplicates.csv");
    reply_header(request, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");
    return made;
}

bool get_duplicates(Request *request) {
    static const char *const FORMATS[] = {"json", "csv", NULL}, *const TRUTHS[] = {"false", "true", NULL};
    int csv = false, dismissed = false;
    if (!parameter_choice(request, "format", FORMATS, &csv) ||
        !parameter_choice(request, "dismissed", TRUTHS, &dismissed))
        return false;
    DuplicateListing listing = {NULL, dismissed, parameter(request, "cursor"),
                                csv ? UINT32_MAX : STANDARD_PAGE};
    if (!parameter_count(request, "limit", 1, LARGEST_PAGE, &listing.limit) ||
        !parameter_filter(request, &listing.filter))
        return false;
    const json_t *page = duplicates_list(&request->call, listing);
    return page && (csv ? reply_csv(request, page) : reply_json(request, MHD_HTTP_OK, page));
}

/* Whoever waits for the task gets the first page of groups. */
bool post_duplicates(Request *request) {
    double wait;
    int64_t id = parameter_wait(request, &wait) ? duplicates_find(&request->call) : 0;
    const json_t *task = id ? task_wait(&request->call, id, wait) : NULL;
    if (!task)
        return false;
    if (json_is_null(json_object_get(task, "finished_at")))
        return reply_json(request, MHD_HTTP_ACCEPTED, task);
    return json_is_null(json_object_get(task, "error")) ? get_duplicates(request)
                                                        : reply_task(request, id, 0, NULL);
}

bool put_dismissal(Request *request) {
    return reply_json(request, MHD_HTTP_OK, duplicates_dismiss(&request->call, request->id, true));
}

bool delete_dismissal(Request *request) {
    return reply_json(request, MHD_HTTP_OK, duplicates_dismiss(&request->call, request->id, false));
}
