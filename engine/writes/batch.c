#include <glib.h>

#include "core/base/table.h"
#include "engine/shapes.h"
#include "engine/threads.h"
#include "engine/writes/intake.h"
#include "engine/writes/unpack.h"
#include "engine/writes/uploads.h"
#include "storage/files.h"
#include "storage/folders.h"

enum { NAME_IN_ID = 60, HASH_IN_ID = 20 };

typedef struct {
    Run *run;
    UnpackedList files;
    const char **hashes; /* of each file's upload, which for an entry is the archive */
    const char **ids;    /* of each file, in a series */
    json_t **outcomes;
    atomic_uint done;
} Batch;

/* The scope takes part, so that callers who cannot see each other's shapes never meet on one id. */
static const char *id_for(const Call *call, const char *name, const char *sha256) {
    const char *text =
        arena_printf(call->arena, "%s\n%s\n%s", sha256, name, call->scope ? call->scope->text : "");
    const char *slash = strrchr(name, '/');
    char *stem = arena_printf(call->arena, "%.*s", NAME_IN_ID, slash ? slash + 1 : name);
    if (strrchr(stem, '.'))
        *strrchr(stem, '.') = '\0';
    g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
    return arena_printf(call->arena, "%s%s%.*s", stem, *stem ? "-" : "", HASH_IN_ID,
                        sha256_of_text(text).hex);
}

/* By the path inside the archive, so that the archive may be renamed. A path may come more than once. */
static const char **ids_in_series(const Batch *batch, const char *series) {
    const Call *call = &batch->run->call;
    const char *archive =
        json_text_at(json_array_get(json_object_get(batch->run->input, "files"), 0), "name");
    const char **ids = NEW(call->arena, const char *, batch->files.count);
    GHashTable *namesakes = table_new(g_str_hash, g_str_equal, NULL, call->arena);
    for (uint32_t i = 0; i < batch->files.count; i++) {
        const char *path = batch->files.at[i].name;
        path += g_str_has_prefix(path, archive) ? strlen(archive) : 0;
        if (!g_hash_table_contains(namesakes, path))
            g_hash_table_insert(namesakes, (void *)path, NEW(call->arena, uint32_t, 1));
        uint32_t *count = g_hash_table_lookup(namesakes, path);
        ids[i] = id_for(call, path, arena_printf(call->arena, "%u %s", (*count)++, series));
    }
    return ids;
}

static json_t *store_file(const Call *call, const Batch *batch, uint32_t index, const char *name) {
    Run *run = batch->run;
    const Unpacked *unpacked = &batch->files.at[index];
    const char *upload = batch->hashes[index];
    Intake file = intake_of(run, call->arena);
    file.spool = unpacked->spool;
    file.sha256 = file.spool ? file.spool->sha256.hex : upload;
    file.name = *name ? name : NULL;
    file.source = json_text_at(run->input, "source");
    file.id = batch->ids ? batch->ids[index] : id_for(call, name, file.sha256);
    Shape there;
    if (shape_open(call, file.id, &there)) {
        /* One that has lost its source was since put there by other means. */
        file.replaces = batch->ids && there.source &&
                        (!g_str_equal(there.sha256, file.sha256) || there.unit != file.unit);
        if (!file.replaces)
            return json_kept(shape_show(&there), call->arena);
        file.metadata = NULL;
    }
    file.fd = file.spool ? spool_reopen(file.spool, call->arena, call->error)
                         : files_open(call->engine->store, upload, call->arena, call->error);
    file.bytes = fd_size(file.fd);
    return file.fd < 0 ? NULL : intake(run, call, &file);
}

static bool store_step(void *context, uint32_t index, Arena *arena, Error *error) {
    Batch *batch = context;
    const Unpacked *unpacked = &batch->files.at[index];
    Call call = call_apart(&batch->run->call, arena, error);
    json_t *name = json_text(unpacked->name);
    json_t *outcome = batch->outcomes[index] = json_pack("{so}", "name", name);
    *error = unpacked->error;
    json_t *shape = error->code ? NULL : store_file(&call, batch, index, json_string_value(name));
    if (shape)
        json_object_update_new(outcome, json_pack("{ss ss ss*}", "status",
                                                  json_object_get(shape, "replaced") ? "added" : "present",
                                                  "id", json_text_at(shape, "id"), "warning",
                                                  json_text_at(shape, "warning")));
    else
        json_object_update_new(outcome,
                               json_pack("{ss so}", "status",
                                         unpacked->error.code == ERROR_NOT_A_MESH ? "skipped" : "failed",
                                         "error", json_error(error)));
    batch->run->progress = (float)++batch->done / batch->files.count;
    return shape || is_fault_of_file(error);
}

static bool unpack_all(Batch *batch) {
    const Call *call = &batch->run->call;
    json_t *uploads = json_object_get(batch->run->input, "files");
    for (uint32_t i = 0, known = 0; i < json_array_size(uploads); i++) {
        SCOPED_ARENA(scratch);
        const char *sha256 = json_text_at(json_array_get(uploads, i), "sha256");
        int fd = files_open(call->engine->store, sha256, &scratch, call->error);
        if (fd < 0 || !unpack(call, fd, json_text_at(json_array_get(uploads, i), "name"), &batch->files))
            return false;
        while (known < batch->files.count)
            *APPEND(call->arena, batch->hashes, known) = sha256;
    }
    return true;
}

/* A lone file that is refused fails the task, as it would a PUT. */
static json_t *summary(const Call *call, json_t *outcomes) {
    const json_t *lone =
        json_array_size(outcomes) == 1 ? json_object_get(json_array_get(outcomes, 0), "error") : NULL;
    if (lone)
        return REFUSE(call, error_named(json_text_at(lone, "code")), "%s", json_text_at(lone, "message"));
    json_t *result =
        json_pack("{sO si si si si}", "files", outcomes, "added", 0, "present", 0, "skipped", 0, "failed", 0);
    for (size_t i = 0; i < json_array_size(outcomes); i++) {
        json_t *count = json_object_get(result, json_text_at(json_array_get(outcomes, i), "status"));
        json_integer_set(count, json_integer_value(count) + 1);
    }
    return json_kept(result, call->arena);
}

static json_t *run_batch(Run *run) {
    const Call *call = &run->call;
    Batch batch = {.run = run};
    if (!unpack_all(&batch))
        return NULL;
    const char *series = json_text_at(run->input, "series");
    batch.ids = series ? ids_in_series(&batch, series) : NULL;
    batch.outcomes = NEW(call->arena, json_t *, batch.files.count);
    bool done = parallel_each(batch.files.count, 2 * call->engine->options.workers, store_step, &batch, NULL,
                              call->error);
    json_t *outcomes = json_kept(json_array(), call->arena);
    for (uint32_t i = 0; i < batch.files.count; i++)
        json_array_append_new(outcomes, batch.outcomes[i]);
    return done ? summary(call, outcomes) : NULL;
}

const TaskKind BATCH_TASK = {"post", .run = run_batch, .makes_collection = true};

int64_t shapes_post(const Call *call, const Upload *uploads, uint32_t count, UploadOptions options) {
    json_t *files = json_array();
    Spool **spools = NEW(call->arena, Spool *, count);
    for (uint32_t i = 0; i < count; i++) {
        spools[i] = uploads[i].spool;
        json_array_append_new(files,
                              json_pack("{so ss}", "name", json_text(uploads[i].name ? uploads[i].name : ""),
                                        "sha256", spools[i]->sha256.hex));
    }
    json_t *input = json_pack("{so sO* sf ss* ss*}", "files", files, "metadata", options.metadata, "unit",
                              options.unit, "source", options.source, "series", options.series);
    return task_submit(call, (Order){&BATCH_TASK, NULL, input, spools, count});
}
