/* Binary STL: 80 bytes of anything, a count, and 50 bytes a triangle. It has no mark of its own, and its
 * header may even start with "solid". The corners go from the file straight into the welder. */
#include "core/base/quad.h"
#include "core/formats/readers.h"
#include "core/formats/text.h"

enum { COUNT_AT = 80, HEADER_SIZE = 84, RECORD_SIZE = 50, NORMAL_SIZE = 12 };

typedef struct {
    Vec3 corner[3];
} Triangle;

static uint64_t promised_count(Bytes file) {
    return LOAD(uint32_t, file.data + COUNT_AT);
}

static uint64_t present_count(Bytes file) {
    return (file.size - HEADER_SIZE) / RECORD_SIZE;
}

static Triangle triangle_at(Bytes file, size_t index) {
    return LOAD(Triangle, file.data + HEADER_SIZE + index * RECORD_SIZE + NORMAL_SIZE);
}

/* Whether the first few records from `first` on hold coordinates, and not padding or other data. */
static bool holds_triangles(Bytes file, uint64_t first) {
    enum { LOOKED_AT = 16 };
    const float least = 1e-24f, most = 1e12f;
    bool any = false;
    for (uint64_t t = first; t < present_count(file) && t < first + LOOKED_AT; t++) {
        Triangle triangle = triangle_at(file, t);
        for (int i = 0; i < 9; i++) {
            float size = fabsf(triangle.corner[i / 3].at[i % 3]);
            if (size != 0 && !(size > least && size < most))
                return false;
            any |= size != 0;
        }
    }
    size_t offset = HEADER_SIZE + first * RECORD_SIZE;
    return any && !is_text(bytes_of(file.data + offset, file.size - offset));
}

bool stl_detect_whole(Bytes file) {
    return file.size >= HEADER_SIZE && file.size == HEADER_SIZE + promised_count(file) * RECORD_SIZE;
}

bool stl_detect_damaged(Bytes file) {
    return file.size >= HEADER_SIZE && holds_triangles(file, 0);
}

static bool bound_triangles(Bytes file, uint32_t count, Bounds *out, Error *error) {
    Quad low = (Quad){0} + INFINITY, high = -low;
    for (size_t t = 0; t < count; t++) {
        const uint8_t *corners = file.data + HEADER_SIZE + t * RECORD_SIZE + NORMAL_SIZE;
        /* Each load starts one float early, since the last corner may end two bytes before the file does. */
        Quad a = LOAD(Quad, corners - 4), b = LOAD(Quad, corners + 8), c = LOAD(Quad, corners + 20);
        Quad zero = a * 0 + b * 0 + c * 0;
        if (zero[1] + zero[2] + zero[3] != 0)
            return FAIL(error, ERROR_MESH_INVALID,
                        "triangle %zu has a coordinate that is not a finite number (NaN or infinity)", t + 1);
        low = quad_min(low, quad_min(quad_min(a, b), c));
        high = quad_max(high, quad_max(quad_max(a, b), c));
    }
    *out = (Bounds){{low[1], low[2], low[3]}, {high[1], high[2], high[3]}};
    return true;
}

static Mesh weld_triangles(Bytes file, uint32_t count, const double centre[3], double unit, Arena *arena) {
    Face *faces = NEW_UNSET(arena, Face, count);
    Welder welder = welder_new(count / 2 + count / 16, arena); /* a closed surface has half as many points */
    for (uint32_t first = 0; first < count; first += WELD_BATCH / 3) {
        uint32_t size = count - first < WELD_BATCH / 3 ? count - first : WELD_BATCH / 3;
        Vec3 corners[WELD_BATCH];
        for (uint32_t t = 0; t < size; t++) {
            Triangle triangle = triangle_at(file, first + t);
            for (int k = 0; k < 3; k++)
                for (int i = 0; i < 3; i++)
                    corners[3 * t + k].at[i] = (triangle.corner[k].at[i] - centre[i]) * unit;
        }
        welder_add(&welder, corners, 3 * size, (uint32_t *)(faces + first));
    }
    return welder_finish(&welder, faces, count);
}

bool stl_read_binary(Bytes file, ReadOptions options, Arena *arena, Reading *out, Error *error) {
    uint64_t count = promised_count(file), present = present_count(file);
    if (count > present)
        return FAIL(error, ERROR_MESH_TRUNCATED,
                    "the file is cut off, or its count is false: it promises %zu triangles and holds %zu",
                    (size_t)count, (size_t)present);
    /* Streaming writers leave the count at zero, and scripts that append forget it. */
    if (file.size == HEADER_SIZE + present * RECORD_SIZE && holds_triangles(file, count))
        count = present;
    if (!count)
        return FAIL(error, ERROR_MESH_EMPTY, "the model is empty: it has no triangles");
    Bounds bounds;
    double centre[3];
    return within_limits(0, count, error) && bound_triangles(file, count, &bounds, error) &&
           find_centre(&bounds, options.unit, centre, error) &&
           finish_model(weld_triangles(file, count, centre, options.unit, arena), centre, options.unit,
                        &out->model, error);
}
