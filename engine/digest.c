#include "engine/digest.h"

#include "core/base/share.h"
#include "core/formats/cad.h"
#include "core/mesh/working.h"
#include "engine/cad/cad.h"

typedef struct {
    uint32_t count;
    Measures measures;
    double error;
} PieceHeading;

typedef struct {
    ReadOptions options;
    bool with_extent, loose;
} ReadOrder;

typedef struct {
    const Model *model;
    const ReadOrder *order;
    PieceHeading heading;
    Bytes packed;
} Digestion;

static void pack_or_measure(void *context, uint32_t index, Arena *arena) {
    Digestion *digestion = context;
    if (index == 0) {
        Model working = working_model(digestion->model, arena);
        digestion->heading.error = working.error;
        digestion->packed = (digestion->order->loose ? geometry_loose : model_pack)(&working, arena);
    } else {
        digestion->heading.measures = (digestion->order->with_extent ? mesh_measure : mesh_measure_quickly)(
            &digestion->model->mesh, arena);
    }
}

static void put_piece(Work *work, const char *name, uint32_t count, const Model *model,
                      const ReadOrder *order) {
    Digestion digestion = {model, order, .heading.count = count};
    share_out(2, pack_or_measure, &digestion, work->arena);
    PARCEL_PUT(&work->out, PieceHeading, digestion.heading);
    parcel_put_text(&work->out, name);
    parcel_put(&work->out, digestion.packed);
}

bool job_read(Work *work, Error *error) {
    ReadOrder order = PARCEL_TAKE(&work->in, ReadOrder);
    Bytes file = parcel_take(&work->in);
    order.options.mapped = true;
    if (is_cad(file))
        return true; /* an empty reply asks for Open CASCADE */
    Reading reading = {0};
    if (!read_model(file, order.options, work->arena, &reading, error))
        return false;
    parcel_put_text(&work->out, reading.format);
    parcel_put_text(&work->out, reading.warning);
    put_piece(work, NULL, 1, &reading.model, &order);
    for (uint32_t i = 0; i < reading.part_count; i++)
        put_piece(work, reading.parts[i].name, reading.parts[i].count, &reading.parts[i].model, &order);
    return true;
}

static bool ask_to_read(Ticket ticket, int fd, ReadOrder order, Arena *arena, Parcel *reply, Error *error) {
    Job job = {.kind = JOB_READ, .input = {.arena = arena}};
    PARCEL_PUT(&job.input, ReadOrder, order);
    parcel_put_file(&job.input, fd);
    return pool_run(ticket, &job, reply, error);
}

static bool digest(Ticket ticket, int fd, ReadOrder order, Arena *arena, Digest *out, Error *error) {
    Parcel reply;
    if (!ask_to_read(ticket, fd, order, arena, &reply, error))
        return false;
    if (!parcel_has_more(&reply) && ((fd = cad_convert(ticket, fd, arena, error)) < 0 ||
                                     !ask_to_read(ticket, fd, order, arena, &reply, error)))
        return false;
    *out = (Digest){.format = parcel_take_text(&reply)};
    out->warning = parcel_take_text(&reply);
    do {
        PieceHeading heading = PARCEL_TAKE(&reply, PieceHeading);
        const char *name = parcel_take_text(&reply);
        int original = out->piece_count == 0 && heading.error > 0 ? fd : -1;
        Geometry geometry = {parcel_take(&reply), heading.error, order.options.unit, original, order.loose};
        *APPEND(arena, out->pieces, out->piece_count) =
            (Piece){name, heading.count, heading.measures, geometry};
    } while (parcel_has_more(&reply));
    return true;
}

bool digest_file(Ticket ticket, int fd, ReadOptions options, Arena *arena, Digest *out, Error *error) {
    return digest(ticket, fd, (ReadOrder){options, true, false}, arena, out, error);
}

bool digest_query(Ticket ticket, int fd, double unit, bool with_extent, Arena *arena, Digest *out,
                  Error *error) {
    return digest(ticket, fd, (ReadOrder){{.unit = unit}, with_extent, true}, arena, out, error);
}
