/* Wavefront OBJ. Only `v` and `f` shape the surface; the files that it names are never opened. */
#include <inttypes.h>

#include "core/formats/readers.h"
#include "core/formats/text.h"

bool obj_detect(Bytes file) {
    enum { LOOKED_AT = 1 << 22, MOST_STRANGE_LINES = 8 };
    static const char *const STATEMENTS[] = {"vn", "vt", "vp", "f", "g", "o", "s", "mtllib", "usemtl"};
    if (!is_text(file))
        return false;
    Text text = text_of(bytes_head(file, LOOKED_AT));
    for (int strange = 0; strange < MOST_STRANGE_LINES && text_more(&text); text_skip_line(&text)) {
        if (text_take(&text, "v") && text_more_on_line(&text) && text_number(&text, &(double){0}))
            return true;
        size_t s = 0;
        while (s < COUNT_OF(STATEMENTS) && !text_take(&text, STATEMENTS[s]))
            s++;
        strange += s == COUNT_OF(STATEMENTS);
    }
    return false;
}

typedef struct {
    Text text;
    Soup soup;
    int64_t highest; /* index so far. It may name a vertex that is still to come */
    Text highest_at;
} Obj;

static bool fail_on_index(const Obj *obj, const Text *where, int64_t index) {
    return FAIL(obj->soup.error, ERROR_MESH_INVALID,
                "line %zu has the vertex index %" PRId64 ", out of range for %" PRIu32 " vertices",
                text_line_number(where), index, obj->soup.point_count);
}

/* A corner is v, v/vt, v//vn or v/vt/vn. Indices count from 1 or, if negative, back from the latest vertex.
 */
static bool read_face(Obj *obj) {
    Text *text = &obj->text;
    Outline outline = {0};
    while (text_more_on_line(text)) {
        int64_t index;
        Text word = *text;
        if (!text_digits(text, &index) || !(text_word_ends(text, text->at) || *text->at == '/')) {
            *text = word;
            if (!text_integer(text, &index))
                return text_expected(text, "a vertex index", obj->soup.error);
        }
        while (!text_word_ends(text, text->at))
            text->at++;
        if (index == 0 || index < -(int64_t)obj->soup.point_count)
            return fail_on_index(obj, text, index);
        if (index > obj->highest) {
            obj->highest = index;
            obj->highest_at.at = text->at;
        }
        if (!soup_corner(&obj->soup, &outline, index < 0 ? obj->soup.point_count + index : index - 1))
            return false;
    }
    soup_close(&obj->soup, &outline);
    return outline.count >= 3 || text->at < text->end ||
           text_expected(text, "a vertex index", obj->soup.error);
}

static bool read_vertex(Obj *obj) {
    Point point;
    return text_point(&obj->text, &point) ? soup_point(&obj->soup, point)
                                          : text_expected(&obj->text, "a coordinate", obj->soup.error);
}

bool obj_read(Bytes file, ReadOptions options, Arena *arena, Reading *out, Error *error) {
    Obj obj = {.text = text_of(file), .soup = {.arena = arena, .error = error}, .highest_at = text_of(file)};
    Text *text = &obj.text;
    while (text_more(text)) {
        if (text_take(text, "v")) {
            if (!read_vertex(&obj))
                return false;
        } else if (text_take(text, "f")) {
            if (!read_face(&obj))
                return false;
        } else if (text_take(text, "surf")) {
            out->warning = "free-form (NURBS) surfaces were left out: export them as polygons";
        }
        if (text->at < text->end && !is_line_end(*text->at))
            text_skip_line(text);
    }
    if (obj.highest > obj.soup.point_count)
        return fail_on_index(&obj, &obj.highest_at, obj.highest);
    if (out->warning && !obj.soup.face_count)
        return FAIL(error, ERROR_UNSUPPORTED,
                    "the file has only free-form (NURBS) surfaces: export polygons");
    return soup_finish(&obj.soup, options.unit, &out->model);
}
