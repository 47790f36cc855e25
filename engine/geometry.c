#include "engine/geometry.h"

#include <glib.h>

#include "core/base/share.h"
#include "core/formats/formats.h"
#include "core/mesh/working.h"
#include "engine/cad/cad.h"
#include "storage/files.h"

bool geometry_load(Ticket ticket, Store *store, const Shape *shape, bool original, Arena *arena,
                   Geometry *out, Error *error) {
    *out = (Geometry){.error = shape->mesh_error, .original = -1, .unit = shape->unit};
    if (!files_read(store, shape->mesh, arena, &out->mesh, error))
        return false;
    if (!original || !shape->file || shape->mesh_error == 0)
        return true;
    int fd = files_open(store, shape->file, arena, error);
    bool needs_cad = g_str_equal(shape->format, "step") || g_str_equal(shape->format, "iges");
    out->original = fd >= 0 && needs_cad ? cad_convert(ticket, fd, arena, error) : fd;
    return out->original >= 0;
}

typedef struct {
    bool original;
    double unit;
} GeometryHeading;

void geometry_put(Parcel *parcel, const Geometry *geometry, bool original) {
    original = original && geometry->original >= 0;
    PARCEL_PUT(parcel, GeometryHeading, {original, geometry->unit});
    if (original)
        parcel_put_file(parcel, geometry->original);
    else
        parcel_put(parcel, geometry->mesh);
}

typedef struct {
    GeometryHeading heading;
    Bytes bytes;
    Error error;
} Packet;

static Packet packet_take(Parcel *parcel) {
    GeometryHeading heading = PARCEL_TAKE(parcel, GeometryHeading);
    return (Packet){heading, parcel_take(parcel), {0}};
}

static bool packet_open(const Packet *packet, Arena *arena, Model *out, Error *error) {
    if (!packet->heading.original)
        return model_unpack(packet->bytes, arena, out, error);
    Reading reading = {0};
    bool read =
        read_model(packet->bytes, (ReadOptions){.unit = packet->heading.unit}, arena, &reading, error);
    *out = reading.model;
    return read;
}

bool geometry_take(Work *work, Model *out, Error *error) {
    Packet packet = packet_take(&work->in);
    return packet_open(&packet, work->arena, out, error);
}

typedef struct {
    Packet *packets;
    Specimen *specimens;
} Delivery;

static void make_specimen(void *context, uint32_t index, Arena *arena) {
    const Delivery *delivery = context;
    Model *model = NEW(arena, Model, 1);
    if (!packet_open(&delivery->packets[index], arena, model, &delivery->packets[index].error))
        return;
    delivery->specimens[index] = specimen_of(model, arena);
    if (index == 0)
        specimen_add_surface(delivery->specimens, arena);
}

Specimen *geometry_take_all(Work *work, uint32_t *count, Error *error) {
    Delivery delivery = {0};
    for (*count = 0; parcel_has_more(&work->in);)
        *APPEND(work->arena, delivery.packets, *count) = packet_take(&work->in);
    delivery.specimens = NEW(work->arena, Specimen, *count);
    share_out(*count, make_specimen, &delivery, work->arena);
    for (uint32_t i = 0; i < *count; i++)
        if (!delivery.specimens[i].model) {
            *error = delivery.packets[i].error;
            return NULL;
        }
    return delivery.specimens;
}
