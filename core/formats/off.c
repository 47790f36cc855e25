/* Geomview's OFF, as text and binary. Letters before the keyword tell what follows each vertex:
 * [ST][C][N][4][n]OFF. */
#include <inttypes.h>
#include <strings.h>

#include "core/formats/readers.h"
#include "core/formats/text.h"

typedef struct {
    Text text;
    Soup soup;
    bool binary, homogeneous, has_dimension;
    int extra_values; /* after each vertex */
} Off;

static bool take_letters(Text *text, const char *letters) {
    size_t size = strlen(letters);
    if ((size_t)(text->end - text->at) < size || strncasecmp((const char *)text->at, letters, size) != 0)
        return false;
    text->at += size;
    return true;
}

static bool read_keyword(Off *off) {
    Text *text = &off->text;
    if (!text_more(text))
        return false;
    off->extra_values = take_letters(text, "st") ? 2 : 0;
    off->extra_values += take_letters(text, "c") ? 4 : 0;
    off->has_dimension = bytes_have_at(bytes_of(text->at, text->end - text->at), 0, "nOFF", 4);
    off->extra_values += !off->has_dimension && take_letters(text, "n") ? 3 : 0;
    off->extra_values += take_letters(text, "c") ? 4 : 0;
    off->homogeneous = take_letters(text, "4");
    off->has_dimension = take_letters(text, "n");
    if (!take_letters(text, "off") || !text_more(text))
        return false;
    off->binary = text_take(text, "binary");
    if (!off->binary)
        return is_digit(*text->at) || *text->at == '+';
    text_skip_line(text);
    take_letters(text, "\r");
    take_letters(text, "\n");
    return true;
}

bool off_detect(Bytes file) {
    enum { LOOKED_AT = 1 << 16 };
    return read_keyword(&(Off){.text = text_of(bytes_head(file, LOOKED_AT))});
}

/* Binary values are big-endian words. */
static bool read_word(Off *off, uint32_t *out) {
    if (off->text.end - off->text.at < (ptrdiff_t)sizeof *out)
        return FAIL(off->soup.error, ERROR_MESH_TRUNCATED,
                    "the file is cut off: it ends before the data that its header promises");
    *out = __builtin_bswap32(LOAD(uint32_t, off->text.at));
    off->text.at += sizeof *out;
    return true;
}

static inline bool read_whole(Off *off, const char *what, int64_t *out) {
    uint32_t word;
    if (!off->binary)
        return (text_more(&off->text) && *off->text.at != '-' && text_integer(&off->text, out)) ||
               text_expected(&off->text, what, off->soup.error);
    if (!read_word(off, &word))
        return false;
    *out = word;
    return true;
}

static inline bool read_coordinate(Off *off, double *out) {
    uint32_t word;
    if (!off->binary)
        return (text_more(&off->text) && text_number(&off->text, out)) ||
               text_expected(&off->text, "a coordinate", off->soup.error);
    if (!read_word(off, &word))
        return false;
    *out = LOAD(float, &word);
    return true;
}

/* Passes the colours and the like at the end of a record: the rest of the line, or so many words. */
static bool end_record(Off *off, int64_t words) {
    if (!off->binary && text_more_on_line(&off->text))
        text_skip_line(&off->text);
    for (uint32_t ignored; off->binary && words > 0; words--)
        if (!read_word(off, &ignored))
            return false;
    return true;
}

static bool read_vertex(Off *off) {
    Point point = {0};
    double weight = 1;
    for (int i = 0; i < 3; i++)
        if (!read_coordinate(off, &point.at[i]))
            return false;
    if (off->homogeneous && !read_coordinate(off, &weight))
        return false;
    for (int i = 0; off->homogeneous && i < 3; i++)
        point.at[i] /= weight;
    return soup_point(&off->soup, point) && end_record(off, off->extra_values);
}

static bool read_face(Off *off, int64_t number) {
    int64_t count, index, colours = 0;
    if (!read_whole(off, "a face's number of corners", &count))
        return false;
    Outline outline = {0};
    for (; count > 0; count--) {
        if (!read_whole(off, "a vertex index", &index))
            return false;
        if (index >= off->soup.point_count)
            return FAIL(off->soup.error, ERROR_MESH_INVALID,
                        "face %" PRId64 " has the vertex index %" PRId64 ", out of range for %" PRIu32
                        " vertices",
                        number, index, off->soup.point_count);
        if (!soup_corner(&off->soup, &outline, index))
            return false;
    }
    soup_close(&off->soup, &outline);
    return (!off->binary || read_whole(off, "a count", &colours)) && end_record(off, colours);
}

static bool read_counts(Off *off, int64_t *vertices, int64_t *faces) {
    enum { LEAST_VERTEX_BYTES = 5 };
    int64_t dimension = 3;
    if (off->has_dimension && !read_whole(off, "the dimension", &dimension))
        return false;
    if (dimension != 3)
        return FAIL(off->soup.error, ERROR_UNSUPPORTED, "the vertices have %" PRId64 " dimensions, not 3",
                    dimension);
    if (!read_whole(off, "the number of vertices", vertices) ||
        !read_whole(off, "the number of faces", faces) || !end_record(off, 1))
        return false;
    if (*vertices * LEAST_VERTEX_BYTES + *faces > off->text.end - off->text.at)
        return FAIL(off->soup.error, ERROR_MESH_TRUNCATED,
                    "the file is cut off, or its counts are false: it is too short for %" PRId64
                    " vertices and %" PRId64 " faces",
                    *vertices, *faces);
    return soup_reserve(&off->soup, *vertices, *faces);
}

bool off_read(Bytes file, ReadOptions options, Arena *arena, Reading *out, Error *error) {
    Off off = {.text = text_of(file), .soup = {.arena = arena, .error = error}};
    int64_t vertices, faces;
    read_keyword(&off);
    if (!read_counts(&off, &vertices, &faces))
        return false;
    for (int64_t v = 0; v < vertices; v++)
        if (!read_vertex(&off))
            return false;
    for (int64_t f = 1; f <= faces; f++)
        if (!read_face(&off, f))
            return false;
    return soup_finish(&off.soup, options.unit, &out->model);
}
