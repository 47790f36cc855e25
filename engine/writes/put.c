#include <glib.h>

#include "engine/search/search.h"
#include "engine/writes/intake.h"
#include "engine/writes/uploads.h"
#include "storage/files.h"
#include "storage/folders.h"

static bool lists(const json_t *results, const json_t *result) {
    for (size_t i = 0; i < json_array_size(results); i++)
        if (json_equal(json_object_get(json_array_get(results, i), "id"), json_object_get(result, "id")))
            return true;
    return false;
}

/* Runs after the commit: so of two copies that arrive together, the later sees the earlier. */
static bool add_matches(const Call *call, json_t *shape, uint32_t checks) {
    json_t *matches = json_array();
    json_object_set_new(shape, "matches", matches);
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        if (!(checks >> mode & 1))
            continue;
        SearchOptions options = {.mode = mode, .limit = STANDARD_LIMIT, .without_parts = true};
        json_t *results = search_by_shape(call, json_text_at(shape, "id"), &options);
        if (!results)
            return false;
        for (size_t i = 0; i < json_array_size(results); i++)
            if (!lists(matches, json_array_get(results, i)))
                json_array_append(matches, json_array_get(results, i));
    }
    return true;
}

/* So that an upload is not stored and then reported as failed. */
static bool can_check(const Call *call, uint32_t checks) {
    Collection collection;
    bool can = !checks || collection_open(call, &collection);
    for (Mode mode = 0; can && mode < MODE_COUNT; mode++)
        can = !(checks >> mode & 1) || mode_is_offered(&collection, mode, call->error);
    return can;
}

static json_t *run_put(Run *run) {
    const Call *call = &run->call;
    uint32_t checks = json_integer_value(json_object_get(run->input, "checks"));
    Intake file = intake_of(run, call->arena);
    file.id = json_text_at(run->input, "id");
    file.name = json_text_at(run->input, "name");
    file.source = json_text_at(run->input, "source");
    file.sha256 = json_text_at(run->input, "sha256");
    file.fd = files_open(call->engine->store, file.sha256, call->arena, call->error);
    file.bytes = fd_size(file.fd);
    file.replaces = true;
    file.ends_run = !checks;
    json_t *shape = file.fd >= 0 && can_check(call, checks) ? intake(run, call, &file) : NULL;
    if (!shape || !checks || add_matches(call, shape, checks))
        return shape;
    if (call->error->code == ERROR_CANCELED)
        return NULL;
    /* The shape is stored, so the task has succeeded: and no list must pass for "nothing matches". */
    json_object_del(shape, "matches");
    json_object_set_new(shape, "check_error", json_error(call->error));
    return shape;
}

const TaskKind PUT_TASK = {"put", .run = run_put, .makes_collection = true};

int64_t shape_put(const Call *call, const char *id, Upload upload, UploadOptions options) {
    json_t *input = json_pack("{ss ss so so sO* sf si}", "id", id, "sha256", upload.spool->sha256.hex, "name",
                              json_text(upload.name), "source", json_text(options.source), "metadata",
                              options.metadata, "unit", options.unit, "checks", options.checks);
    return task_submit(call, (Order){&PUT_TASK, id, input, &upload.spool, 1});
}
