#include "core/formats/ply_header.h"

static bool read_format(Text *text, PlyHeader *header, Error *error) {
    static const char *const NAMES[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    text_more_on_line(text);
    for (header->encoding = 0; header->encoding < COUNT_OF(NAMES); header->encoding++)
        if (text_take(text, NAMES[header->encoding]))
            return true;
    return text_expected(text, "ascii, binary_little_endian or binary_big_endian", error);
}

static bool read_type(Text *text, Scalar *type, Error *error) {
    static const char *const NAMES[][2] = {
        [I8] = {"char", "int8"},      [U8] = {"uchar", "uint8"},     [I16] = {"short", "int16"},
        [U16] = {"ushort", "uint16"}, [I32] = {"int", "int32"},      [U32] = {"uint", "uint32"},
        [F32] = {"float", "float32"}, [F64] = {"double", "float64"},
    };
    text_more_on_line(text);
    for (*type = 0; *type < COUNT_OF(NAMES); ++*type)
        if (text_take(text, NAMES[*type][0]) || text_take(text, NAMES[*type][1]))
            return true;
    return text_expected(text, "the name of a type", error);
}

static bool is_named(Bytes name, const char *wanted) {
    return text_take(&(Text){.at = name.data, .end = name.data + name.size}, wanted);
}

static bool read_element(Text *text, PlyHeader *header, Error *error) {
    if (header->element_count == PLY_MOST_ELEMENTS)
        return FAIL(error, ERROR_MESH_TOO_LARGE, "the header has more elements than the limit of %d",
                    PLY_MOST_ELEMENTS);
    text_more_on_line(text);
    Bytes name = text_word(text);
    int64_t count;
    if (!text_more_on_line(text) || *text->at == '-' || !text_integer(text, &count))
        return text_expected(text, "the element's count", error);
    bool is_vertex = is_named(name, "vertex") && !header->vertex_count;
    header->elements[header->element_count++] =
        (PlyElement){.name = name,
                     .count = count,
                     .is_vertex = is_vertex,
                     .properties = header->properties + header->property_count};
    if (is_vertex)
        header->vertex_count = count;
    return true;
}

static PlyRole read_role(Text *text, const PlyElement *element, bool is_list) {
    if (element->is_vertex && !is_list)
        return text_take(text, "x")   ? PLY_X
               : text_take(text, "y") ? PLY_Y
               : text_take(text, "z") ? PLY_Z
                                      : PLY_IGNORED;
    if (!is_list || !(text_take(text, "vertex_indices") || text_take(text, "vertex_index")))
        return PLY_IGNORED;
    return is_named(element->name, "face")        ? PLY_POLYGON
           : is_named(element->name, "tristrips") ? PLY_STRIPS
                                                  : PLY_IGNORED;
}

static bool read_property(Text *text, PlyHeader *header, Error *error) {
    if (!header->element_count)
        return FAIL(error, ERROR_MESH_INVALID, "line %zu has a property before any element",
                    text_line_number(text));
    if (header->property_count == PLY_MOST_PROPERTIES)
        return FAIL(error, ERROR_MESH_TOO_LARGE, "the header has more properties than the limit of %d",
                    PLY_MOST_PROPERTIES);
    PlyElement *element = &header->elements[header->element_count - 1];
    PlyProperty *property = &header->properties[header->property_count++];
    element->property_count++;
    property->is_list = text_more_on_line(text) && text_take(text, "list");
    if ((property->is_list && !read_type(text, &property->count_type, error)) ||
        !read_type(text, &property->type, error))
        return false;
    text_more_on_line(text);
    property->role = read_role(text, element, property->is_list);
    element->is_face |= property->role == PLY_POLYGON;
    return true;
}

static bool check_elements(const PlyHeader *header, Error *error) {
    for (const PlyElement *element = header->elements; element < header->elements + header->element_count;
         element++) {
        unsigned roles = 0, axes = 1 << PLY_X | 1 << PLY_Y | 1 << PLY_Z;
        for (uint32_t p = 0; p < element->property_count; p++)
            roles |= 1 << element->properties[p].role;
        if (element->count && element->is_vertex && (roles & axes) != axes)
            return FAIL(error, ERROR_MESH_INVALID, "the header gives the vertices no x, y and z");
        if (element->count && is_named(element->name, "face") && !element->is_face)
            return FAIL(error, ERROR_MESH_INVALID, "the header gives the faces no list named vertex_indices");
    }
    return true;
}

/* Passes exactly one line end, since a binary body may start with the same bytes. The first line shows
 * whether a CR stands alone. */
static void enter_body(Text *text) {
    Text first = {.at = text->start, .end = text->at};
    text_more(&first);
    text_skip_line(&first);
    bool lone_cr = STARTS_WITH(bytes_of(first.at, first.end - first.at), "\r") && first.at[1] != '\n';
    while (text->at < text->end && (*text->at == ' ' || *text->at == '\t'))
        text->at++;
    bool cr = text->at < text->end && *text->at == '\r';
    text->at += cr;
    text->at += !(cr && lone_cr) && text->at < text->end && *text->at == '\n';
}

bool ply_read_header(Text *text, PlyHeader *header, Error *error) {
    for (; text_more(text); text_skip_line(text)) {
        if (text_take(text, "end_header")) {
            enter_body(text);
            return check_elements(header, error);
        }
        if ((text_take(text, "format") && !read_format(text, header, error)) ||
            (text_take(text, "element") && !read_element(text, header, error)) ||
            (text_take(text, "property") && !read_property(text, header, error)))
            return false;
    }
    return text_expected(text, "\"end_header\"", error);
}
