/* A glance at STEP's text (ISO 10303-21). Each use of a product in an assembly is a record
 * NEXT_ASSEMBLY_USAGE_OCCURRENCE('id', 'name', 'description', #assembly, #product, $). */
#include <stdio.h>

#include "core/formats/cad.h"
#include "core/formats/scene.h"
#include "core/formats/text.h"

#define USAGE "NEXT_ASSEMBLY_USAGE_OCCURRENCE"

/* Passes the record's next reference. A quote within a string is doubled, which needs no care of its own. */
static bool next_reference(Text *text, int64_t *out) {
    for (bool in_string = false; text->at < text->end && (in_string || *text->at != ';');) {
        uint8_t c = *text->at++;
        in_string ^= c == '\'';
        if (c == '#' && !in_string)
            return text_digits(text, out);
    }
    return false;
}

static bool product_node(Scene *scene, int64_t reference, uint32_t *out) {
    char id[sizeof "-9223372036854775808"];
    snprintf(id, sizeof id, "%lld", (long long)reference);
    return scene_node_called(scene, id, out);
}

Bytes step_normalised(Bytes file, Arena *arena) {
    Text text = text_of(file);
    size_t size = text.end - text.at;
    uint8_t *copy = NEW_COPY(arena, uint8_t, size, text.at);
    bool in_string = false, in_comment = false;
    for (size_t i = 0; i < size; i++) {
        if (!in_string && copy[i] == (in_comment ? '*' : '/') && i + 1 < size &&
            copy[i + 1] == (in_comment ? '/' : '*')) {
            in_comment = !in_comment;
            i++; /* or the second byte of this mark could begin another */
        }
        in_string ^= !in_comment && copy[i] == '\'';
        if (!in_string && copy[i] >= 'a' && copy[i] <= 'z')
            copy[i] -= 'a' - 'A';
    }
    return bytes_of(copy, size);
}

bool step_check(Bytes file, Arena *arena, Error *error) {
    if (!bytes_contain(file, "END-ISO-10303-21"))
        return FAIL(error, ERROR_MESH_TRUNCATED,
                    "the file is cut off: it lacks its last line, END-ISO-10303-21");
    Scene scene = scene_new(arena, error);
    Text text = text_of(file);
    while ((text.at = memmem(text.at, text.end - text.at, USAGE, strlen(USAGE)))) {
        text.at += strlen(USAGE);
        int64_t assembly, product;
        uint32_t outer, inner;
        if (next_reference(&text, &assembly) && next_reference(&text, &product) &&
            !(product_node(&scene, assembly, &outer) && product_node(&scene, product, &inner) &&
              scene_place(&scene, outer, inner, AFFINE_IDENTITY)))
            return false;
    }
    const bool *is_placed = scene_placed_nodes(&scene);
    for (uint32_t n = SCENE_ROOT + 1; n < scene.node_count; n++)
        if (!is_placed[n] && !scene_place(&scene, SCENE_ROOT, n, AFFINE_IDENTITY))
            return false;
    return scene_check(&scene);
}
