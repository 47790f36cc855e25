#include "server/eval/bench.h"

#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "api/input.h"
#include "core/formats/ply_write.h"
#include "core/mesh/working.h"
#include "engine/digest.h"
#include "engine/generations/generations.h"
#include "engine/queue.h"
#include "engine/search/search.h"
#include "engine/writes/uploads.h"
#include "server/engine_options.h"
#include "server/files.h"
#include "server/progress.h"
#include "server/terminal.h"

#define COLLECTION "eval"
static const double POLL_SECONDS = 0.2;

static atomic_bool stop_asked; /* by a signal, which can be told nothing else */

static void ask_to_stop(int number) {
    (void)number;
    stop_asked = true;
}

static bool may_go_on(Error *error) {
    return !stop_asked || FAIL(error, ERROR_CANCELED, "interrupted");
}

/* A terminal gets a bar, and a log one line. */
static Progress *announce(const char *doing, double total, Arena *arena) {
    if (!terminal_is_live(STDERR_FILENO))
        fprintf(stderr, "%s\n", doing);
    return progress_new(doing, total, NULL, arena);
}

typedef struct {
    Step *step;
    void *context;
    Progress *progress;
} Watched;

static bool watched_step(void *context, uint32_t index, Arena *arena, Error *error) {
    Watched *watched = context;
    bool stepped = watched->step(watched->context, index, arena, error);
    progress_add(watched->progress, 1);
    return may_go_on(error) && stepped;
}

bool bench_each(const Bench *bench, const char *doing, uint32_t count, Step *step, void *context,
                Error *error) {
    SCOPED_ARENA(arena);
    Watched watched = {step, context, announce(doing, count, &arena)};
    /* Twice as many, so that helpers work while other threads wait for the disk. */
    uint32_t threads = 2 * bench->engine->options.workers;
    return parallel_each(count, threads, watched_step, &watched, NULL, error);
}

/* Waits for a task, whose id is 0 where it was refused. `progress` is optional. */
static bool await_task(const Call *call, int64_t id, Progress *progress) {
    for (json_t *task; id && (task = task_wait(call, id, POLL_SECONDS)) && may_go_on(call->error);) {
        if (input_error(task, call->error))
            return false;
        if (!json_is_null(json_object_get(task, "finished_at")))
            return true;
        if (progress)
            progress_set(progress, json_number_at(task, "progress"));
    }
    return false;
}

static bool train(const Call *call) {
    SCOPED_ARENA(arena);
    return await_task(call, collection_train(call), announce("Training", 1, &arena));
}

static bool fail_about(const char *path, Error *error) {
    bool is_named = error->code == ERROR_NO_FILE;
    return is_named ? false : FAIL(error, error->code, "%s: %s", path, error->message);
}

static Spool *spool_of(const Call *call, SpoolKind kind, Bytes content) {
    Spool *spool = spool_new(call->engine->store, kind, call->arena, call->error);
    if (!spool || !spool_write(spool, content, call->error))
        return NULL;
    spool_end(spool);
    return spool;
}

static Spool *spool_as_it_is(const Call *call, SpoolKind kind, const char *path) {
    g_autoptr(GError) failure = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, &failure);
    if (!file)
        return REFUSE(call, ERROR_NO_FILE, "%s", failure->message);
    return spool_of(call, kind, bytes_of(g_mapped_file_get_contents(file), g_mapped_file_get_length(file)));
}

/* A helper reads the file, as it would an upload. */
static Spool *spool_rotated(const Call *call, const char *path, Random random) {
    int fd = plain_file_open(path, call->arena, call->error);
    Digest digest;
    Model model;
    if (fd < 0 || !digest_file(call->ticket, fd, (ReadOptions){0}, call->arena, &digest, call->error) ||
        !model_unpack(digest.pieces[0].geometry.mesh, call->arena, &model, call->error))
        return NULL;
    Mat3 rotation = random_rotation(&random);
    Mesh rotated = mesh_transformed(&model.mesh, vec3(0, 0, 0), &rotation, call->arena);
    return spool_of(call, SPOOL_UPLOAD, ply_write(&rotated, (double[3]){0}, call->arena));
}

static const char *id_at(uint32_t place, Arena *arena) {
    return arena_printf(arena, "%u", place);
}

static bool upload_step(void *context, uint32_t place, Arena *arena, Error *error) {
    const Bench *bench = context;
    uint32_t member = bench->member_at[place];
    const char *path = bench->set->members[member].path;
    Call call = engine_call(bench->engine, COLLECTION, arena, error);
    Spool *file = bench->options.as_posed
                      ? spool_as_it_is(&call, SPOOL_UPLOAD, path)
                      : spool_rotated(&call, path, (Random){(uint64_t)bench->options.seed << 32 | member});
    bench->stored[member] =
        file &&
        await_task(&call, shape_put(&call, id_at(place, arena), (Upload){.spool = file}, (UploadOptions){0}),
                   NULL);
    if (!bench->stored[member] && error->code == ERROR_NOT_A_MESH) {
        complain(path, "left out, since it is not a mesh");
        return true;
    }
    return bench->stored[member] || fail_about(path, error);
}

static bool upload_all(Bench *bench, Arena *arena, Error *error) {
    EvalSet *set = bench->set;
    bench->member_at = NEW(arena, uint32_t, set->member_count);
    bench->place_of = NEW(arena, uint32_t, set->member_count);
    bench->stored = NEW(arena, bool, set->member_count);
    random_permutation(&(Random){bench->options.seed}, bench->member_at, set->member_count);
    for (uint32_t place = 0; place < set->member_count; place++)
        bench->place_of[bench->member_at[place]] = place;
    if (!bench_each(bench, "Uploading", set->member_count, upload_step, bench, error))
        return false;
    for (uint32_t m = 0; m < set->member_count; m++) {
        bench->stored_count += bench->stored[m];
        set->classes[set->members[m].class].size -= !bench->stored[m];
    }
    return true;
}

bool bench_open(EvalSet *set, BenchOptions options, Arena *arena, Bench *out, Error *error) {
    struct sigaction action = {.sa_handler = ask_to_stop, .sa_flags = SA_RESTART | SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    options.engine.folder = scratch_folder_new(arena, error);
    if (!options.engine.folder)
        return false;
    *out = (Bench){set, engine_kept(options.engine, arena, error), .options = options};
    if (!out->engine)
        return false;
    Call call = engine_call(out->engine, COLLECTION, arena, error);
    return await_task(&call, collection_configure(&call, options.settings), NULL) &&
           upload_all(out, arena, error) && (!options.train || train(&call));
}

typedef struct {
    double score, similarity;
    uint32_t place;
} Result;

static int best_first(const void *first, const void *second) {
    const Result *a = first, *b = second;
    if (a->score != b->score)
        return a->score < b->score ? 1 : -1;
    if (a->similarity != b->similarity)
        return a->similarity < b->similarity ? 1 : -1;
    return a->place < b->place ? -1 : 1;
}

/* The engine breaks ties by which upload ended first, and that differs from run to run. */
static bool ranking_of(const Bench *bench, const json_t *found, Arena *arena, Ranking *out) {
    uint32_t count = json_array_size(found);
    Result *results = NEW(arena, Result, count);
    for (uint32_t i = 0; i < count; i++) {
        const json_t *one = json_array_get(found, i);
        results[i] = (Result){json_number_at(one, "score"), json_number_at(one, "similarity"),
                              strtoul(json_text_at(one, "id"), NULL, 10)};
    }
    qsort(results, count, sizeof *results, best_first);
    *out = (Ranking){NEW(arena, uint32_t, count), count};
    for (uint32_t i = 0; i < count; i++)
        out->members[i] = bench->member_at[results[i].place];
    return found != NULL;
}

static SearchOptions search_options(const char *method, uint32_t limit) {
    return (SearchOptions){
        .mode = MODE_SIMILAR, .method = g_str_equal(method, "auto") ? NULL : method, .limit = limit};
}

bool bench_rank_member(const Bench *bench, uint32_t member, const char *method, Arena *arena, Ranking *out,
                       Error *error) {
    Call call = engine_call(bench->engine, COLLECTION, arena, error);
    SearchOptions options = search_options(method, bench->stored_count - 1);
    return ranking_of(bench, search_by_shape(&call, id_at(bench->place_of[member], arena), &options), arena,
                      out);
}

bool bench_rank_file(const Bench *bench, const char *path, const char *method, uint32_t limit, Arena *arena,
                     Ranking *out, Error *error) {
    Call call = engine_call(bench->engine, COLLECTION, arena, error);
    SearchOptions options = search_options(method, limit);
    const Spool *file = spool_as_it_is(&call, SPOOL_SCRATCH, path);
    return (file && ranking_of(bench, search_by_file(&call, file, 0, &options), arena, out)) ||
           fail_about(path, error);
}
