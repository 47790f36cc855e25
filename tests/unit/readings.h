/* What the tests of the readers ask of a reading. */
#pragma once

#include "tests/unit/unit.h"

#include <glib.h>

#include "core/formats/formats.h"
#include "core/mesh/extent.h"
#include "tests/unit/archives.h"

static inline Bytes file_bytes(const char *folder, const char *name, Arena *arena) {
    char *data;
    size_t size;
    assert_true(g_file_get_contents(arena_printf(arena, "%s/%s", folder, name), &data, &size, NULL));
    arena_defer(arena, g_free, data);
    return bytes_of(data, size);
}

static inline Reading read_well(Bytes file, Arena *arena) {
    Reading reading;
    Error error;
    if (!read_model(file, (ReadOptions){.split = true}, arena, &reading, &error))
        fail_msg("%s", error.message);
    return reading;
}

static inline void assert_measures(const Mesh *mesh, uint32_t triangles, double area, Vec3 size) {
    assert_int_equal(mesh->face_count, triangles);
    assert_near(mesh_area(mesh), area, 1e-4 * area);
    for (int i = 0; i < 3; i++)
        assert_near(mesh_size(mesh).at[i], size.at[i], 1e-4 * size.at[i]);
}

/* `cause` is a pattern, in any case. ERROR_NONE takes any code. */
static inline void assert_error(const Error *error, ErrorCode code, const char *cause) {
    if ((code && error->code != code) ||
        !g_regex_match_simple(cause, error->message, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        fail_msg("wanted \"%s\", got %s: %s", cause, error_name(error->code), error->message);
}

/* With so little memory that a limit must be met before the work is done. */
static inline void assert_refused(Bytes file, ErrorCode code, const char *cause) {
    SCOPED_ARENA(arena);
    arena.budget = 256 << 20;
    Error error;
    assert_false(read_model(file, (ReadOptions){0}, &arena, &(Reading){0}, &error));
    assert_error(&error, code, cause);
}

static inline Bytes threemf_of(const char *resources, const char *build, Arena *arena) {
    const char *xml =
        arena_printf(arena, "<model><resources>%s</resources><build>%s</build></model>", resources, build);
    return archive_of("a.zip", "", &(Member){"3D/3dmodel.model", bytes_of_text(xml)}, 1, arena);
}
