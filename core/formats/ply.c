/* PLY (Turk 1994), as text and in both byte orders, with polygons or triangle strips. */
#include <inttypes.h>

#include "core/formats/ply_header.h"
#include "core/formats/readers.h"

typedef struct {
    Text text;
    const PlyHeader *header;
    Soup soup;
} Body;

bool ply_detect(Bytes file) {
    enum { LOOKED_AT = 1024 };
    Text text = text_of(bytes_head(file, LOOKED_AT));
    return text_more(&text) && text_take(&text, "ply") && !text_more_on_line(&text);
}

static size_t bytes_left(const Body *body) {
    return body->text.end - body->text.at;
}

static inline double load_value(const uint8_t *from, Scalar type, PlyEncoding encoding) {
    if (encoding == PLY_LITTLE_ENDIAN)
        return scalar_load(from, type);
    uint8_t turned[sizeof(double)] = {0};
    for (size_t i = 0, size = scalar_size(type); i < size; i++)
        turned[i] = from[size - 1 - i];
    return scalar_load(turned, type);
}

static inline bool read_value(Body *body, Scalar type, double *out) {
    Text *text = &body->text;
    if (body->header->encoding == PLY_TEXT)
        return (text_more(text) && text_number(text, out)) ||
               text_expected(text, "a number", body->soup.error);
    if (bytes_left(body) < scalar_size(type))
        return FAIL(body->soup.error, ERROR_MESH_TRUNCATED,
                    "the file is cut off: it ends before the data that its header promises");
    *out = load_value(text->at, type, body->header->encoding);
    text->at += scalar_size(type);
    return true;
}

static inline bool read_integer(Body *body, Scalar type, int64_t *out) {
    Text *text = &body->text;
    if (body->header->encoding == PLY_TEXT)
        return (text_more(text) && text_integer(text, out)) ||
               text_expected(text, "a whole number", body->soup.error);
    double value;
    if (!read_value(body, type, &value))
        return false;
    *out = fabs(value) < 0x1p53 ? (int64_t)value : INT64_MAX;
    return true;
}

static bool check_index(Body *body, int64_t index) {
    return (uint64_t)index < body->header->vertex_count ||
           FAIL(body->soup.error, ERROR_MESH_INVALID,
                "a face has the vertex index %" PRId64 ", out of range for %" PRIu64 " vertices", index,
                body->header->vertex_count);
}

static bool read_polygon(Body *body, Scalar type, int64_t count) {
    Outline outline = {0};
    for (int64_t index; count > 0; count--)
        if (!read_integer(body, type, &index) || !check_index(body, index) ||
            !soup_corner(&body->soup, &outline, index))
            return false;
    soup_close(&body->soup, &outline);
    return true;
}

/* Strips are parted by −1, and every second triangle of one is wound the other way. */
static bool read_strips(Body *body, Scalar type, int64_t count) {
    uint32_t last[2] = {0};
    for (int64_t index, length = 0; count > 0; count--) {
        if (!read_integer(body, type, &index))
            return false;
        if (index == -1) {
            length = 0;
            continue;
        }
        if (!check_index(body, index) ||
            (length >= 2 && !soup_triangle(&body->soup, last[0], last[1], index)))
            return false;
        last[length++ % 2] = index;
    }
    return true;
}

static bool read_list(Body *body, const PlyProperty *list) {
    int64_t count;
    if (!read_integer(body, list->count_type, &count))
        return false;
    if (count < 0)
        return FAIL(body->soup.error, ERROR_MESH_INVALID, "a list has the length %" PRId64, count);
    if (list->role != PLY_IGNORED)
        return (list->role == PLY_POLYGON ? read_polygon : read_strips)(body, list->type, count);
    for (double ignored; count > 0; count--)
        if (!read_value(body, list->type, &ignored))
            return false;
    return true;
}

static bool read_row(Body *body, const PlyElement *element) {
    double values[PLY_IGNORED + 1] = {0};
    for (const PlyProperty *p = element->properties; p < element->properties + element->property_count; p++)
        if (!(p->is_list ? read_list(body, p) : read_value(body, p->type, &values[p->role])))
            return false;
    /* A row is a line. Values that the header does not tell of must not become the next row. */
    if (body->header->encoding == PLY_TEXT && text_more_on_line(&body->text))
        text_skip_line(&body->text);
    return !element->is_vertex ||
           soup_point(&body->soup, (Point){{values[PLY_X], values[PLY_Y], values[PLY_Z]}});
}

/* The fast path for binary vertices without lists. Returns how many rows it read. */
static uint64_t read_plain_vertices(Body *body, const PlyElement *element) {
    size_t offsets[PLY_IGNORED + 1] = {0}, stride = 0;
    Scalar types[PLY_IGNORED + 1] = {0};
    for (const PlyProperty *p = element->properties; p < element->properties + element->property_count; p++) {
        if (p->is_list)
            return 0;
        offsets[p->role] = stride;
        types[p->role] = p->type;
        stride += scalar_size(p->type);
    }
    PlyEncoding encoding = body->header->encoding;
    const uint8_t *row = body->text.at;
    Point *points = body->soup.points;
    for (uint64_t v = 0; v < element->count; v++, row += stride)
        for (int i = 0; i < 3; i++)
            points[v].at[i] = load_value(row + offsets[i], types[i], encoding);
    body->text.at = row;
    return body->soup.point_count = element->count;
}

/* The fast path for a run of the faces that nearly all writers write: a byte of 3, and three 32-bit indices.
 */
static uint64_t read_plain_triangles(Body *body, const PlyElement *element, uint64_t most) {
    const PlyProperty *list = element->properties;
    if (element->property_count != 1 || list->count_type > U8 || (list->type != I32 && list->type != U32))
        return 0;
    Soup *soup = &body->soup;
    const uint8_t *row = body->text.at;
    uint64_t count = 0, vertices = body->header->vertex_count, stride = 1 + sizeof(Face);
    most = most < bytes_left(body) / stride ? most : bytes_left(body) / stride;
    most = most < soup->face_room - soup->face_count ? most : soup->face_room - soup->face_count;
    bool swapped = body->header->encoding == PLY_BIG_ENDIAN;
    for (; count < most && *row == 3; count++, row += stride) {
        Face face = LOAD(Face, row + 1);
        for (int k = 0; swapped && k < 3; k++)
            face.corner[k] = __builtin_bswap32(face.corner[k]);
        if (face.corner[0] >= vertices || face.corner[1] >= vertices || face.corner[2] >= vertices)
            break;
        soup->faces[soup->face_count + count] = face;
    }
    soup->face_count += count;
    body->text.at = row;
    return count;
}

/* Refuses a false count before any memory is taken for it. */
static bool check_room(Body *body, const PlyElement *element) {
    size_t least = 0;
    for (const PlyProperty *p = element->properties; p < element->properties + element->property_count; p++)
        least += body->header->encoding == PLY_TEXT ? 1 : scalar_size(p->is_list ? p->count_type : p->type);
    if (least && element->count > bytes_left(body) / least)
        return FAIL(body->soup.error, ERROR_MESH_TRUNCATED,
                    "the file is cut off, or its count is false: it is too short for %" PRIu64 " of \"%.*s\"",
                    element->count, (int)bytes_head(element->name, 40).size, element->name.data);
    return soup_reserve(&body->soup, element->is_vertex ? element->count : 0,
                        element->is_face ? element->count : 0);
}

static bool read_element(Body *body, const PlyElement *element) {
    if (!element->property_count || !element->count)
        return true;
    if (!check_room(body, element))
        return false;
    bool binary = body->header->encoding != PLY_TEXT;
    uint64_t row = binary && element->is_vertex ? read_plain_vertices(body, element) : 0;
    for (; row < element->count; row++) {
        if (binary && element->is_face)
            row += read_plain_triangles(body, element, element->count - row - 1);
        if (!read_row(body, element))
            return false;
    }
    return true;
}

bool ply_read(Bytes file, ReadOptions options, Arena *arena, Reading *out, Error *error) {
    PlyHeader header = {0};
    Body body = {text_of(file), &header, {.arena = arena, .error = error}};
    if (!ply_read_header(&body.text, &header, error) || !within_limits(header.vertex_count, 0, error))
        return false;
    for (uint32_t e = 0; e < header.element_count; e++)
        if (!read_element(&body, &header.elements[e]))
            return false;
    return soup_finish(&body.soup, options.unit, &out->model);
}
