#include "engine/geometry.h"

#include <glib.h>

#include "core/base/share.h"
#include "core/formats/formats.h"
#include "core/mesh/fingerprint.h"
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

/* The points and the faces follow it. */
typedef struct {
    Model model; /* whose pointers mean nothing to another process */
    Fingerprint fingerprint;
} Loose;

static size_t loose_size(const Mesh *mesh) {
    return sizeof(Loose) + mesh->point_count * sizeof(Vec3) + mesh->face_count * sizeof(Face);
}

Bytes geometry_loose(const Model *model, Arena *arena) {
    const Mesh *mesh = &model->mesh;
    Loose *loose = arena_alloc(arena, loose_size(mesh), 1);
    *loose = (Loose){*model, model->fingerprint ? *model->fingerprint : (Fingerprint){0}};
    memcpy(mempcpy(loose + 1, mesh->points, mesh->point_count * sizeof(Vec3)), mesh->faces,
           mesh->face_count * sizeof(Face));
    return bytes_of(loose, loose_size(mesh));
}

static bool open_loose(Bytes bytes, Model *out, Error *error) {
    const Loose *loose = (const Loose *)bytes.data;
    bool sound = bytes.size >= sizeof *loose && bytes.size == loose_size(&loose->model.mesh);
    if (sound) {
        *out = loose->model;
        out->fingerprint = out->fingerprint ? &loose->fingerprint : NULL;
        out->mesh.points = (Vec3 *)(loose + 1);
        out->mesh.faces = (Face *)(out->mesh.points + out->mesh.point_count);
        const uint32_t *corners = (const uint32_t *)out->mesh.faces;
        for (size_t i = 0; i < 3 * (size_t)out->mesh.face_count; i++)
            sound &= corners[i] < out->mesh.point_count;
    }
    return sound || FAIL(error, ERROR_INTERNAL, "a helper sent a damaged mesh");
}

typedef struct {
    bool original, loose;
    double unit;
} GeometryHeading;

void geometry_put(Parcel *parcel, const Geometry *geometry, bool original) {
    original = original && geometry->original >= 0;
    PARCEL_PUT(parcel, GeometryHeading, {original, geometry->loose, geometry->unit});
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
        return packet->heading.loose ? open_loose(packet->bytes, out, error)
                                     : model_unpack(packet->bytes, arena, out, error);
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
    Meeting *meet;
    const void *context;
    Packet *packets;
    Specimen *specimens; /* of those that were opened ahead */
    uint8_t *results;
    size_t result_size;
} Meetings;

/* It has no model on failure. */
static Specimen specimen_in(Packet *packet, Arena *arena) {
    Model *model = NEW(arena, Model, 1);
    return packet_open(packet, arena, model, &packet->error) ? specimen_of(model, arena) : (Specimen){0};
}

static void open_ahead(void *context, uint32_t index, Arena *arena) {
    const Meetings *meetings = context;
    meetings->specimens[index] = specimen_in(&meetings->packets[index], arena);
    if (index == 0 && meetings->specimens->model)
        specimen_add_surface(meetings->specimens, arena);
}

static void meet_one(void *context, uint32_t index, Arena *arena) {
    const Meetings *meetings = context;
    ArenaMark scratch = arena_mark(arena);
    Specimen other = meetings->specimens[1 + index];
    if (!other.model)
        other = specimen_in(&meetings->packets[1 + index], arena);
    if (other.model)
        meetings->meet(meetings->context, index, meetings->specimens, other,
                       meetings->results + index * meetings->result_size, arena);
    arena_release(arena, scratch);
}

bool geometry_meet_each(Work *work, Meeting *meet, const void *context, size_t result_size, Error *error) {
    /* While one hand prepares the first, the rest open as many others as take little memory. */
    enum { BYTES_AHEAD = 1 << 20 };
    Meetings meetings = {meet, context, .result_size = result_size};
    uint32_t count = 0, ahead = 0;
    size_t bytes = 0;
    do {
        Packet *packet = APPEND(work->arena, meetings.packets, count);
        *packet = packet_take(&work->in);
        bytes += count > 1 ? packet->bytes.size : 0;
        ahead += count == 1 || (bytes < BYTES_AHEAD && share_hands(work->arena) > 1);
    } while (parcel_has_more(&work->in));
    meetings.specimens = NEW(work->arena, Specimen, count);
    meetings.results = arena_zeroed(work->arena, count, result_size);
    share_out(ahead, open_ahead, &meetings, work->arena);
    share_out(meetings.specimens->model ? count - 1 : 0, meet_one, &meetings, work->arena);

    for (uint32_t i = 0; i < count; i++) {
        *error = meetings.packets[i].error;
        if (error->code)
            return false;
        if (i > 0)
            parcel_put(&work->out, bytes_of(meetings.results + (i - 1) * result_size, result_size));
    }
    return true;
}
