/* A model on disk is a Header, and then one zstd frame, with its checksum, of:
 *
 *   - 12 planes of a byte a point: for each axis and each of four bytes, the zigzag differences of the
 *     coordinates: of their multiples of `step`, or without a step, of their bits;
 *   - a byte a face: how far to turn its corners, which the next codec may have turned;
 *   - `index_size` bytes: the faces, by meshoptimizer's index codec;
 *   - under FINGERPRINT_MARK, a Fingerprint.
 *
 * All is little-endian. */
#include <meshoptimizer.h>
#include <string.h>
#include <zstd.h>

#include "core/mesh/fingerprint.h"
#include "core/mesh/working.h"

#define MARK "ssm1"
#define FINGERPRINT_MARK "ssm2"

enum { MOST_FACES = 1 << 26 }; /* more than any file may hold */

typedef struct {
    char mark[4];
    uint32_t point_count, face_count, index_size;
    double origin[3];
    float error, step;
} Header;

static bool has_fingerprint(const Header *header) {
    return memcmp(header->mark, FINGERPRINT_MARK, sizeof header->mark) == 0;
}

static size_t mesh_bytes(const Header *header) {
    return sizeof(Vec3) * header->point_count + (size_t)header->face_count + header->index_size;
}

static size_t body_size(const Header *header) {
    return mesh_bytes(header) + (has_fingerprint(header) ? sizeof(Fingerprint) : 0);
}

static uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* The largest power of two that every coordinate is a small multiple of, or 0. */
static float find_step(const Mesh *mesh) {
    enum { GRID_BITS = 22 };
    const float *values = (const float *)mesh->points;
    float most = 0;
    for (size_t i = 0; i < 3 * (size_t)mesh->point_count; i++)
        most = fabsf(values[i]) > most ? fabsf(values[i]) : most;
    float finest = ldexpf(1, ilogbf(most) - GRID_BITS);
    uint32_t all = 0;
    for (size_t i = 0; i < 3 * (size_t)mesh->point_count; i++) {
        int32_t multiple = values[i] / finest;
        if (bits_of(multiple * finest) != bits_of(values[i]))
            return 0;
        all |= multiple;
    }
    return finest * (all & -all);
}

static void pack_points(const Mesh *mesh, float step, uint8_t *planes) {
    size_t count = mesh->point_count;
    for (int axis = 0; axis < 3; axis++, planes += 4 * count) {
        uint32_t last = 0;
        for (size_t p = 0; p < count; p++) {
            float value = mesh->points[p].at[axis];
            uint32_t code = step ? (uint32_t)(int32_t)(value / step) : bits_of(value), change = code - last;
            change = change << 1 ^ -(change >> 31);
            for (int byte = 0; byte < 4; byte++)
                planes[byte * count + p] = change >> 8 * byte;
            last = code;
        }
    }
}

static bool unpack_points(const uint8_t *planes, float step, Mesh *mesh) {
    size_t count = mesh->point_count;
    bool finite = true;
    for (int axis = 0; axis < 3; axis++, planes += 4 * count) {
        uint32_t code = 0;
        for (size_t p = 0; p < count; p++) {
            uint32_t change = 0;
            for (int byte = 0; byte < 4; byte++)
                change |= (uint32_t)planes[byte * count + p] << 8 * byte;
            code += change >> 1 ^ -(change & 1);
            float value = (int32_t)code * step;
            if (!step)
                memcpy(&value, &code, sizeof value);
            finite &= isfinite(value) != 0;
            mesh->points[p].at[axis] = value;
        }
    }
    return finite;
}

static Face turned(Face face, uint8_t turn) {
    return (Face){{face.corner[turn % 3], face.corner[(turn + 1) % 3], face.corner[(turn + 2) % 3]}};
}

/* Returns the size of the index codec's bytes. */
static size_t pack_faces(const Mesh *mesh, uint8_t *turns, size_t room, Arena *arena) {
    size_t corners = 3 * (size_t)mesh->face_count;
    uint8_t *code = turns + mesh->face_count;
    size_t size = meshopt_encodeIndexBuffer(code, room, (const uint32_t *)mesh->faces, corners);
    Face *decoded = NEW_UNSET(arena, Face, mesh->face_count);
    meshopt_decodeIndexBuffer(decoded, corners, sizeof(uint32_t), code, size);
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        uint32_t first = mesh->faces[f].corner[0];
        turns[f] = decoded[f].corner[0] == first ? 0 : decoded[f].corner[1] == first ? 1 : 2;
    }
    return size;
}

static bool unpack_faces(const uint8_t *turns, size_t index_size, Mesh *mesh) {
    if (meshopt_decodeIndexBuffer(mesh->faces, 3 * (size_t)mesh->face_count, sizeof(uint32_t),
                                  turns + mesh->face_count, index_size) != 0)
        return false;
    bool in_range = true;
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        mesh->faces[f] = turned(mesh->faces[f], turns[f]);
        for (int k = 0; k < 3; k++)
            in_range &= mesh->faces[f].corner[k] < mesh->point_count;
    }
    return in_range;
}

Bytes model_pack(const Model *model, Arena *arena) {
    enum { LEVEL = 3 };
    const Mesh *mesh = &model->mesh;
    Header header = {.mark = MARK,
                     .point_count = mesh->point_count,
                     .face_count = mesh->face_count,
                     .index_size =
                         meshopt_encodeIndexBufferBound(3 * (size_t)mesh->face_count, mesh->point_count),
                     .origin = {model->origin[0], model->origin[1], model->origin[2]},
                     .error = model->error,
                     .step = find_step(mesh)};
    if (model->fingerprint)
        memcpy(header.mark, FINGERPRINT_MARK, sizeof header.mark);
    size_t room = ZSTD_compressBound(body_size(&header));
    uint8_t *packed = NEW_UNSET(arena, uint8_t, sizeof header + room);
    ArenaMark scratch = arena_mark(arena);

    uint8_t *body = NEW_UNSET(arena, uint8_t, body_size(&header));
    pack_points(mesh, header.step, body);
    header.index_size = pack_faces(mesh, body + sizeof(Vec3) * mesh->point_count, header.index_size, arena);
    if (model->fingerprint)
        memcpy(body + mesh_bytes(&header), model->fingerprint, sizeof(Fingerprint));
    memcpy(packed, &header, sizeof header);

    ZSTD_CCtx *context = ZSTD_createCCtx();
    if (!context)
        arena_exhausted(arena);
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, LEVEL);
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, true);
    size_t size = ZSTD_compress2(context, packed + sizeof header, room, body, body_size(&header));
    ZSTD_freeCCtx(context);
    if (ZSTD_isError(size)) /* with room enough, only for want of memory */
        arena_exhausted(arena);
    size += sizeof header;
    arena_release(arena, scratch);
    return bytes_of(arena_resize(arena, packed, size, 1), size);
}

static bool is_sound(const Header *header, Bytes frame) {
    return (memcmp(header->mark, MARK, sizeof header->mark) == 0 || has_fingerprint(header)) &&
           header->face_count > 0 && header->face_count <= MOST_FACES &&
           header->point_count <= 3 * header->face_count &&
           header->index_size <=
               meshopt_encodeIndexBufferBound(3 * (size_t)header->face_count, header->point_count) &&
           isfinite(header->origin[0] + header->origin[1] + header->origin[2] + header->error +
                    header->step) &&
           ZSTD_getFrameContentSize(frame.data, frame.size) == body_size(header);
}

static bool unpack(Bytes packed, Arena *arena, Model *out) {
    Header header;
    if (packed.size < sizeof header)
        return false;
    memcpy(&header, packed.data, sizeof header);
    Bytes frame = bytes_of(packed.data + sizeof header, packed.size - sizeof header);
    if (!is_sound(&header, frame))
        return false;
    *out = (Model){.mesh = {NEW_UNSET(arena, Vec3, header.point_count),
                            NEW_UNSET(arena, Face, header.face_count), header.point_count, header.face_count},
                   .origin = {header.origin[0], header.origin[1], header.origin[2]},
                   .error = header.error};
    uint8_t *body = NEW_UNSET(arena, uint8_t, body_size(&header));
    bool whole = ZSTD_decompress(body, body_size(&header), frame.data, frame.size) == body_size(&header) &&
                 unpack_points(body, header.step, &out->mesh) &&
                 unpack_faces(body + sizeof(Vec3) * header.point_count, header.index_size, &out->mesh);
    if (whole && has_fingerprint(&header))
        out->fingerprint =
            memcpy(NEW_UNSET(arena, Fingerprint, 1), body + mesh_bytes(&header), sizeof(Fingerprint));
    arena_free(arena, body);
    return whole;
}

bool model_unpack(Bytes packed, Arena *arena, Model *out, Error *error) {
    return unpack(packed, arena, out) || FAIL(error, ERROR_STORAGE, "a stored working mesh is damaged");
}
