#include "server/import/transfer.h"

#include "api/input.h"
#include "engine/pool/pool.h"
#include "engine/threads.h"
#include "storage/sha256.h"

enum { NAME_IN_ID = 60, HASH_IN_ID = 12 };

/* Seconds for which the server is asked to hold a reply. After that, an archive's progress shows. */
static const char MODEL_WAIT[] = "30", ARCHIVE_WAIT[] = "1";

typedef struct {
    const Transfer *transfer;
    File **files; /* those that need a request */
    uint32_t file_count;
    const Entry **doomed;
    uint32_t doomed_count;
    Progress *progress;
    pthread_mutex_t lock; /* for `doomed` and its arena */
    Arena *arena;
} Run;

/* One file's turn. */
typedef struct {
    Run *run;
    const File *file;
    Arena *arena;
    Error *error;
} Turn;

/* From the path, so that an upload that an interrupted import left in the queue is not added twice; but never
 * one that is in use, as by a file that has moved away from this path. */
static const char *free_id(const File *file, GHashTable *in_use, Arena *arena) {
    char *stem = arena_printf(arena, "%.*s", NAME_IN_ID, strrchr(file->source.path, '/') + 1);
    if (strrchr(stem, '.'))
        *strrchr(stem, '.') = '\0';
    g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
    for (uint32_t taken = 0;; taken++) {
        const char *text = arena_printf(arena, "%u %s %s", taken, file->source.machine, file->source.path);
        const char *id =
            arena_printf(arena, "%s%s%.*s", stem, *stem ? "-" : "", HASH_IN_ID, sha256_of_text(text).hex);
        if (!g_hash_table_contains(in_use, id))
            return id;
    }
}

static const char *valid_name(const File *file, Arena *arena) {
    return json_string_value(json_kept(json_text(file->name), arena));
}

static bool has_moved(const File *file, const Entry *entry) {
    return !g_str_equal(file->source.path, entry->source.path);
}

static json_t *send_call(const Turn *turn, HttpCall call) {
    return http_call(turn->run->transfer->client->http, call, turn->arena, turn->error);
}

/* `name` is optional. */
static bool relabel(const Turn *turn, const char *id, const Source *source, const char *name) {
    SCOPED_ARENA(arena);
    const Client *client = turn->run->transfer->client;
    json_t *changes =
        json_kept(json_pack("{ss ss*}", "source", source_text(source, &arena), "name", name), &arena);
    return http_call(client->http, (HttpCall){"PATCH", client_shape(client, id, &arena), .json = changes},
                     &arena, turn->error);
}

static void note(const Turn *turn, Outcome outcome) {
    report_add(turn->run->transfer->report, outcome);
}

static void doom(Run *run, const Entry *entry) {
    LOCKED(&run->lock);
    *APPEND(run->arena, run->doomed, run->doomed_count) = entry;
}

static bool relabel_all(const Turn *turn, bool moved) {
    const File *file = turn->file;
    Source source = file->source;
    source.sha256 = file->known->source.sha256;
    for (uint32_t i = 0; i < file->known->entry_count; i++) {
        const char *id = file->known->entries[i].id;
        if (!relabel(turn, id, &source, moved ? valid_name(file, turn->arena) : NULL))
            return false;
        note(turn, (Outcome){moved ? STATUS_MOVED : STATUS_UNCHANGED, file->name, .id = id});
    }
    progress_add(turn->run->progress, 1);
    return true;
}

/* A replaced shape keeps its metadata, and the name that a user may have given it. */
static bool send_model(const Turn *turn) {
    const Transfer *transfer = turn->run->transfer;
    const File *file = turn->file;
    const Entry *old = file->known ? file->known->entries : NULL;
    const char *id = old ? old->id : free_id(file, transfer->plan->stock->sources, turn->arena);
    const json_t *shape = send_call(
        turn, (HttpCall){"PUT",
                         client_shape(transfer->client, id, turn->arena),
                         {{"name", old && !has_moved(file, old) ? NULL : valid_name(file, turn->arena)},
                          {"source", source_text(&file->source, turn->arena)},
                          {"metadata", old ? NULL : transfer->metadata},
                          {"units", *file->source.units ? file->source.units : NULL},
                          {"wait", MODEL_WAIT}},
                         .file = file->source.path,
                         .progress = turn->run->progress});
    if (shape)
        note(turn, (Outcome){old ? STATUS_REPLACED : STATUS_ADDED, file->name, id,
                             .warning = json_text_at(shape, "warning")});
    return shape;
}

/* Takes the entry out of `left`, which holds those of the archive's earlier state by id. */
static bool settle_entry(const Turn *turn, const json_t *reply, const Source *source, GHashTable *left) {
    Outcome outcome = {STATUS_SKIPPED, json_text_at(reply, "name"), json_text_at(reply, "id"),
                       .warning = json_text_at(reply, "warning")};
    bool written = g_strcmp0(json_text_at(reply, "status"), "added") == 0;
    Error error;
    if (g_strcmp0(json_text_at(reply, "status"), "failed") == 0 && input_error(reply, &error)) {
        outcome.status = STATUS_FAILED;
        outcome.error = &error;
    } else if (outcome.id) {
        const Entry *old = g_hash_table_lookup(left, outcome.id);
        bool moved = old && has_moved(turn->file, old);
        bool taken_over =
            !old && g_hash_table_contains(turn->run->transfer->plan->stock->sources, outcome.id);
        g_hash_table_remove(left, outcome.id);
        if (!taken_over && !relabel(turn, outcome.id, source, moved ? outcome.name : NULL))
            return false;
        outcome.status = taken_over ? STATUS_SKIPPED
                         : !old     ? STATUS_ADDED
                         : written  ? STATUS_REPLACED
                         : moved    ? STATUS_MOVED
                                    : STATUS_UNCHANGED;
    }
    note(turn, outcome);
    return true;
}

static bool settle_archive(const Turn *turn, const json_t *reply, Source source) {
    const PlanOptions *options = &turn->run->transfer->plan->options;
    const Known *known = turn->file->known;
    GHashTable *left = table_new(g_str_hash, g_str_equal, NULL, turn->arena);
    for (uint32_t i = 0; known && i < known->entry_count; i++)
        g_hash_table_insert(left, (void *)known->entries[i].id, &known->entries[i]);
    bool whole = !json_integer_value(json_object_get(reply, "failed")), empty = true;
    source.retry = whole ? "" : source.retry;
    size_t i;
    const json_t *entry;
    json_array_foreach (json_object_get(reply, "files"), i, entry) {
        empty &= !json_text_at(entry, "id");
        if (!settle_entry(turn, entry, &source, left))
            return false;
    }
    /* What the archive no longer holds may only be in its damaged part. If it stays, it stays as out of date.
     */
    source.stamp = "";
    source.retry = "1";
    for (i = 0; known && i < known->entry_count; i++) {
        if (!g_hash_table_contains(left, known->entries[i].id))
            continue;
        if (options->sync && whole && (!empty || options->allow_empty))
            doom(turn->run, &known->entries[i]);
        else if (!relabel(turn, known->entries[i].id, &source, NULL))
            return false;
    }
    return true;
}

static bool send_archive(const Turn *turn) {
    const Transfer *transfer = turn->run->transfer;
    const File *file = turn->file;
    Source source = file->source;
    source.series = file->known ? source.series : free_id(file, transfer->plan->stock->series, turn->arena);
    source.sha256 = file->sha256;
    source.retry = "1";
    const json_t *reply =
        send_call(turn, (HttpCall){"POST",
                                   arena_printf(turn->arena, "%s/shapes", transfer->client->collection),
                                   {{"name", valid_name(file, turn->arena)},
                                    {"source", source_text(&source, turn->arena)},
                                    {"series", source.series},
                                    {"metadata", transfer->metadata},
                                    {"units", *source.units ? source.units : NULL},
                                    {"wait", ARCHIVE_WAIT}},
                                   .file = source.path,
                                   .progress = turn->run->progress});
    if (!reply && turn->error->code != ERROR_NOT_A_MESH)
        return false;
    if (!json_array_size(json_object_get(reply, "files")))
        note(turn, (Outcome){STATUS_SKIPPED, .name = file->name});
    return settle_archive(turn, reply, source);
}

/* Whether the other files may still succeed. */
static bool concerns_one_file(const Error *error) {
    Fault fault = error_fault(error->code);
    return is_fault_of_file(error) || fault == FAULT_REQUEST || fault == FAULT_NOT_FOUND ||
           error->code == ERROR_INTERNAL;
}

static bool take_turn(void *context, uint32_t index, Arena *arena, Error *error) {
    Run *run = context;
    Turn turn = {run, run->files[index], arena, error};
    Action action = action_for(turn.file);
    bool done = action == ACTION_TOUCH            ? relabel_all(&turn, false)
                : turn.file->kind == KIND_ARCHIVE ? send_archive(&turn)
                : action == ACTION_MOVE           ? relabel_all(&turn, true)
                                                  : send_model(&turn);
    if (!done && concerns_one_file(error))
        note(&turn, (Outcome){STATUS_FAILED, turn.file->name, .error = error});
    return done || concerns_one_file(error);
}

static bool remove_one(void *context, uint32_t index, Arena *arena, Error *error) {
    const Run *run = context;
    const Client *client = run->transfer->client;
    const Entry *entry = run->doomed[index];
    HttpCall call = {"DELETE", client_shape(client, entry->id, arena), .progress = run->progress};
    if (!http_call(client->http, call, arena, error) && error->code != ERROR_NO_SHAPE)
        return false;
    report_add(run->transfer->report, (Outcome){STATUS_REMOVED, entry->name, .id = entry->id});
    return true;
}

/* Hours may have passed since the listing: a shape that someone has written meanwhile is theirs. */
static bool remove_doomed(Run *run) {
    const Client *client = run->transfer->client;
    Stock now;
    if (!stock_load(client, &now))
        return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < run->doomed_count; i++)
        if (g_strcmp0(g_hash_table_lookup(now.sources, run->doomed[i]->id), run->doomed[i]->text) == 0)
            run->doomed[count++] = run->doomed[i];
    SCOPED_ARENA(arena);
    run->progress = progress_new("Removing", count, "shapes", &arena);
    return parallel_each(count, run->transfer->in_flight, remove_one, run, NULL, client->invocation->error);
}

/* Reports the files that need no request, and lists the work. */
static void prepare(Run *run) {
    const Plan *plan = run->transfer->plan;
    Report *report = run->transfer->report;
    for (uint32_t i = 0; i < plan->scan->unreadable_count; i++) {
        Error error;
        error_set(&error, ERROR_NO_FILE, "it cannot be read: %s",
                  g_strerror(plan->scan->unreadable[i].number));
        report_add(report, (Outcome){STATUS_FAILED, plan->scan->unreadable[i].path, .error = &error});
    }
    for (uint32_t i = 0; i < plan->scan->file_count; i++) {
        File *file = plan->scan->files[i];
        Action action = action_for(file);
        if (action == ACTION_NONE)
            report->counts[STATUS_UNCHANGED] += file->known->entry_count;
        else if (action == ACTION_SKIP || action == ACTION_FAIL)
            report_add(report, (Outcome){file->error ? STATUS_FAILED : STATUS_SKIPPED, file->name,
                                         .error = file->error});
        else
            *APPEND(run->arena, run->files, run->file_count) = file;
    }
    for (uint32_t i = 0; i < plan->vanished_count; i++)
        for (uint32_t e = 0; e < plan->vanished[i]->entry_count; e++)
            doom(run, &plan->vanished[i]->entries[e]);
}

bool transfer_run(const Transfer *transfer) {
    SCOPED_ARENA(arena);
    Run run = {transfer, .lock = PTHREAD_MUTEX_INITIALIZER, .arena = &arena};
    prepare(&run);
    run.progress = progress_new("Importing", run.file_count, "files", &arena);
    bool done = parallel_each(run.file_count, transfer->in_flight, take_turn, &run, NULL,
                              transfer->client->invocation->error);
    progress_end(run.progress);
    return done && (!run.doomed_count || remove_doomed(&run));
}

void transfer_rehearse(const Transfer *transfer) {
    static const Status FORESEEN[] = {[ACTION_TOUCH] = STATUS_UNCHANGED,
                                      [ACTION_MOVE] = STATUS_MOVED,
                                      [ACTION_ADD] = STATUS_ADDED,
                                      [ACTION_REPLACE] = STATUS_REPLACED};
    SCOPED_ARENA(arena);
    Run run = {transfer, .lock = PTHREAD_MUTEX_INITIALIZER, .arena = &arena};
    prepare(&run);
    for (uint32_t i = 0; i < run.file_count; i++)
        report_add(transfer->report,
                   (Outcome){FORESEEN[action_for(run.files[i])], .name = run.files[i]->name});
    for (uint32_t i = 0; i < run.doomed_count; i++)
        report_add(transfer->report, (Outcome){STATUS_REMOVED, run.doomed[i]->name, .id = run.doomed[i]->id});
}
