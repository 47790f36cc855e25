#include "engine/pictures.h"

#include "core/picture/preview.h"
#include "core/picture/thumbnail.h"
#include "engine/digest.h"

bool job_draw(Work *work, Error *error) {
    Picture picture = PARCEL_TAKE(&work->in, Picture);
    const char *format = parcel_take_text(&work->in);
    Model model;
    if (!geometry_take(work, &model, error))
        return false;
    Viewpoint viewpoint = viewpoint_for(&model.mesh, format, work->arena);
    parcel_put(&work->out, picture.kind == PICTURE_PREVIEW
                               ? preview_glb(&model, viewpoint, work->arena)
                               : thumbnail_png(&model.mesh, viewpoint, picture.size, work->arena));
    return true;
}

static bool draw(const Call *call, const Geometry *geometry, const char *format, Picture picture,
                 Bytes *out) {
    Job job = {.kind = JOB_DRAW, .input = {.arena = call->arena}};
    PARCEL_PUT(&job.input, Picture, picture);
    parcel_put_text(&job.input, format);
    geometry_put(&job.input, geometry, false);
    Parcel reply;
    if (!pool_run(call->ticket, &job, &reply, call->error))
        return false;
    *out = parcel_take(&reply);
    return true;
}

const char *picture_tag(const Shape *shape, Picture picture, Arena *arena) {
    return arena_printf(arena, "%.24s-%s-%u-" SHAPESEEK_VERSION, shape->mesh, shape->format, picture.size);
}

bool picture_of_shape(const Call *call, const Shape *shape, Picture picture, Bytes *out) {
    Geometry geometry;
    return geometry_load(call->ticket, call->engine->store, shape, false, call->arena, &geometry,
                         call->error) &&
           draw(call, &geometry, shape->format, picture, out);
}

bool picture_of_file(const Call *call, const Spool *file, double unit, Picture picture, Bytes *out) {
    Digest digest;
    return digest_query(call->ticket, file->fd, unit, false, call->arena, &digest, call->error) &&
           draw(call, &digest.pieces[0].geometry, digest.format, picture, out);
}
