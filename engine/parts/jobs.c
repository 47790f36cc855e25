#include "engine/parts/jobs.h"

#include <glib.h>

#include "storage/signatures.h"

enum { SECONDS = 120 };

static Job job_for(JobKind kind, const PartQuery *query, Arena *arena) {
    Job job = {.kind = kind, .input = {.arena = arena}, .seconds = SECONDS};
    geometry_put(&job.input, query->geometry, false);
    return job;
}

static const Lexicon *take_lexicon(Work *work) {
    return signing_take(work, &(Codebook){0});
}

static QueryKeys take_keys(Parcel *parcel) {
    Bytes bytes = parcel_take(parcel);
    return (QueryKeys){(const QueryKey *)bytes.data, bytes.size / sizeof(QueryKey)};
}

bool job_part_keys(Work *work, Error *error) {
    Model model;
    if (!geometry_take(work, &model, error))
        return false;
    QueryKeys keys = query_keys(query_pieces(&model.mesh, work->arena), take_lexicon(work), work->arena);
    parcel_put(&work->out, bytes_of(keys.at, keys.count * sizeof *keys.at));
    return true;
}

bool part_query_describe(PartQuery *query) {
    const Call *call = query->call;
    Job job = job_for(JOB_PART_KEYS, query, call->arena);
    signing_put(&job.input, &(Signing){.codebook = query->codebook});
    Parcel reply;
    if (!pool_run(call->ticket, &job, &reply, call->error))
        return false;
    query->keys = take_keys(&reply);
    /* The server indexes by these, and trusts no helper that far. */
    bool sound = true;
    for (uint32_t k = 0; k < query->keys.count; k++)
        for (int p = 0; p < PROBED_WORDS; p++)
            sound &= query->keys.at[k].words[p] < LEXICON_WORDS && query->keys.at[k].piece < MOST_PIECES;
    return sound || FAIL(call->error, ERROR_INTERNAL, "a helper gave keypoints that are out of range");
}

bool job_part_leads(Work *work, Error *error) {
    Model model;
    if (!geometry_take(work, &model, error))
        return false;
    const Lexicon *lexicon = take_lexicon(work);
    QueryKeys keys = take_keys(&work->in);
    Bytes listed = parcel_take(&work->in);
    Candidates candidates = {(Candidate *)listed.data, listed.size / sizeof(Candidate)};
    Bytes *signatures = NEW(work->arena, Bytes, candidates.count);
    for (uint32_t c = 0; c < candidates.count; c++)
        signatures[c] = c && candidates.at[c].row == candidates.at[c - 1].row ? signatures[c - 1]
                                                                              : parcel_take(&work->in);
    Leads leads =
        shortlist(query_pieces(&model.mesh, work->arena), keys, candidates, signatures, lexicon, work->arena);
    parcel_put(&work->out, bytes_of(leads.at, leads.count * sizeof *leads.at));
    return true;
}

bool part_query_shortlist(const PartQuery *query, Candidates candidates, Leads *out) {
    const Call *call = query->call;
    SCOPED_ARENA(arena);
    Job job = job_for(JOB_PART_LEADS, query, &arena);
    signing_put(&job.input, &(Signing){.codebook = query->codebook});
    parcel_put(&job.input, bytes_of(query->keys.at, query->keys.count * sizeof(QueryKey)));
    parcel_put(&job.input, bytes_of(candidates.at, candidates.count * sizeof(Candidate)));
    Db *db = store_read(call->engine->store);
    for (uint32_t c = 0; c < candidates.count; c++)
        if (c == 0 || candidates.at[c].row != candidates.at[c - 1].row)
            parcel_put(&job.input, signatures_get(db, query->codebook.id, candidates.at[c].row, &arena));
    Parcel reply;
    if (!store_done(db, call->error) || !pool_run(call->ticket, &job, &reply, call->error))
        return false;
    Bytes leads = parcel_take(&reply);
    out->count = MIN(leads.size / sizeof(Lead), MOST_LEADS);
    out->at = NEW_COPY(call->arena, Lead, out->count, leads.data);
    return true;
}

static void verify_one(const void *leads, uint32_t index, const Specimen *query, Specimen result,
                       void *finding, Arena *arena) {
    *(Finding *)finding = verify_lead(query, result, (const Lead *)leads + index, arena);
}

bool job_part_verify(Work *work, Error *error) {
    return geometry_meet_each(work, verify_one, parcel_take(&work->in).data, sizeof(Finding), error);
}

/* Leaves the mesh empty where the shape has gone. */
static bool load_lead(const Call *call, int64_t row, Arena *arena, Geometry *out) {
    Error *error = call->error;
    Shape shape;
    *out = (Geometry){0};
    Db *db = store_read(call->engine->store);
    bool present = shapes_at(db, row, arena, &shape);
    return store_done(db, error) &&
           (!present || geometry_load(call->ticket, call->engine->store, &shape, false, arena, out, error) ||
            error->code == ERROR_NO_FILE);
}

bool part_query_verify(const PartQuery *query, Leads leads, Finding *out) {
    const Call *call = query->call;
    SCOPED_ARENA(arena);
    Lead sent[MOST_LEADS];
    Geometry geometries[MOST_LEADS];
    Finding *findings[MOST_LEADS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < leads.count; i++) {
        out[i] = (Finding){0};
        if (!load_lead(call, leads.at[i].row, &arena, &geometries[count]))
            return false;
        sent[count] = leads.at[i];
        findings[count] = &out[i];
        count += geometries[count].mesh.size > 0;
    }
    if (!count)
        return true;
    Job job = {.kind = JOB_PART_VERIFY, .input = {.arena = &arena}, .seconds = SECONDS};
    parcel_put(&job.input, bytes_of(sent, count * sizeof *sent));
    geometry_put(&job.input, query->geometry, false);
    for (uint32_t i = 0; i < count; i++)
        geometry_put(&job.input, &geometries[i], false);
    Parcel reply;
    if (!pool_run(call->ticket, &job, &reply, call->error))
        return false;
    for (uint32_t i = 0; i < count; i++)
        *findings[i] = PARCEL_TAKE(&reply, Finding);
    return true;
}
