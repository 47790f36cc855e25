/* A glTF 2.0 file's JSON, and the numbers that its accessors lead to. */
#pragma once

#include "core/base/json.h"
#include "core/formats/binary.h"

typedef struct {
    json_t *root;
    Bytes binary;    /* a GLB's second chunk */
    Bytes *payloads; /* the base64 of the data URIs, which was cut out before the JSON was parsed */
    uint32_t payload_count;
    Bytes *buffers, *views; /* each found when it is first wanted */
    uint64_t file_size, unpacked;
    Arena *arena;
    Error *error;
} Gltf;

bool gltf_open(Bytes file, Arena *arena, Gltf *out, Error *error);

/* The item of a top-level list that `index` names. NULL, with the error set, where there is none. */
json_t *gltf_item(const Gltf *gltf, const char *list, const json_t *index);

/* A member that counts something: `otherwise` where it is absent, and GLTF_BAD_COUNT where it is no count. */
uint64_t gltf_count(const json_t *object, const char *name, uint64_t otherwise);

#define GLTF_BAD_COUNT (UINT64_C(1) << 40) /* past every limit, and safe to multiply by a size */

static inline json_t *gltf_extension(const json_t *object, const char *name) {
    return json_object_get(json_object_get(object, "extensions"), name);
}

bool gltf_buffer(Gltf *gltf, const json_t *index, Bytes *out);

/* `count` rows of values, all within bounds. */
typedef struct {
    const uint8_t *data;
    size_t stride;
    uint32_t count;
    Scalar type;
    double scale; /* for normalised integers; else 0 */
} Accessor;

bool gltf_accessor(Gltf *gltf, const json_t *index, int width, Accessor *out);

static inline double accessor_value(const Accessor *accessor, size_t row, int column) {
    double value = scalar_load(accessor->data + row * accessor->stride + column * scalar_size(accessor->type),
                               accessor->type);
    return !accessor->scale ? value : value * accessor->scale < -1 ? -1 : value * accessor->scale;
}
