#include "tests/unit/unit.h"

#include "core/base/json.h"
#include "core/match/compare.h"
#include "tests/unit/fixtures.h"
#include "tests/unit/machine_parts.h"

static const Plate BRACKET = {.holes = {{3, 0, 0, 8}, {0, 0, 0, 0}, {0, 5, 0, 3}}};

static json_t *compared(const Model *before, const Model *after, CompareOptions options, Arena *arena) {
    Comparison comparison = compare_models(before, after, options, arena);
    return json_kept(comparison_show(&comparison), arena);
}

static double number(const json_t *object, const char *name) {
    return json_number_value(json_object_get(object, name));
}

static json_t *only_region(const json_t *reply, const char *change) {
    assert_near(number(reply, "region_count"), 1, 0);
    json_t *region = json_array_get(json_object_get(reply, "regions"), 0);
    assert_string_equal(json_text_at(region, "change"), change);
    return region;
}

TEST(an_m3_hole_opened_to_m4_is_one_region) {
    SCOPED_ARENA(arena);
    Plate opened = BRACKET;
    opened.holes[0][0] = 4;
    Model m3 = part_plate(BRACKET, &arena), m4 = part_plate(opened, &arena);
    Pose pose = part_random_pose(1, 1);
    Model moved = part_moved(&m4, pose, &arena);
    json_t *region =
        only_region(compared(&m3, &moved, (CompareOptions){ALIGN_RIGID, 0.05}, &arena), "removed");
    assert_near(number(region, "deviation"), 0.5, 0.01);
    /* The old wall and two rings are gone, and a new wall has come: all but what is within the tolerance. */
    assert_near(number(json_object_get(region, "removed"), "area"),
                3 * M_PI * 5 + 2 * M_PI * (1.95 * 1.95 - 1.5 * 1.5), 2);
    assert_near(number(json_object_get(region, "added"), "area"), 4 * M_PI * 4.9, 2);
    Vec3 centre = pose_apply(&pose, vec3(-30, -20, 2.5f));
    for (int i = 0; i < 3; i++)
        assert_near(json_number_value(json_array_get(json_object_get(region, "centre"), i)), centre.at[i],
                    0.1);

    only_region(compared(&moved, &m3, (CompareOptions){ALIGN_RIGID, 0}, &arena), "added");
    assert_near(number(compared(&m3, &moved, (CompareOptions){ALIGN_RIGID, 0.6}, &arena), "region_count"), 0,
                0);
}

TEST(a_hole_in_the_middle_of_a_large_face_shows_on_both_surfaces) {
    SCOPED_ARENA(arena);
    Model box = {.mesh = fixture_box(vec3(80, 60, 5), &arena), .origin = {0, 0, 2.5}};
    Model drilled = part_plate((Plate){.holes = {{0, 0, 6}}}, &arena);
    json_t *reply = compared(&box, &drilled, (CompareOptions){ALIGN_NONE, 0.05}, &arena);
    assert_near(number(only_region(reply, "removed"), "deviation"), 3, 0.3);
    assert_near(number(reply, "removed_area"), 2 * M_PI * 2.95 * 2.95, 2);
}

TEST(the_alignment_is_the_one_asked_for) {
    SCOPED_ARENA(arena);
    Model plate = part_plate(BRACKET, &arena), larger = part_moved(&plate, part_random_pose(2, 1.1f), &arena);
    json_t *scaled = compared(&plate, &larger, (CompareOptions){ALIGN_SCALED, 0}, &arena);
    assert_near(number(scaled, "region_count"), 0, 0);
    assert_near(number(json_object_get(scaled, "match"), "scale"), 1.1, 1e-5);
    json_t *rigid = compared(&plate, &larger, (CompareOptions){ALIGN_RIGID, 0}, &arena);
    assert_near(number(json_object_get(rigid, "match"), "scale"), 1, 0);
    assert_near(number(rigid, "deviation"), 7, 4);
}

TEST(the_reply_is_bounded_where_everything_differs) {
    SCOPED_ARENA(arena);
    Model box = {.mesh = fixture_box(vec3(1, 2, 3), &arena)}, far = box;
    far.origin[0] = 100;
    json_t *reply = compared(&box, &far, (CompareOptions){ALIGN_NONE, 1e-12}, &arena);
    assert_near(number(reply, "added_area"), 22, 1e-3);
    assert_near(number(reply, "deviation"), 100, 1e-3);
    assert_true(json_is_null(json_object_get(json_object_get(reply, "match"), "relation")));
    assert_true(json_dumpb(reply, NULL, 0, JSON_COMPACT) < 2000000);
}

TEST(unlike_shapes_are_probed_less_closely_and_still_measured) {
    SCOPED_ARENA(arena);
    Model ball = {.mesh = fixture_sphere(4, &arena)}, box = {.mesh = fixture_box(vec3(4, 4, 4), &arena)};
    Comparison comparison = compare_models(&ball, &box, (CompareOptions){ALIGN_NONE, 0}, &arena);
    assert_int_equal(comparison.regions.count, 1);
    assert_true(comparison.regions.regions[0].spot_count < 50000);
    json_t *reply = json_kept(comparison_show(&comparison), &arena);
    assert_near(number(reply, "removed_area"), 4 * M_PI, 0.1);
    assert_near(number(reply, "added_area"), 96, 1e-3);
    assert_near(number(reply, "deviation"), 2 * sqrt(3) - 1, 0.01);
}

static Relation relation_at(const Model *before, const Model *after, double tolerance, Arena *arena) {
    return compare_models(before, after, (CompareOptions){ALIGN_RIGID, tolerance}, arena).match.relation;
}

TEST(the_relation_claims_no_more_than_the_regions_show) {
    SCOPED_ARENA(arena);
    /* The facets of the rim sag by 0.043, and the rim and the bore are 29% of the area. */
    Model coarse = part_gear((Gear){.facets = 48}, &arena), fine = part_gear((Gear){.facets = 200}, &arena);
    assert_int_equal(relation_at(&coarse, &fine, 0.1, &arena), RELATION_COPY);
    assert_int_equal(relation_at(&coarse, &fine, 0.02, &arena), RELATION_VARIANT);
    Model plate = {.mesh = fixture_box(vec3(100, 60, 2), &arena)},
          thicker = {.mesh = fixture_box(vec3(100, 60, 2.2f), &arena)};
    assert_int_equal(relation_at(&plate, &thicker, 0.3, &arena), RELATION_VARIANT);
    assert_int_equal(relation_at(&plate, &thicker, 0.01, &arena), RELATION_NONE);
}

RUN_TESTS(cmocka_unit_test(the_relation_claims_no_more_than_the_regions_show),
          cmocka_unit_test(an_m3_hole_opened_to_m4_is_one_region),
          cmocka_unit_test(a_hole_in_the_middle_of_a_large_face_shows_on_both_surfaces),
          cmocka_unit_test(unlike_shapes_are_probed_less_closely_and_still_measured),
          cmocka_unit_test(the_alignment_is_the_one_asked_for),
          cmocka_unit_test(the_reply_is_bounded_where_everything_differs))
