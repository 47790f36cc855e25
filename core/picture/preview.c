#include "core/picture/preview.h"

#include <string.h>

#include "core/base/json.h"
#include "core/mesh/working.h"

enum { GL_UNSIGNED_SHORT = 5123, GL_FLOAT = 5126, GL_ARRAY_BUFFER = 34962, GL_ELEMENT_ARRAY_BUFFER = 34963 };

typedef struct {
    char magic[4];
    uint32_t version, size;
} FileHeader;

typedef struct {
    uint32_t size;
    char type[4];
} ChunkHeader;

static json_t *triple(Vec3 v) {
    return json_pack("[fff]", v.x, v.y, v.z);
}

static json_t *accessors_of(const Mesh *mesh) {
    Span span = mesh_span(mesh);
    return json_pack("[{si si si ss so so} {si si si ss}]", "bufferView", 0, "componentType", GL_FLOAT,
                     "count", mesh->point_count, "type", "VEC3", "min", triple(span.low), "max",
                     triple(span.high), "bufferView", 1, "componentType", GL_UNSIGNED_SHORT, "count",
                     3 * mesh->face_count, "type", "SCALAR");
}

/* Without normals, viewers shade each face flat. Both sides are drawn, since winding is often wrong. */
static json_t *document_of(const Model *model, Viewpoint viewpoint, int point_bytes, int corner_bytes) {
    // clang-format off
    return json_pack("{s{ssss} si s[{s[i]}] s[{si s[fff] s{sososf}}] s[{s[{s{si} si si}]}] s[{sb s{s[ffff] sf sf}}]"
                     " so s[{sisisi} {sisisisi}] s[{si}]}",
        "asset", "version", "2.0", "generator", "shapeseek",
        "scene", 0,
        "scenes", "nodes", 0,
        "nodes", "mesh", 0, "translation", model->origin[0], model->origin[1], model->origin[2],
            "extras", "up", triple(viewpoint.up), "eye", triple(viewpoint.eye), "error", model->error,
        "meshes", "primitives", "attributes", "POSITION", 0, "indices", 1, "material", 0,
        "materials", "doubleSided", true, "pbrMetallicRoughness",
            "baseColorFactor", 0.375, 0.5, 0.75, 1.0, "metallicFactor", 0.0, "roughnessFactor", 0.75,
        "accessors", accessors_of(&model->mesh),
        "bufferViews", "buffer", 0, "byteLength", point_bytes, "target", GL_ARRAY_BUFFER,
            "buffer", 0, "byteOffset", point_bytes, "byteLength", corner_bytes, "target", GL_ELEMENT_ARRAY_BUFFER,
        "buffers", "byteLength", point_bytes + corner_bytes);
    // clang-format on
}

static uint32_t padded(size_t size) {
    return (size + 3) / 4 * 4;
}

Bytes preview_glb(const Model *model, Viewpoint viewpoint, Arena *arena) {
    Model small = model_simplified(model, PREVIEW_FACE_LIMIT, arena);
    const Mesh *mesh = &small.mesh;
    size_t point_bytes = mesh->point_count * sizeof(Vec3),
           corner_bytes = mesh->face_count * sizeof(uint16_t[3]);
    /* With all their digits, which a shape far from the origin needs. */
    char *text =
        json_dumps(json_kept(document_of(&small, viewpoint, point_bytes, corner_bytes), arena), JSON_COMPACT);
    if (!text)
        arena_exhausted(arena);
    arena_defer(arena, free, text);

    ChunkHeader json = {padded(strlen(text)), "JSON"}, binary = {padded(point_bytes + corner_bytes), "BIN"};
    FileHeader header = {"glTF", 2, sizeof header + sizeof json + json.size + sizeof binary + binary.size};
    uint8_t *file = NEW(arena, uint8_t, header.size), *at = mempcpy(file, &header, sizeof header);
    at = mempcpy(at, &json, sizeof json);
    memcpy(at, arena_printf(arena, "%-*s", (int)json.size, text), json.size); /* padded with spaces */
    at = mempcpy(at + json.size, &binary, sizeof binary);
    at = mempcpy(at, mesh->points, point_bytes);
    for (uint32_t f = 0; f < mesh->face_count; f++)
        for (int k = 0; k < 3; k++)
            at = mempcpy(at, &(uint16_t){mesh->faces[f].corner[k]}, sizeof(uint16_t));
    return bytes_of(file, header.size);
}
