/* A converted file is a few lines of text, an empty line, and a GLB in metres:
 *
 *     shapeseek-cad step
 *     warning 2 of 410 faces could not be meshed
 *     missing lid.stp
 */
#include "core/formats/cad.h"

#include "core/formats/readers.h"
#include "core/formats/scene.h"
#include "core/formats/text.h"
#include "core/formats/unpack.h"
#include "core/formats/warnings.h"

enum { LOOKED_AT = 4096, MOST_WARNINGS = 8, MILLIMETRES_A_METRE = 1000 };

const char *cad_format(Bytes file) {
    enum { IGES_SECTION_COLUMN = 72 };
    if (!is_text(file))
        return NULL;
    Text text = text_of(bytes_head(file, LOOKED_AT));
    Bytes head = bytes_of(text.at, text.end - text.at);
    if (text_more(&text) && (*text.at == '/' || (*text.at | 0x20) == 'i') &&
        (bytes_contain(head, "ISO-10303-21") || bytes_contain(head, "iso-10303-21")))
        return "step";
    return bytes_have_at(head, IGES_SECTION_COLUMN, "S      1", 8) ||
                   bytes_have_at(head, IGES_SECTION_COLUMN, "S0000001", 8)
               ? "iges"
               : NULL;
}

bool is_cad(Bytes file) {
    SCOPED_ARENA(arena);
    return cad_format(is_compressed(file) ? unpack_head(file, LOOKED_AT, &arena) : file) != NULL;
}

bool cad_detect_converted(Bytes file) {
    return STARTS_WITH(file, "shapeseek-cad ");
}

static const char *rest_of_line(Text *text, Arena *arena) {
    text->at += text->at < text->end && *text->at == ' ';
    const uint8_t *start = text->at;
    text_skip_line(text);
    return arena_printf(arena, "%.*s", (int)bytes_head(bytes_of(start, text->at - start), LOOKED_AT).size,
                        start);
}

bool cad_read_converted(Bytes file, ReadOptions options, Arena *arena, Reading *out, Error *error) {
    Text text = text_of(file);
    text_word(&text);
    const char *format = strcmp(rest_of_line(&text, arena), "iges") == 0 ? "iges" : "step";
    int warnings = 0;
    while (text.end - text.at > 2 && *++text.at != '\n') {
        if (text_take(&text, "missing"))
            reading_add_missing(out, rest_of_line(&text, arena), arena);
        else if (warnings++ < MOST_WARNINGS && text_take(&text, "warning"))
            reading_warn(out, rest_of_line(&text, arena), arena);
        text_skip_line(&text);
    }
    Bytes glb = text.at < text.end ? bytes_of(text.at + 1, text.end - text.at - 1) : bytes_of("", 0);
    options.unit = MILLIMETRES_A_METRE;
    out->format = "glb";    /* for now: assimp_read goes by it */
    if (!glb_detect(glb)) { /* nothing was meshed, and an empty scene says why */
        Scene empty = scene_new(arena, error);
        return scene_finish(&empty, options, out);
    }
    bool done = gltf_read(glb, options, arena, out, error);
    out->format = format;
    return done;
}
