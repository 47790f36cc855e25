#include "engine/signing.h"

#include <glib.h>

#include "engine/settings.h"
#include "engine/threads.h"

enum { VOCABULARIES_KEPT = 12 };

/* The vocabularies that a helper has laid out. */
typedef struct {
    uint64_t clock;
    struct Loaded {
        Codebook codebook;
        const void *words;
        uint64_t used; /* 0: the place is free */
        Arena arena;
    } at[VOCABULARIES_KEPT];
} Shelf;

static bool same_vocabulary(const Codebook *a, const Codebook *b) {
    if (a->origin != ORIGIN_BUILT_IN || b->origin != ORIGIN_BUILT_IN)
        return a->id == b->id;
    return a->method == b->method &&
           method_settings_agree(method_at(a->method), &a->settings, &b->settings, false);
}

const void *work_vocabulary(Work *work, const Codebook *codebook, Bytes words) {
    if (!*work->memory)
        *work->memory = g_new0(Shelf, 1);
    Shelf *shelf = *work->memory;
    struct Loaded *oldest = shelf->at;
    for (struct Loaded *each = shelf->at; each < shelf->at + VOCABULARIES_KEPT; each++) {
        if (each->used && same_vocabulary(&each->codebook, codebook)) {
            each->used = ++shelf->clock;
            return each->words;
        }
        oldest = each->used < oldest->used ? each : oldest;
    }
    const Method *method = method_at(codebook->method);
    arena_clear(&oldest->arena);
    if (codebook->origin == ORIGIN_BUILT_IN)
        words = method->builtin();
    else
        words.data = NEW_COPY(&oldest->arena, uint8_t, words.size, words.data);
    oldest->codebook = *codebook;
    oldest->words = method->load(words, &oldest->codebook.settings, &oldest->arena);
    oldest->used = ++shelf->clock;
    return oldest->words;
}

bool job_sign(Work *work, Error *error) {
    Model model;
    if (!geometry_take(work, &model, error))
        return false;
    while (parcel_has_more(&work->in)) {
        Codebook codebook = PARCEL_TAKE(&work->in, Codebook);
        const void *words = work_vocabulary(work, &codebook, parcel_take(&work->in));
        parcel_put(&work->out, method_sign(method_at(codebook.method), &model.mesh, words, &codebook.settings,
                                           work->arena));
    }
    return true;
}

bool codebook_wants_original(const Codebook *codebook) {
    const Method *method = method_at(codebook->method);
    return method->wants_original && method->wants_original(&codebook->settings);
}

typedef struct {
    Ticket ticket;
    const Geometry *geometry;
    Signing *signings;
    uint32_t *starts; /* job i does the signings from starts[i] to starts[i + 1] */
} Jobs;

static bool run_job(void *context, uint32_t index, Arena *arena, Error *error) {
    const Jobs *jobs = context;
    Signing *first = jobs->signings + jobs->starts[index], *end = jobs->signings + jobs->starts[index + 1];
    Job job = {.kind = JOB_SIGN, .input = {.arena = arena}};
    geometry_put(&job.input, jobs->geometry, codebook_wants_original(&first->codebook));
    for (const Signing *each = first; each < end; each++) {
        PARCEL_PUT(&job.input, Codebook, each->codebook);
        parcel_put(&job.input, each->words);
    }
    Parcel reply;
    if (!pool_run(jobs->ticket, &job, &reply, error))
        return false;
    for (Signing *each = first; each < end; each++)
        each->signature = parcel_take(&reply);
    return true;
}

bool sign(Ticket ticket, const Geometry *geometry, Signing *signings, uint32_t count, Arena *arena,
          Error *error) {
    uint32_t threads = ticket.priority == PRIORITY_QUERY ? pool_options(ticket.pool)->workers : 1,
             job_count = 0;
    Jobs jobs = {ticket, geometry, signings, NEW(arena, uint32_t, count + 1)};
    for (uint32_t i = 0; i < count; i++)
        if (i == 0 || threads > 1 ||
            codebook_wants_original(&signings[i].codebook) !=
                codebook_wants_original(&signings[i - 1].codebook))
            jobs.starts[job_count++] = i;
    jobs.starts[job_count] = count;
    return parallel_each(job_count, threads, run_job, &jobs, arena, error);
}

json_t *signatures_show(const Signatures *signatures, MethodSet methods) {
    json_t *shown = json_object();
    for (MethodId id = 0; id < METHOD_COUNT; id++)
        if (methods & METHOD_BIT(id))
            json_object_set_new(shown, method_at(id)->name,
                                signatures->of[id].size ? method_at(id)->show(signatures->of[id])
                                                        : json_null());
    return shown;
}
