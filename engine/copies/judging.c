#include "engine/copies/judging.h"

#include <glib.h>

#include "engine/threads.h"

enum { MOST_IN_JOB = 24 };

static void judge_one(const void *options, G_GNUC_UNUSED uint32_t index, const Specimen *subject,
                      Specimen candidate, void *verdict, Arena *arena) {
    *(Verdict *)verdict = verdict_on(subject, &candidate, *(const VerdictOptions *)options, arena);
}

bool job_judge(Work *work, Error *error) {
    return geometry_meet_each(work, judge_one, &PARCEL_TAKE(&work->in, VerdictOptions), sizeof(Verdict),
                              error);
}

bool subject_load(const Call *call, const Shape *shape, Subject *out) {
    out->shape = shape;
    return geometry_load(call->ticket, call->engine->store, shape, false, call->arena, &out->geometry,
                         call->error);
}

const char *content_of(const Shape *shape, Arena *arena) {
    return arena_printf(arena, "%s%s", shape->mesh, shape->mesh_error > 0 ? shape->sha256 : "");
}

/* Of two shapes of the same content. */
static Verdict verdict_of_twins(const Shape *shape) {
    const double *extent = shape->measures.extent;
    return verdict_identical(hypot(hypot(extent[0], extent[1]), extent[2]));
}

/* A shape of a content that has no verdict yet. */
typedef struct {
    Shape shape;
    Verdict verdict;
} Case;

typedef struct {
    const Call *call;
    Subject subject;
    Seeking seeking;
    bool originals;
    Case **cases;
    uint32_t count;
} Hearing;

static uint32_t cases_a_job(const Hearing *hearing) {
    return hearing->originals ? 1 : MOST_IN_JOB;
}

static bool run_job(void *context, uint32_t index, Arena *arena, Error *error) {
    const Hearing *hearing = context;
    const Call *call = hearing->call;
    Job job = {.kind = JOB_JUDGE, .input = {.arena = arena}};
    PARCEL_PUT(&job.input, VerdictOptions, {ALIGN_SCALED, hearing->seeking});
    geometry_put(&job.input, &hearing->subject.geometry, hearing->originals);
    Case *sent[MOST_IN_JOB];
    uint32_t count = 0, in_job = cases_a_job(hearing);
    for (uint32_t i = index * in_job; i < MIN((index + 1) * in_job, hearing->count); i++) {
        Geometry geometry;
        if (geometry_load(call->ticket, call->engine->store, &hearing->cases[i]->shape, hearing->originals,
                          arena, &geometry, error)) {
            geometry_put(&job.input, &geometry, hearing->originals);
            sent[count++] = hearing->cases[i];
        } else if (error->code != ERROR_NO_FILE) {
            return false;
        }
    }
    Parcel reply;
    if (!pool_run(call->ticket, &job, &reply, error))
        return hearing->originals && is_fault_of_file(error); /* too large: the weaker verdict stands */
    for (uint32_t i = 0; i < count; i++) {
        sent[i]->verdict = PARCEL_TAKE(&reply, Verdict);
        if (sent[i]->verdict.match.relation > RELATION_VARIANT)
            return FAIL(error, ERROR_INTERNAL, "a helper sent a verdict that does not exist");
    }
    return true;
}

static bool hear(Hearing *hearing) {
    uint32_t workers = pool_options(hearing->call->ticket.pool)->workers;
    uint32_t in_job = cases_a_job(hearing);
    return parallel_each((hearing->count + in_job - 1) / in_job, workers, run_job, hearing, NULL,
                         hearing->call->error);
}

static bool has_original(const Shape *shape) {
    return shape->mesh_error > 0 && (shape->file || !shape->row);
}

/* Hears again the cases that the originals may decide otherwise. */
static bool appeal(Hearing *hearing) {
    const Call *call = hearing->call;
    const Shape *subject = hearing->subject.shape;
    uint32_t count = 0;
    for (uint32_t i = 0; i < hearing->count; i++)
        if (hearing->cases[i]->verdict.doubtful &&
            (has_original(subject) || has_original(&hearing->cases[i]->shape)))
            hearing->cases[count++] = hearing->cases[i];
    hearing->count = count;
    hearing->originals = true;
    if (count > 0 && subject->row &&
        !geometry_load(call->ticket, call->engine->store, subject, true, call->arena,
                       &hearing->subject.geometry, call->error))
        return call->error->code == ERROR_NO_FILE;
    return hear(hearing);
}

Judged *judge_rows(const Call *call, const Subject *subject, RowList rows, Seeking seeking) {
    SCOPED_ARENA(arena);
    Call scratch = call_apart(call, &arena, call->error);
    Hearing hearing = {&scratch, *subject, seeking, .cases = NEW(&arena, Case *, rows.count)};
    Case *cases = NEW(&arena, Case, rows.count), **case_of = NEW(&arena, Case *, rows.count);
    Case own = {.verdict = verdict_of_twins(subject->shape)};
    g_autoptr(GHashTable) by_content = g_hash_table_new(g_str_hash, g_str_equal);
    if (subject->shape->mesh)
        g_hash_table_insert(by_content, (char *)content_of(subject->shape, &arena), &own);

    Db *db = store_read(call->engine->store);
    for (uint32_t i = 0; i < rows.count; i++) {
        case_of[i] = &cases[i];
        if (!shapes_at(db, rows.at[i], &arena, &cases[i].shape))
            continue;
        const char *content = content_of(&cases[i].shape, &arena);
        if (g_str_equal(cases[i].shape.sha256, subject->shape->sha256) &&
            cases[i].shape.unit == subject->shape->unit)
            g_hash_table_insert(by_content, (char *)content, &own);
        if (!g_hash_table_contains(by_content, content))
            g_hash_table_insert(by_content, (char *)content, hearing.cases[hearing.count++] = &cases[i]);
        case_of[i] = g_hash_table_lookup(by_content, content);
    }
    if (!store_done(db, call->error) || !hear(&hearing) || !appeal(&hearing))
        return NULL;
    Judged *judged = NEW(call->arena, Judged, rows.count);
    for (uint32_t i = 0; i < rows.count; i++)
        judged[i] = (Judged){rows.at[i], case_of[i]->verdict};
    return judged;
}
