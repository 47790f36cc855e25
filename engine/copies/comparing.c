#include "engine/copies/comparing.h"

#include "engine/digest.h"
#include "engine/shapes.h"

bool job_compare(Work *work, Error *error) {
    CompareOptions options = PARCEL_TAKE(&work->in, CompareOptions);
    Model before, after;
    if (!geometry_take(work, &before, error) || !geometry_take(work, &after, error))
        return false;
    Comparison comparison = compare_models(&before, &after, options, work->arena);
    parcel_put_text(&work->out,
                    json_printed(json_kept(comparison_show(&comparison), work->arena), work->arena));
    return true;
}

static bool load_side(const Call *call, const Compared *side, Geometry *out) {
    if (side->id) {
        Shape shape;
        return shape_open(call, side->id, &shape) &&
               geometry_load(call->ticket, call->engine->store, &shape, true, call->arena, out, call->error);
    }
    Digest digest;
    if (!digest_query(call->ticket, side->file->fd, side->unit, false, call->arena, &digest, call->error))
        return false;
    *out = digest.pieces[0].geometry;
    return true;
}

static json_t *run_job(const Call *call, const Geometry geometries[2], bool originals,
                       CompareOptions options) {
    Job job = {.kind = JOB_COMPARE, .input = {.arena = call->arena}};
    PARCEL_PUT(&job.input, CompareOptions, options);
    geometry_put(&job.input, &geometries[BEFORE], originals);
    geometry_put(&job.input, &geometries[AFTER], originals);
    Parcel reply;
    if (!pool_run(call->ticket, &job, &reply, call->error))
        return NULL;
    json_t *comparison = json_parsed(parcel_take_text(&reply), call->arena);
    return comparison ? comparison : REFUSE(call, ERROR_INTERNAL, "a helper's comparison is not JSON");
}

json_t *shapes_compare(const Call *call, const Compared sides[2], CompareOptions options) {
    Geometry geometries[2];
    if (!load_side(call, &sides[BEFORE], &geometries[BEFORE]) ||
        !load_side(call, &sides[AFTER], &geometries[AFTER]))
        return NULL;
    json_t *comparison = run_job(call, geometries, true, options);
    bool too_large = !comparison && call->error->code == ERROR_OUT_OF_MEMORY &&
                     (geometries[BEFORE].original >= 0 || geometries[AFTER].original >= 0);
    return too_large ? run_job(call, geometries, false, options) : comparison;
}
