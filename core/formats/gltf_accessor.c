/* Buffer views, also under EXT_meshopt_compression, and accessors, also sparse and quantised ones. */
#include <meshoptimizer.h>

#include "core/formats/gltf.h"
#include "core/formats/limits.h"
#include "core/formats/unpack.h"

enum { MOST_STRIDE = 256 };

static bool invalid(const Gltf *gltf, const char *fault) {
    return FAIL(gltf->error, ERROR_MESH_INVALID, "%s", fault);
}

static uint8_t *take_room(Gltf *gltf, uint64_t size) {
    gltf->unpacked += size;
    return within_expansion(gltf->file_size, gltf->unpacked, gltf->error) ? NEW(gltf->arena, uint8_t, size)
                                                                          : NULL;
}

static bool slice_buffer(Gltf *gltf, const json_t *view, Bytes *out) {
    uint64_t offset = gltf_count(view, "byteOffset", 0),
             size = gltf_count(view, "byteLength", GLTF_BAD_COUNT);
    if (!gltf_buffer(gltf, json_object_get(view, "buffer"), out))
        return false;
    if (offset + size > out->size)
        return FAIL(gltf->error, ERROR_MESH_TRUNCATED, "a buffer is cut off: a view reaches past its end");
    *out = bytes_of(out->data + offset, size);
    return true;
}

/* The library asserts what it wants of the sizes, so each is checked here. */
static bool decode_meshopt(const json_t *about, Bytes code, uint8_t *data, size_t count, size_t stride) {
    const char *mode = json_text_at(about, "mode"), *filter = json_text_at(about, "filter");
    bool fits_indices = stride == sizeof(uint16_t) || stride == sizeof(uint32_t);
    if (equals(mode, "TRIANGLES"))
        return fits_indices && count % 3 == 0 &&
               meshopt_decodeIndexBuffer(data, count, stride, code.data, code.size) == 0;
    if (equals(mode, "INDICES"))
        return fits_indices && meshopt_decodeIndexSequence(data, count, stride, code.data, code.size) == 0;
    if (stride % 4 != 0 || meshopt_decodeVertexBuffer(data, count, stride, code.data, code.size) != 0)
        return false;
    if (equals(filter, "EXPONENTIAL"))
        meshopt_decodeFilterExp(data, count, stride);
    else if (equals(filter, "QUATERNION") && stride == 8)
        meshopt_decodeFilterQuat(data, count, stride);
    else
        return !filter || equals(filter, "NONE");
    return true;
}

static bool decompress_view(Gltf *gltf, const json_t *about, Bytes *out) {
    uint64_t count = gltf_count(about, "count", 0), stride = gltf_count(about, "byteStride", 0);
    Bytes code;
    if (!count || !stride || stride > MOST_STRIDE)
        return invalid(gltf, "a meshopt view has a bad count or stride");
    uint8_t *data = slice_buffer(gltf, about, &code) ? take_room(gltf, count * stride) : NULL;
    if (!data)
        return false;
    if (!decode_meshopt(about, code, data, count, stride))
        return invalid(gltf, "meshopt data is damaged, or of a version after EXT_meshopt_compression");
    *out = bytes_of(data, count * stride);
    return true;
}

/* Finds the rows, of the accessor's count and `size` bytes each, in the view that `holder` names. */
static bool find_rows(Gltf *gltf, const json_t *holder, size_t size, Accessor *rows) {
    const json_t *index = json_object_get(holder, "bufferView"),
                 *view = gltf_item(gltf, "bufferViews", index);
    if (!view)
        return false;
    const json_t *packed = gltf_extension(view, "EXT_meshopt_compression");
    packed = packed ? packed : gltf_extension(view, "KHR_meshopt_compression");
    Bytes *bytes = &gltf->views[(size_t)json_number_value(index)];
    if (!bytes->data && !(packed ? decompress_view(gltf, packed, bytes) : slice_buffer(gltf, view, bytes)))
        return false;
    uint64_t offset = gltf_count(holder, "byteOffset", 0), stride = gltf_count(view, "byteStride", 0);
    rows->stride = stride ? stride : size;
    if (rows->stride < size || rows->stride > MOST_STRIDE)
        return invalid(gltf, "a buffer view has a bad stride");
    if (offset + (rows->count ? (rows->count - 1) * rows->stride + size : 0) > bytes->size)
        return invalid(gltf, "an accessor's count is false: it reaches past the end of its buffer view");
    rows->data = bytes->data + offset;
    return true;
}

static bool read_type(const Gltf *gltf, const json_t *holder, Accessor *out) {
    enum { GL_BYTE = 5120 }; /* the codes run on in the order of Scalar */
    static const double LARGEST[] = {INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX, INT32_MAX, UINT32_MAX};
    uint64_t type = gltf_count(holder, "componentType", 0) - GL_BYTE;
    if (type > F32)
        return invalid(gltf, "an accessor has an unknown component type");
    out->type = type;
    out->scale = type != F32 && json_is_true(json_object_get(holder, "normalized")) ? 1 / LARGEST[type] : 0;
    return true;
}

/* Makes a copy of the rows, or of zeros, with some replaced. */
static bool apply_sparse(Gltf *gltf, const json_t *sparse, size_t size, Accessor *rows) {
    const json_t *where = json_object_get(sparse, "indices");
    uint64_t count = gltf_count(sparse, "count", 0);
    if (count > rows->count)
        return invalid(gltf, "a sparse accessor replaces more values than it has");
    Accessor places = {.count = count}, values = {.count = count};
    if (!read_type(gltf, where, &places) || !find_rows(gltf, where, scalar_size(places.type), &places) ||
        !find_rows(gltf, json_object_get(sparse, "values"), size, &values))
        return false;
    uint8_t *copy = take_room(gltf, rows->count * size);
    if (!copy)
        return false;
    for (size_t row = 0; rows->data && row < rows->count; row++)
        memcpy(copy + row * size, rows->data + row * rows->stride, size);
    for (size_t i = 0; i < count; i++) {
        double row = accessor_value(&places, i, 0);
        if (!(row >= 0 && row < rows->count))
            return invalid(gltf, "a sparse accessor has an index out of range");
        memcpy(copy + (size_t)row * size, values.data + i * values.stride, size);
    }
    rows->data = copy;
    rows->stride = size;
    return true;
}

bool gltf_accessor(Gltf *gltf, const json_t *index, int width, Accessor *out) {
    static const char *const SHAPES[] = {[1] = "SCALAR", [3] = "VEC3", [4] = "VEC4"};
    const json_t *accessor = gltf_item(gltf, "accessors", index),
                 *sparse = json_object_get(accessor, "sparse");
    if (!accessor)
        return false;
    if (!equals(json_text_at(accessor, "type"), SHAPES[width]))
        return FAIL(gltf->error, ERROR_MESH_INVALID, "an accessor is not the %s that its use needs",
                    SHAPES[width]);
    uint64_t count = gltf_count(accessor, "count", GLTF_BAD_COUNT);
    if (count > MOST_POINTS)
        return FAIL(gltf->error, ERROR_MESH_TOO_LARGE, "an accessor's count is past the limit of %d",
                    MOST_POINTS);
    *out = (Accessor){.count = count};
    if (!read_type(gltf, accessor, out))
        return false;
    size_t size = width * scalar_size(out->type);
    if ((json_object_get(accessor, "bufferView") || !sparse) && !find_rows(gltf, accessor, size, out))
        return false;
    return !sparse || apply_sparse(gltf, sparse, size, out);
}
