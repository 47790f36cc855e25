/* The vertices and triangles of a 3MF, which are nearly all of its XML. */
#include "core/formats/text.h"
#include "core/formats/threemf.h"

bool threemf_number(const char *string, uint32_t *out) {
    Text text = text_of_string(string ? string : "");
    int64_t value;
    if (!text_more(&text) || !text_integer(&text, &value) || value < 0 || value > UINT32_MAX)
        return false;
    *out = value;
    return true;
}

bool threemf_vertex(Soup *soup, const XmlElement *element, Error *error) {
    Point point;
    unsigned found = 0;
    for (const char **pair = element->attributes; *pair; pair += 2) {
        unsigned axis = pair[0][0] - 'x';
        Text text = text_of_string(pair[1]);
        if (axis < 3 && !pair[0][1] && text_more(&text) && text_number(&text, &point.at[axis]))
            found |= 1 << axis;
    }
    return found == 7 ? soup_point(soup, point)
                      : FAIL(error, ERROR_MESH_INVALID, "a vertex lacks a number for x, y or z");
}

bool threemf_triangle(Soup *soup, const XmlElement *element, Error *error) {
    uint32_t corner[3];
    unsigned found = 0;
    for (const char **pair = element->attributes; *pair; pair += 2) {
        unsigned k = pair[0][0] == 'v' ? pair[0][1] - '1' : 3;
        if (k >= 3 || pair[0][2] || !threemf_number(pair[1], &corner[k]))
            continue;
        if (corner[k] >= soup->point_count)
            return FAIL(error, ERROR_MESH_INVALID,
                        "a triangle has the vertex index %u, out of range for %u vertices", corner[k],
                        soup->point_count);
        found |= 1 << k;
    }
    return found == 7 ? soup_triangle(soup, corner[0], corner[1], corner[2])
                      : FAIL(error, ERROR_MESH_INVALID, "a triangle lacks an index for v1, v2 or v3");
}

static inline bool take_literal(Text *text, const char *literal) {
    size_t size = strlen(literal);
    bool found = (size_t)(text->end - text->at) >= size && memcmp(text->at, literal, size) == 0;
    text->at += found ? size : 0;
    return found;
}

static inline bool take_tag_end(Text *text) {
    return take_literal(text, "\"/>") || take_literal(text, "\" />");
}

static bool take_vertex(Text *text, Soup *soup) {
    Point p;
    return text_number(text, &p.at[0]) && take_literal(text, "\" y=\"") && text_number(text, &p.at[1]) &&
           take_literal(text, "\" z=\"") && text_number(text, &p.at[2]) && take_tag_end(text) &&
           soup_point(soup, p);
}

static inline bool take_index(Text *text, const Soup *soup, int64_t *out) {
    return text_digits(text, out) && (uint64_t)*out < soup->point_count;
}

static bool take_triangle(Text *text, Soup *soup) {
    int64_t a, b, c;
    return take_index(text, soup, &a) && take_literal(text, "\" v2=\"") && take_index(text, soup, &b) &&
           take_literal(text, "\" v3=\"") && take_index(text, soup, &c) && take_tag_end(text) &&
           soup_triangle(soup, a, b, c);
}

size_t threemf_take_plain(Soup *soup, Bytes rest) {
    Text text = {.at = rest.data, .end = rest.data + rest.size};
    for (;;) {
        size_t taken = text.at - rest.data;
        while (text.at < text.end && (*text.at == ' ' || *text.at == '\t' || is_line_end(*text.at)))
            text.at++;
        if (!(take_literal(&text, "<vertex x=\"")
                  ? take_vertex(&text, soup)
                  : take_literal(&text, "<triangle v1=\"") && take_triangle(&text, soup)))
            return taken;
    }
}
