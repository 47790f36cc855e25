/* ASCII STL: any number of solids, whose facets are loops of vertices. Normals are never read. */
#include <strings.h>
#include <sys/mman.h>

#include "core/formats/readers.h"
#include "core/formats/text.h"

bool stl_detect_text(Bytes file) {
    enum { LOOKED_AT = 4096, SHORT_NAME = 256 };
    Text text = text_of(bytes_head(file, LOOKED_AT));
    if (!is_text(file) || !text_more(&text))
        return false;
    if (text_take(&text, "facet"))
        return true;
    /* Prose may start with the word too. */
    if (text.end - text.at < 5 || strncasecmp((const char *)text.at, "solid", 5) != 0)
        return false;
    for (const uint8_t *name = text.at; text_more(&text) && text.at - name < SHORT_NAME; text_word(&text))
        if (text_take(&text, "facet") || text_take(&text, "endsolid"))
            return true;
    text = text_of(bytes_head(file, LOOKED_AT));
    text_more(&text);
    text_skip_line(&text);
    return !text_more(&text) || text_take(&text, "facet") || text_take(&text, "color");
}

/* Moves to "outer" or "vertex". In all but one-line files, that is the start of the next line. */
static void skip_normal(Text *text) {
    enum { LONGEST_LINE = 128 };
    Text line = {.at = text->at,
                 .end = text->end - text->at > LONGEST_LINE ? text->at + LONGEST_LINE : text->end};
    text_skip_line(&line);
    Text next = {.at = line.at, .end = text->end};
    if (line.at < line.end && text_more(&next) && (*next.at | 0x20) == 'o') {
        text->at = next.at;
        return;
    }
    while (text_more(text) && (*text->at | 0x20) != 'o' && (*text->at | 0x20) != 'v')
        text_word(text);
}

static bool take_next(Text *text, const char *word) {
    return text_more(text) && text_take(text, word);
}

/* "endloop" or "end loop", and so on. */
static bool take_end(Text *text, const char *joined) {
    if (take_next(text, joined))
        return true;
    Text ahead = *text;
    if (!text_take(&ahead, "end") || !take_next(&ahead, joined + strlen("end")))
        return false;
    *text = ahead;
    return true;
}

static bool read_facet(Text *text, Soup *soup) {
    skip_normal(text);
    if (!text_take(text, "outerloop") && text_take(text, "outer") && !take_next(text, "loop"))
        return text_expected(text, "\"loop\"", soup->error);
    Outline outline = {0};
    while (take_next(text, "vertex")) {
        Point point;
        for (int i = 0; i < 3; i++)
            if (!text_more(text) || !text_number(text, &point.at[i]))
                return text_expected(text, "a coordinate", soup->error);
        if (!isfinite(point.at[0] + point.at[1] + point.at[2]))
            return FAIL(soup->error, ERROR_MESH_INVALID,
                        "line %zu has a coordinate that is not a finite number (NaN or infinity)",
                        text_line_number(text));
        if (!soup_point(soup, point) || !soup_corner(soup, &outline, soup->point_count - 1))
            return false;
    }
    soup_close(soup, &outline);
    if (outline.count < 3)
        return text_expected(text, "\"vertex\"", soup->error);
    take_end(text, "endloop");
    return take_end(text, "endfacet") || text_expected(text, "\"endfacet\"", soup->error);
}

/* A name runs to the end of its line, unless the whole solid is on that line. */
static void skip_name(Text *text) {
    while (text_more_on_line(text)) {
        Text ahead = *text;
        if (text_take(&ahead, "facet") && text_more_on_line(&ahead) && text_take(&ahead, "normal"))
            return;
        text_word(text);
    }
}

/* This format takes five times the room of its mesh, so its pages should not pile up in memory. */
static void drop_read_pages(Bytes file, const Text *text, size_t *dropped) {
    enum { STRETCH = 4 << 20 };
    if ((size_t)(text->at - file.data) >= *dropped + STRETCH) {
        madvise((void *)(file.data + *dropped), STRETCH, MADV_DONTNEED);
        *dropped += STRETCH;
    }
}

bool stl_read_text(Bytes file, ReadOptions options, Arena *arena, Reading *out, Error *error) {
    Soup soup = {.arena = arena, .error = error};
    Text text = text_of(file);
    bool in_solid = true;
    if (text_more(&text) && (*text.at | 0x20) == 's')
        skip_name(&text);
    for (size_t dropped = 0; text_more(&text);) {
        if (options.mapped)
            drop_read_pages(file, &text, &dropped);
        if (text_take(&text, "facet")) {
            in_solid = true;
            if (!read_facet(&text, &soup))
                return false;
        } else if (take_end(&text, "endsolid")) {
            in_solid = false;
            skip_name(&text);
        } else if (text_take(&text, "solid") || text_take(&text, "color") || !in_solid) {
            skip_name(&text);
        } else {
            return text_expected(&text, "\"facet\"", error);
        }
    }
    return soup_finish(&soup, options.unit, &out->model);
}
