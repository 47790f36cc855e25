#include "tests/unit/unit.h"

#include "core/match/identical.h"
#include "core/match/verdict.h"
#include "core/mesh/clean.h"
#include "core/mesh/refine.h"
#include "core/mesh/working.h"
#include "core/procedural/procedural.h"
#include "tests/unit/fixtures.h"
#include "tests/unit/machine_parts.h"

/* A through plate is its own mirror image, so the handed part is a creature. */
static const Plate BRACKET = {.holes = {{3, 0, 0, 8}, {0, 0, 0, 0}, {0, 5, 0, 3}}};

static Match judged(const Model *query, const Model *result, Arena *arena) {
    Specimen first = specimen_of(query, arena), second = specimen_of(result, arena);
    specimen_add_surface(&first, arena);
    return verdict_on(&first, &second, (VerdictOptions){0}, arena).match;
}

static void assert_match(const Model *query, const Model *result, Pose pose, Relation relation, bool mirrored,
                         Arena *arena) {
    Model moved = part_moved(result, pose, arena);
    Match match = judged(query, &moved, arena);
    assert_int_equal(match.relation, relation);
    assert_int_equal(match.mirrored, mirrored);
    if (pose_keeps_size(&pose))
        assert_near(match.scale, 1, 0);
    assert_near(match.scale / pose_scale(&pose), 1, 1e-3);
}

TEST(the_same_triangles_in_another_order_are_identical) {
    SCOPED_ARENA(arena);
    Model plate = part_plate(BRACKET, &arena), finer = plate;
    assert_match(&plate, &plate, pose_identity(), RELATION_IDENTICAL, false, &arena);
    Edges edges = mesh_edges(&plate.mesh, &arena);
    finer.mesh = mesh_refined(&plate.mesh, &edges, 5, 10000, &arena);
    assert_match(&plate, &finer, pose_identity(), RELATION_COPY, false, &arena);
}

TEST(a_moved_scaled_or_mirrored_shape_is_a_copy_with_its_transform) {
    SCOPED_ARENA(arena);
    Model creature = {.mesh = procedural_solid(3, &arena)};
    const float scales[] = {1, 1.002f, 1.02f, 25.4f, -1, -1e-6f, 1e9f};
    for (size_t s = 0; s < COUNT_OF(scales); s++) {
        Pose pose = part_random_pose(s, scales[s]);
        assert_match(&creature, &creature, pose, RELATION_COPY, scales[s] < 0, &arena);
        Model moved = part_moved(&creature, pose, &arena);
        Match match = judged(&creature, &moved, &arena);
        for (int i = 0; i < 3; i++)
            for (int j = 0; j < 4; j++)
                assert_near(match.transform[i][j], j < 3 ? pose.linear.rows[i].at[j] : pose.shift.at[i],
                            1e-4 * fabsf(scales[s]));
    }
}

TEST(symmetric_parts_align_and_are_never_called_mirrored) {
    SCOPED_ARENA(arena);
    Vec3 corners[] = {{{0, 0, 0}}, {{3, 0, 0}}, {{1, 2, 0}}};
    const Model parts[] = {
        {.mesh = fixture_box(vec3(1, 1, 1), &arena)},
        {.mesh = fixture_box(vec3(1e-4f, 1e-4f, 1), &arena)},
        {.mesh = fixture_box(vec3(500, 20.4f, 20), &arena)},
        {.mesh = fixture_sphere(2, &arena)},
        {.mesh = {corners, &(Face){{0, 1, 2}}, 3, 1}},
        part_gear((Gear){.facets = 64}, &arena),
        part_gear((Gear){.teeth = 17, .facets = 17 * 8}, &arena),
        part_gear((Gear){.teeth = 101, .facets = 101 * 4, .keyway = true}, &arena),
        part_plate(BRACKET, &arena),
    };
    for (size_t p = 0; p < COUNT_OF(parts); p++)
        for (int seed = 0; seed < 4; seed++)
            assert_match(&parts[p], &parts[p], part_random_pose(seed, seed % 2 ? -1 : 3), RELATION_COPY,
                         false, &arena);
}

TEST(symmetric_parts_align_whatever_their_triangles) {
    SCOPED_ARENA(arena);
    const Model parts[] = {
        {.mesh = fixture_box(vec3(30, 30, 30), &arena)},
        {.mesh = {(Vec3[]){{{-9, -9, 0}}, {{9, -9, 0}}, {{9, 9, 0}}, {{-9, 9, 0}}},
                  (Face[]){{{0, 1, 2}}, {{0, 2, 3}}}, 4, 2}},
        part_gear((Gear){.teeth = 17, .facets = 17 * 8}, &arena),
        part_gear((Gear){.teeth = 61, .facets = 61 * 4, .keyway = true}, &arena),
    };
    for (size_t p = 0; p < COUNT_OF(parts); p++) {
        Edges edges = mesh_edges(&parts[p].mesh, &arena);
        Model finer = {.mesh = mesh_refined(&parts[p].mesh, &edges, 7, 10000, &arena)};
        for (int seed = 0; seed < 4; seed++)
            assert_match(&parts[p], &finer, part_random_pose(seed, seed % 2 ? -1 : 3), RELATION_COPY, false,
                         &arena);
    }
}

TEST(a_round_vessel_with_one_small_feature_is_not_taken_for_its_mirror_image) {
    SCOPED_ARENA(arena);
    Model vessel = {.mesh = procedural_shape(56, &arena)};
    Edges edges = mesh_edges(&vessel.mesh, &arena);
    Model finer = {
        .mesh = mesh_refined(&vessel.mesh, &edges, mesh_moments(&vessel.mesh).radius / 12, 100000, &arena)};
    assert_match(&vessel, &finer, part_random_pose(56, 1), RELATION_COPY, false, &arena);
}

TEST(another_export_of_round_surfaces_is_a_copy_of_the_same_size) {
    SCOPED_ARENA(arena);
    Model coarse = part_gear((Gear){.facets = 48}, &arena), fine = part_gear((Gear){.facets = 200}, &arena);
    assert_match(&coarse, &fine, part_random_pose(1, 1), RELATION_COPY, false, &arena);
    Plate rough = BRACKET;
    rough.facets = 16;
    coarse = part_plate(rough, &arena);
    fine = part_plate(BRACKET, &arena);
    assert_match(&fine, &coarse, part_random_pose(2, 1), RELATION_COPY, false, &arena);
}

TEST(one_hole_more_or_wider_makes_a_variant) {
    SCOPED_ARENA(arena);
    Plate changes[] = {BRACKET, BRACKET, BRACKET, BRACKET};
    changes[0].holes[1][1] = 3;
    changes[1].holes[1][1] = 0.3f;
    changes[2].holes[0][0] = 4;
    changes[3].holes[0][0] = 3.2f;
    Model plate = part_plate(BRACKET, &arena);
    for (size_t c = 0; c < COUNT_OF(changes); c++) {
        Model changed = part_plate(changes[c], &arena);
        assert_match(&plate, &changed, part_random_pose(c, 1), RELATION_VARIANT, false, &arena);
        assert_match(&changed, &plate, pose_identity(), RELATION_VARIANT, false, &arena);
    }
}

TEST(a_small_hole_in_a_large_thin_sheet_makes_a_variant) {
    SCOPED_ARENA(arena);
    const Pose to_sheet = {.linear = {{{{5, 0, 0}}, {{0, 5, 0}}, {{0, 0, 0.04f}}}}}; /* 400 × 300 × 0.2 */
    Model sheet = {.mesh = fixture_box(vec3(400, 300, 0.2f), &arena)};
    for (int column = 0; column < PLATE_COLUMNS; column++) {
        Plate plate = {0};
        plate.holes[1][column] = 3.0f / 5;
        Model drilled = part_plate(plate, &arena);
        drilled.mesh = mesh_transformed(&drilled.mesh, vec3(0, 0, 2.5f), &to_sheet.linear, &arena);
        assert_match(&sheet, &drilled, part_random_pose(column, 1), RELATION_VARIANT, false, &arena);
    }
}

/* About the z axis. The radius of the wall depends on the angle and the height. */
typedef struct {
    float radius, length;
    uint32_t facets, rings;
    float thread; /* half the depth of a thread with a pitch of 5; negative for a left-handed one */
    float dent;
} Tube;

static Model tube_of(Tube tube, Arena *arena) {
    Mesh mesh = {0};
    for (uint32_t ring = 0; ring <= tube.rings; ring++)
        for (uint32_t i = 0; i < tube.facets; i++) {
            double angle = 2 * M_PI * i / tube.facets, z = tube.length * ((double)ring / tube.rings - 0.5);
            double radius = tube.radius +
                            fabsf(tube.thread) * sin(angle + copysign(2 * M_PI / 5, tube.thread) * z) -
                            (i == 0 && ring == tube.rings / 3 ? tube.dent : 0);
            uint32_t here = mesh.point_count, next = ring * tube.facets + (i + 1) % tube.facets;
            *APPEND(arena, mesh.points, mesh.point_count) = vec3(radius * cos(angle), radius * sin(angle), z);
            if (ring == tube.rings)
                continue;
            *APPEND(arena, mesh.faces, mesh.face_count) = (Face){{here, next, next + tube.facets}};
            *APPEND(arena, mesh.faces, mesh.face_count) =
                (Face){{here, next + tube.facets, here + tube.facets}};
        }
    return (Model){.mesh = mesh};
}

static Model stretched(Model model, Vec3 by, Arena *arena) {
    const Mat3 linear = {{vec3(by.x, 0, 0), vec3(0, by.y, 0), vec3(0, 0, by.z)}};
    return (Model){.mesh = mesh_transformed(&model.mesh, vec3(0, 0, 0), &linear, arena)};
}

/* In both directions, in place and moved. */
static void assert_stand_in(Model a, Model b, bool expected, Arena *arena) {
    Model moved = part_moved(&b, part_random_pose(4, 1), arena);
    const Match matches[] = {judged(&a, &b, arena), judged(&b, &a, arena), judged(&a, &moved, arena),
                             judged(&moved, &a, arena)};
    for (size_t m = 0; m < COUNT_OF(matches); m++)
        assert_int_equal(match_keeps_form(&matches[m]), expected);
}

TEST(coarse_facets_do_not_excuse_another_bore) {
    SCOPED_ARENA(arena);
    const Vec3 larger = vec3(3, 3, 0.8f); /* 240 × 180 × 4 */
    Model m3 = stretched(part_plate((Plate){{{3.0f / 3}}, 16}, &arena), larger, &arena);
    for (uint32_t facets = 16; facets <= 32; facets += 8) {
        assert_stand_in(m3, stretched(part_plate((Plate){{{3.0f / 3}}, facets}, &arena), larger, &arena),
                        true, &arena);
        assert_stand_in(m3, stretched(part_plate((Plate){{{3.2f / 3}}, facets}, &arena), larger, &arena),
                        false, &arena);
    }
}

TEST(coarse_facets_do_not_excuse_a_dent) {
    SCOPED_ARENA(arena);
    Tube vase = {.radius = 40, .length = 150, .facets = 48, .rings = 30}, dented = vase;
    dented.dent = 0.3f;
    assert_stand_in(tube_of(vase, &arena), tube_of(dented, &arena), false, &arena);
    vase.facets = 64;
    assert_stand_in(tube_of(vase, &arena), tube_of(dented, &arena), false, &arena);
}

TEST(the_facets_of_a_pinhole_do_not_excuse_it) {
    SCOPED_ARENA(arena);
    Model drilled = part_plate((Plate){{{1.0f / 3}}, 16}, &arena),
          whole = part_plate((Plate){.facets = 16}, &arena);
    const Vec3 to_sheet = vec3(3, 3, 0.08f); /* 240 × 180 × 0.4 */
    assert_stand_in(stretched(whole, to_sheet, &arena), stretched(drilled, to_sheet, &arena), false, &arena);
}

TEST(a_thin_shape_that_is_two_percent_thicker_is_no_copy) {
    SCOPED_ARENA(arena);
    const Model shapes[] = {{.mesh = fixture_box(vec3(100, 60, 2), &arena)},
                            {.mesh = fixture_box(vec3(200, 200, 1), &arena)}};
    for (size_t s = 0; s < COUNT_OF(shapes); s++) {
        Model thicker = stretched(shapes[s], vec3(1, 1, 1.02f), &arena);
        assert_stand_in(shapes[s], thicker, false, &arena);
    }
    Model rod = tube_of((Tube){.radius = 4, .length = 500, .facets = 32, .rings = 1}, &arena);
    for (uint32_t facets = 32; facets <= 48; facets += 16) {
        Tube other = {.radius = 4, .length = 500, .facets = facets, .rings = 1};
        assert_stand_in(rod, tube_of(other, &arena), true, &arena);
        other.radius = 4.08f;
        assert_stand_in(rod, tube_of(other, &arena), false, &arena);
    }
}

TEST(a_shallow_left_hand_thread_is_the_mirror_image_of_a_right_hand_one) {
    SCOPED_ARENA(arena);
    Tube right = {.radius = 4, .length = 100, .facets = 24, .rings = 160, .thread = 0.1f}, left = right;
    left.thread = -right.thread;
    assert_stand_in(tube_of(right, &arena), tube_of(left, &arena), false, &arena);
    Model screw = tube_of(right, &arena);
    assert_match(&screw, &screw, part_random_pose(1, -1), RELATION_COPY, true, &arena);
}

static void add_body(Mesh *to, Mesh body, Pose pose, Vec3 place, Arena *arena) {
    uint32_t first = to->point_count;
    pose.shift = place;
    for (const Vec3 *point = body.points; point < body.points + body.point_count; point++)
        *APPEND(arena, to->points, to->point_count) = pose_apply(&pose, *point);
    for (const Face *face = body.faces; face < body.faces + body.face_count; face++)
        *APPEND(arena, to->faces, to->face_count) =
            (Face){{first + face->corner[0], first + face->corner[1], first + face->corner[2]}};
}

/* The same surface, with three faces for each. */
static Model split(Mesh mesh, Arena *arena) {
    Mesh finer = {0};
    for (uint32_t f = 0; f < mesh.face_count; f++) {
        Vec3 points[] = {mesh_corner(&mesh, f, 0), mesh_corner(&mesh, f, 1), mesh_corner(&mesh, f, 2),
                         mesh_face_centre(&mesh, f)};
        Mesh fan = {points, (Face[]){{{0, 1, 3}}, {{1, 2, 3}}, {{2, 0, 3}}}, 4, 3};
        add_body(&finer, fan, pose_identity(), vec3(0, 0, 0), arena);
    }
    return (Model){.mesh = mesh_cleaned(&finer, arena)};
}

/* Turned, and in inches too; with the same triangles, and with others. */
static void assert_finds_its_copies(Mesh mesh, Arena *arena) {
    const Model model = {.mesh = mesh}, finer = split(mesh, arena);
    for (int seed = 1; seed <= 4; seed++) {
        Pose pose = part_random_pose(seed, seed % 2 ? 1 : 25.4f);
        assert_match(&model, &model, pose, RELATION_COPY, false, arena);
        assert_match(&model, &finer, pose, RELATION_COPY, false, arena);
    }
}

/* The first is turned by its seed, and the second by another. */
static Mesh two_bodies(Mesh first, Mesh second, float distance, uint64_t seed, Arena *arena) {
    Mesh both = {0};
    add_body(&both, first, part_random_pose(seed, 1), vec3(-distance / 2, 0, 0), arena);
    add_body(&both, second, part_random_pose(9, 1), vec3(distance / 2, 0, 0), arena);
    return both;
}

TEST(small_bodies_far_apart_are_copies_only_as_they_stand_to_each_other) {
    SCOPED_ARENA(arena);
    Mesh gear = part_gear((Gear){.teeth = 17, .facets = 17 * 8, .keyway = true}, &arena).mesh;
    Mesh cube = fixture_box(vec3(25, 25, 25), &arena), brick = fixture_box(vec3(10, 20, 30), &arena);
    const float distances[] = {2e3f, 4e4f, 1e5f};
    for (size_t d = 0; d < COUNT_OF(distances); d++) {
        assert_finds_its_copies(two_bodies(cube, cube, distances[d], 9, &arena), &arena);
        assert_finds_its_copies(two_bodies(gear, brick, distances[d], 1, &arena), &arena);
        assert_stand_in((Model){.mesh = two_bodies(gear, brick, distances[d], 1, &arena)},
                        (Model){.mesh = two_bodies(gear, brick, distances[d], 2, &arena)}, false, &arena);
    }
}

TEST(another_export_of_bodies_far_apart_is_a_copy_though_the_centroid_moved) {
    SCOPED_ARENA(arena);
    Mesh brick = fixture_box(vec3(10, 20, 30), &arena), finer_brick = split(brick, &arena).mesh;
    Mesh washer = part_gear((Gear){.facets = 24}, &arena).mesh;
    Mesh finer_washer = part_gear((Gear){.facets = 200}, &arena).mesh;
    assert_stand_in((Model){.mesh = two_bodies(washer, brick, 5e4f, 1, &arena)},
                    (Model){.mesh = two_bodies(finer_washer, finer_brick, 5e4f, 1, &arena)}, true, &arena);
}

TEST(a_long_rod_finds_its_spin) {
    SCOPED_ARENA(arena);
    Model keyed = part_gear((Gear){.teeth = 17, .facets = 17 * 8, .keyway = true}, &arena);
    const float lengths[] = {120, 500, 2000}; /* in widths */
    for (size_t l = 0; l < COUNT_OF(lengths); l++) {
        assert_finds_its_copies(fixture_box(vec3(1, 1, lengths[l]), &arena), &arena);
        assert_finds_its_copies(stretched(keyed, vec3(0.025f, 0.025f, lengths[l] / 6), &arena).mesh, &arena);
        Mesh lugged =
            tube_of((Tube){.radius = 0.5f, .length = lengths[l], .facets = 24, .rings = 1}, &arena).mesh;
        add_body(&lugged, fixture_box(vec3(0.3f, 0.5f, 0.8f), &arena), part_random_pose(2, 1),
                 vec3(0.7f, 0, lengths[l] / 3), &arena);
        assert_finds_its_copies(lugged, &arena);
    }
}

TEST(a_square_foil_finds_its_spin) {
    SCOPED_ARENA(arena);
    const float widths[] = {480, 2000, 7680}; /* in thicknesses */
    for (size_t w = 0; w < COUNT_OF(widths); w++)
        assert_finds_its_copies(fixture_box(vec3(widths[w], widths[w], 1), &arena), &arena);
}

/* `side` × `side` places, of which the first `empty` have no body. */
static Model print_bed(Mesh body, int side, int empty, Arena *arena) {
    Mesh bed = {0};
    for (int row = 0; row < side; row++)
        for (int column = row == 0 ? empty : 0; column < side; column++)
            add_body(&bed, body, pose_identity(), vec3(50 * column, 50 * row, 0), arena);
    return (Model){.mesh = bed};
}

TEST(a_bed_of_equal_parts_is_a_copy_and_with_one_less_a_variant) {
    SCOPED_ARENA(arena);
    assert_finds_its_copies(print_bed(part_gear((Gear){.facets = 7}, &arena).mesh, 8, 0, &arena).mesh,
                            &arena);
    Mesh gear = part_gear((Gear){.teeth = 17, .facets = 17 * 8, .keyway = true}, &arena).mesh;
    Model full = print_bed(gear, 3, 0, &arena), less = print_bed(gear, 3, 1, &arena);
    for (int seed = 1; seed <= 4; seed++) {
        Model moved = part_moved(&less, part_random_pose(seed, 1), &arena);
        assert_int_equal(judged(&full, &moved, &arena).relation, RELATION_VARIANT);
        assert_int_equal(judged(&moved, &full, &arena).relation, RELATION_VARIANT);
    }
}

TEST(a_variant_aligns_though_its_axes_moved) {
    SCOPED_ARENA(arena);
    Plate opened = BRACKET;
    opened.holes[0][0] = opened.holes[2][3] = opened.holes[0][1] = 18;
    Model plate = part_plate(BRACKET, &arena), changed = part_plate(opened, &arena);
    assert_match(&plate, &changed, part_random_pose(7, 1), RELATION_VARIANT, false, &arena);
}

TEST(a_figure_that_lost_a_fifth_of_itself_is_a_variant_at_any_size) {
    SCOPED_ARENA(arena);
    for (uint32_t seed = 0; seed < 6; seed++) {
        Model whole = {.mesh = procedural_solid(seed, &arena)};
        Model cut = {.mesh = procedural_fragment(&whole.mesh, whole.mesh.points[0], 0.82f, &arena)};
        assert_match(&whole, &cut, part_random_pose(seed, seed % 2 ? -3 : 1), RELATION_VARIANT, seed % 2,
                     &arena);
    }
}

TEST(noise_makes_a_variant) {
    SCOPED_ARENA(arena);
    Model creature = {.mesh = procedural_solid(3, &arena)},
          noisy = part_moved(&creature, part_random_pose(1, 2), &arena);
    float amplitude = 0.004f * specimen_of(&noisy, &arena).diagonal;
    Random random = {1};
    for (uint32_t p = 0; p < noisy.mesh.point_count; p++)
        noisy.mesh.points[p] = vec3_along(noisy.mesh.points[p], random_direction(&random), amplitude);
    Match match = judged(&noisy, &creature, &arena);
    assert_int_equal(match.relation, RELATION_VARIANT);
    assert_near(match.scale, 0.5, 0.01);
}

TEST(unrelated_shapes_get_no_verdict) {
    SCOPED_ARENA(arena);
    const Model shapes[] = {
        {.mesh = procedural_solid(3, &arena)},   {.mesh = procedural_solid(4, &arena)},
        {.mesh = fixture_sphere(3, &arena)},     {.mesh = fixture_box(vec3(1, 1, 1), &arena)},
        part_gear((Gear){.facets = 64}, &arena), part_plate(BRACKET, &arena)};
    for (size_t a = 0; a < COUNT_OF(shapes); a++)
        for (size_t b = 0; b < COUNT_OF(shapes); b++)
            assert_int_equal(judged(&shapes[a], &shapes[b], &arena).relation,
                             a == b ? RELATION_IDENTICAL : RELATION_NONE);
}

TEST(a_simplified_mesh_supports_only_what_its_error_allows) {
    SCOPED_ARENA(arena);
    Model plate = part_plate(BRACKET, &arena), simplified = plate;
    simplified.error = 0.005f;
    assert_int_equal(judged(&plate, &simplified, &arena).relation, RELATION_COPY);
    simplified.error = 0.1f;
    assert_int_equal(judged(&plate, &simplified, &arena).relation, RELATION_VARIANT);
}

static Model as_stored(const Model *model, Arena *arena) {
    Model working = working_model(model, arena), stored;
    assert_true(model_unpack(model_pack(&working, arena), arena, &stored, &(Error){0}));
    assert_true(stored.error > 0);
    return stored;
}

TEST(a_simplified_mesh_is_still_identical_to_its_triangles_in_another_order_and_format) {
    SCOPED_ARENA(arena);
    Model screw =
        tube_of((Tube){.radius = 4, .length = 20, .facets = 230, .rings = 230, .thread = 0.5f}, &arena);
    Model stored = as_stored(&screw, &arena), text = part_moved(&screw, pose_identity(), &arena);
    for (uint32_t p = 0; p < text.mesh.point_count; p++)
        for (int i = 0; i < 3; i++)
            text.mesh.points[p].at[i] = rint(text.mesh.points[p].at[i] * 1e5) / 1e5;
    Model stored_text = as_stored(&text, &arena);
    assert_int_equal(judged(&stored, &stored_text, &arena).relation, RELATION_IDENTICAL);
    assert_true(same_triangles(&stored, &text, &arena));
    for (uint32_t p = 1000; p < text.mesh.point_count; p += 5000) {
        text.mesh.points[p].at[p / 5000 % 3] += 0.005f; /* 0.02% */
        assert_false(same_triangles(&stored, &text, &arena));
        text.mesh.points[p].at[p / 5000 % 3] -= 0.005f;
    }
    text.origin[0] = 1;
    assert_false(same_triangles(&stored, &text, &arena));
}

RUN_TESTS(cmocka_unit_test(a_simplified_mesh_is_still_identical_to_its_triangles_in_another_order_and_format),
          cmocka_unit_test(the_same_triangles_in_another_order_are_identical),
          cmocka_unit_test(a_moved_scaled_or_mirrored_shape_is_a_copy_with_its_transform),
          cmocka_unit_test(symmetric_parts_align_and_are_never_called_mirrored),
          cmocka_unit_test(symmetric_parts_align_whatever_their_triangles),
          cmocka_unit_test(a_round_vessel_with_one_small_feature_is_not_taken_for_its_mirror_image),
          cmocka_unit_test(another_export_of_round_surfaces_is_a_copy_of_the_same_size),
          cmocka_unit_test(one_hole_more_or_wider_makes_a_variant),
          cmocka_unit_test(a_small_hole_in_a_large_thin_sheet_makes_a_variant),
          cmocka_unit_test(coarse_facets_do_not_excuse_another_bore),
          cmocka_unit_test(coarse_facets_do_not_excuse_a_dent),
          cmocka_unit_test(the_facets_of_a_pinhole_do_not_excuse_it),
          cmocka_unit_test(a_thin_shape_that_is_two_percent_thicker_is_no_copy),
          cmocka_unit_test(a_shallow_left_hand_thread_is_the_mirror_image_of_a_right_hand_one),
          cmocka_unit_test(small_bodies_far_apart_are_copies_only_as_they_stand_to_each_other),
          cmocka_unit_test(another_export_of_bodies_far_apart_is_a_copy_though_the_centroid_moved),
          cmocka_unit_test(a_long_rod_finds_its_spin), cmocka_unit_test(a_square_foil_finds_its_spin),
          cmocka_unit_test(a_bed_of_equal_parts_is_a_copy_and_with_one_less_a_variant),
          cmocka_unit_test(a_variant_aligns_though_its_axes_moved),
          cmocka_unit_test(a_figure_that_lost_a_fifth_of_itself_is_a_variant_at_any_size),
          cmocka_unit_test(noise_makes_a_variant), cmocka_unit_test(unrelated_shapes_get_no_verdict),
          cmocka_unit_test(a_simplified_mesh_supports_only_what_its_error_allows))
