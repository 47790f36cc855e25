#include "tests/unit/readings.h"

#include "core/formats/ply_write.h"
#include "core/formats/text.h"
#include "tests/unit/fixtures.h"

#define CASES "tests/data/reader-cases"
#define FEATURES "tests/data/formats"

enum { NAME, EXPECTED, TRIANGLES, AREA, SIZE, CAUSE };

static void free_strings(void *strings) {
    g_strfreev(strings);
}

static char **split(const char *text, const char *between, Arena *arena) {
    char **pieces = g_strsplit(text, between, 0);
    arena_defer(arena, free_strings, pieces);
    return pieces;
}

typedef void CaseCheck(char **row, Bytes file, Arena *arena);

static void each_case(CaseCheck *check) {
    SCOPED_ARENA(arena);
    char **lines = split((const char *)file_bytes(CASES, "manifest.tsv", &arena).data, "\n", &arena);
    assert_true(g_strv_length(lines) > 100);
    for (char **line = lines + 1; **line; line++) {
        SCOPED_ARENA(scratch);
        char **row = split(*line, "\t", &scratch);
        check(row, file_bytes(CASES, row[NAME], &scratch), &scratch);
    }
}

static void check_answer(char **row, Bytes file, Arena *arena) {
    if (g_str_equal(row[EXPECTED], "refuse")) {
        assert_refused(file, ERROR_NONE, row[CAUSE]);
        return;
    }
    char **size = split(row[SIZE], " ", arena);
    Reading reading = read_well(file, arena);
    assert_measures(&reading.model.mesh, strtod(row[TRIANGLES], NULL), strtod(row[AREA], NULL),
                    vec3(strtod(size[0], NULL), strtod(size[1], NULL), strtod(size[2], NULL)));
}

TEST(files_as_real_tools_write_them_read_right) {
    each_case(check_answer);
}

static char *replaced(const char *text, const char *old, const char *new, Arena *arena) {
    char *result = g_strjoinv(new, split(text, old, arena));
    arena_defer(arena, g_free, result);
    return result;
}

static void check_respellings(char **row, Bytes file, Arena *arena) {
    bool is_json = g_str_has_suffix(row[NAME], ".gltf");
    if (g_str_equal(row[EXPECTED], "refuse") || strlen((const char *)file.data) < file.size)
        return;
    const char *text =
        replaced(replaced((const char *)text_of(file).at, "\r\n", "\n", arena), "\r", "\n", arena);
    g_autofree char *upper = g_ascii_strup(text, -1), *lower = g_ascii_strdown(text, -1);
    const char *spellings[] = {
        replaced(text, "\n", "\r\n", arena),
        replaced(text, "\n", "\r", arena),
        replaced(text, "\n", " \n\n  ", arena),
        arena_printf(arena, "\xef\xbb\xbf%s", text),
        replaced(text, " ", is_json ? "  " : " \t ", arena),
        is_json ? text : upper,
        is_json ? text : lower,
    };
    for (size_t s = 0; s < COUNT_OF(spellings); s++)
        check_answer(row, bytes_of_text(spellings[s]), arena);
}

TEST(line_ends_marks_spacing_and_letter_case_change_nothing) {
    each_case(check_respellings);
}

/* A text without counts may be cut between its faces, and is then a smaller model. No other cut may pass. */
static void cut_everywhere(const char *name, Bytes file) {
    SCOPED_ARENA(arena);
    Reading whole = {0}, part;
    read_model(file, (ReadOptions){0}, &arena, &whole, &(Error){0});
    bool may_shrink = is_text(file) && (strcasestr(name, "stl") || strstr(name, "obj"));
    for (size_t size = 0; size < file.size; size++) {
        SCOPED_ARENA(scratch);
        Error error = {0};
        /* A copy, so that ASan sees a read past the cut. */
        if (!read_model(bytes_of(NEW_COPY(&scratch, uint8_t, size, file.data), size), (ReadOptions){0},
                        &scratch, &part, &error))
            assert_true(error.code && *error.message);
        else if (!may_shrink && file.size - size > 2 &&
                 part.model.mesh.face_count != whole.model.mesh.face_count)
            fail_msg("%s passes when cut to %zu bytes", name, size);
    }
}

static void check_cuts(char **row, Bytes file, __attribute__((unused)) Arena *arena) {
    cut_everywhere(row[NAME], file);
}

static const char *const OWN_FEATURES[] = {
    "binary.off",          "meshopt.glb",         "meshopt-instancing.glb", "sparse-fans.gltf",
    "modifier-object.3mf", "modifier-volume.3mf", "other-object.3mf"};

TEST(a_file_cut_at_any_byte_is_refused) {
    each_case(check_cuts);
    SCOPED_ARENA(arena);
    for (size_t f = 0; f < COUNT_OF(OWN_FEATURES); f++)
        cut_everywhere(OWN_FEATURES[f], file_bytes(FEATURES, OWN_FEATURES[f], &arena));
}

static void assert_two_boxes(Bytes file, Arena *arena) {
    Reading reading = read_well(file, arena);
    assert_measures(&reading.model.mesh, 24, 44, vec3(6, 2, 3));
    if (g_str_equal(reading.format, "off"))
        return;
    assert_int_equal(reading.part_count, 1);
    assert_int_equal(reading.parts[0].count, 2);
    assert_measures(&reading.parts[0].model.mesh, 12, 22, vec3(1, 2, 3));
    assert_true(g_str_equal(reading.parts[0].name, "box") || g_str_equal(reading.parts[0].name, "part 1"));
}

TEST(a_box_placed_twice_is_one_part_by_every_feature) {
    SCOPED_ARENA(arena);
    for (size_t f = 0; f < COUNT_OF(OWN_FEATURES); f++)
        assert_two_boxes(file_bytes(FEATURES, OWN_FEATURES[f], &arena), &arena);
}

TEST(fbx_collada_and_draco_keep_their_numbers_or_ask_for_assimp) {
    static const char *const NAMES[] = {"text.fbx", "inches.dae", "draco.glb"};
    SCOPED_ARENA(arena);
    for (size_t f = 0; f < COUNT_OF(NAMES); f++) {
        Bytes file = file_bytes(FEATURES, NAMES[f], &arena);
        if (HAS_ASSIMP)
            assert_two_boxes(file, &arena);
        else
            assert_refused(file, ERROR_UNSUPPORTED, "install libassimp");
    }
}

static bool read_attempt(void *file, Arena *arena, Error *error) {
    return read_model(*(Bytes *)file, (ReadOptions){.split = true}, arena, &(Reading){0}, error);
}

TEST(memory_may_run_out_anywhere) {
    SCOPED_ARENA(arena);
    for (size_t f = 0; f < COUNT_OF(OWN_FEATURES); f++) {
        Bytes file = file_bytes(FEATURES, OWN_FEATURES[f], &arena);
        for (size_t budget = 64, done = false; !done; budget += 64) {
            SCOPED_ARENA(scratch);
            scratch.budget = budget;
            Error error;
            done = arena_try(&scratch, read_attempt, &file, &error);
            assert_true(done || error.code == ERROR_OUT_OF_MEMORY);
        }
    }
}

TEST(a_unit_scales_only_the_formats_that_have_none) {
    SCOPED_ARENA(arena);
    static const char *const NAMES[] = {"stl-binary.stl", "obj-quads.obj", "glb-plain.glb", "3mf-inch.3mf"};
    for (size_t f = 0; f < COUNT_OF(NAMES); f++) {
        Reading reading;
        double unit = g_str_has_suffix(NAMES[f], "3mf") ? 10 : 25.4;
        assert_true(read_model(file_bytes(CASES, NAMES[f], &arena), (ReadOptions){.unit = unit}, &arena,
                               &reading, &(Error){0}));
        assert_measures(&reading.model.mesh, 12, 22 * 25.4 * 25.4, vec3(25.4f, 50.8f, 76.2f));
    }
}

TEST(a_written_ply_keeps_its_place_however_far_out) {
    SCOPED_ARENA(arena);
    Mesh box = fixture_box(vec3(0.1f, 0.2f, 0.3f), &arena);
    for (int far = 0; far < 2; far++) {
        Model model = read_well(ply_write(&box, (double[]){far * 5e6, 0.25, 0}, &arena), &arena).model;
        assert_measures(&model.mesh, 12, 0.22, vec3(0.1f, 0.2f, 0.3f));
        assert_near(model.origin[0], far * 5e6, 1e-6);
        assert_near(model.origin[1], 0.25, 1e-6);
    }
}

TEST(numbers_agree_with_the_c_library) {
    Random random = {5};
    for (int i = 0; i < 20000; i++) {
        char word[400];
        double value = random_normal(&random) * pow(10, random_between(&random, -30, 30)), read;
        snprintf(word, sizeof word, i % 2 ? "%.*e" : "%.*f", (int)random_below(&random, 40), value);
        Text text = text_of_string(word);
        assert_true(text_number(&text, &read));
        assert_near(read, strtod(word, NULL), 1e-15 * fabs(read));
    }
}

TEST(a_comb_and_a_frame_are_cut_into_their_own_area) {
    SCOPED_ARENA(arena);
    g_autoptr(GString) comb = g_string_new("v 200 -1 0\n"), face = g_string_new("f 1");
    for (int x = 200; x > 0; x--)
        g_string_append_printf(comb, "v %d %d 0\nv %d %d 0\n", x, x % 2 * 5, x - 1, x % 2 * 5);
    for (int v = 2; v <= 402; v++)
        g_string_append_printf(face, " %d", v);
    Mesh mesh =
        read_well(bytes_of_text(arena_printf(&arena, "%sv 0 -1 0\n%s\n", comb->str, face->str)), &arena)
            .model.mesh;
    assert_near(mesh_area(&mesh), 200 + 100 * 5, 1e-3);

    const char *frame =
        "v 0 0 0\nv 0 3 0\nv 0 3 3\nv 0 0 3\nv 0 1 1\nv 0 1 2\nv 0 2 2\nv 0 2 1\nf 1 2 3 4 1 5 6 7 8 5\n";
    mesh = read_well(bytes_of_text(frame), &arena).model.mesh;
    assert_near(mesh_area(&mesh), 8, 1e-6);
}

TEST(a_stray_face_without_area_moves_nothing) {
    SCOPED_ARENA(arena);
    const char *site = "v 0 0 0\nv 4000000.1 0 0\nv 4000000.2 0 0\nv 4000000.1 0.3 0\nf 1 1 1\nf 2 3 4\n";
    Model model = read_well(bytes_of_text(site), &arena).model;
    assert_measures(&model.mesh, 1, 0.015, vec3(0.1f, 0.3f, 0));

    Bytes file = file_bytes(CASES, "stl-binary.stl", &arena);
    for (int corner = 0; corner < 3; corner++)
        memcpy((uint8_t *)file.data + 96 + 12 * corner, &(Vec3){{1024, 0, 0}}, sizeof(Vec3));
    model = read_well(file, &arena).model;
    assert_near(fabsf(model.mesh.points[0].x), 0.5, 1e-4);
}

TEST(a_binary_stl_with_a_forgotten_count_is_read_whole) {
    SCOPED_ARENA(arena);
    Bytes file = file_bytes(CASES, "stl-binary.stl", &arena);
    for (uint8_t count = 0; count < 12; count += 5) {
        ((uint8_t *)file.data)[80] = count;
        Reading reading = read_well(file, &arena);
        assert_measures(&reading.model.mesh, 12, 22, vec3(1, 2, 3));
    }
}

TEST(a_part_in_another_file_is_told_as_missing) {
    SCOPED_ARENA(arena);
    const char *triangle =
        "<object id='1'><mesh><vertices><vertex x='0' y='0' z='0'/><vertex z='0' y='0' x='1'/>"
        "<!-- <a> <vertex x=\"9\" y=\"9\" z=\"9\"/> --><vertex x=\"0\" y=\"2\" z=\"0\"/></vertices>"
        "<triangles><triangle v1='0' v2='1' v3='2'/></triangles></mesh></object>";
    const char *lid = "<item objectid='1' p:path='/3D/lid.model'/>";
    Reading reading =
        read_well(threemf_of(triangle, arena_printf(&arena, "<item objectid='1'/>%s", lid), &arena), &arena);
    assert_measures(&reading.model.mesh, 1, 1, vec3(1, 2, 0));
    assert_non_null(strstr(reading.warning, "missing: /3D/lid.model"));
    assert_refused(threemf_of("", lid, &arena), ERROR_MESH_INCOMPLETE, "lid.model");
}

RUN_TESTS(cmocka_unit_test(files_as_real_tools_write_them_read_right),
          cmocka_unit_test(line_ends_marks_spacing_and_letter_case_change_nothing),
          cmocka_unit_test(a_file_cut_at_any_byte_is_refused),
          cmocka_unit_test(a_box_placed_twice_is_one_part_by_every_feature),
          cmocka_unit_test(fbx_collada_and_draco_keep_their_numbers_or_ask_for_assimp),
          cmocka_unit_test(memory_may_run_out_anywhere),
          cmocka_unit_test(a_unit_scales_only_the_formats_that_have_none),
          cmocka_unit_test(a_written_ply_keeps_its_place_however_far_out),
          cmocka_unit_test(numbers_agree_with_the_c_library),
          cmocka_unit_test(a_comb_and_a_frame_are_cut_into_their_own_area),
          cmocka_unit_test(a_stray_face_without_area_moves_nothing),
          cmocka_unit_test(a_binary_stl_with_a_forgotten_count_is_read_whole),
          cmocka_unit_test(a_part_in_another_file_is_told_as_missing))
