#include "tests/unit/unit.h"

#include "core/mesh/components.h"
#include "core/mesh/moments.h"
#include "core/mesh/sample.h"
#include "tests/unit/fixtures.h"

TEST(a_turned_box_keeps_its_area_centre_and_sides) {
    SCOPED_ARENA(arena);
    Mesh box = fixture_box(vec3(1, 3, 2), &arena);
    Mat3 turn = random_rotation(&(Random){1});
    Mesh moved = mesh_transformed(&box, vec3(3, 4, 0), &turn, &arena);
    Moments moments = mesh_moments(&moved);
    assert_near(moments.area, 22, 1e-4);
    assert_near(vec3_length(moments.centroid), 5, 1e-4);
    assert_near(moments.radius, sqrt(14) / 2, 1e-4);
    Vec3 sides = mesh_box_sides(&moved, &moments.axes);
    for (int axis = 0; axis < 3; axis++)
        assert_near(sides.at[axis], 3 - axis, 1e-4);
}

TEST(a_sphere_spreads_by_the_root_of_a_third) {
    SCOPED_ARENA(arena);
    Mesh sphere = fixture_sphere(5, &arena);
    Moments moments = mesh_moments(&sphere);
    for (int axis = 0; axis < 3; axis++)
        assert_near(moments.spread.at[axis], sqrt(1.0 / 3), 1e-3);
}

TEST(samples_fall_on_the_sides_of_a_box_by_their_area) {
    SCOPED_ARENA(arena);
    Mesh box = fixture_box(vec3(1, 2, 3), &arena);
    Sample *samples = mesh_sample(&box, 2200, &arena);
    int on_top = 0;
    for (int i = 0; i < 2200; i++)
        if (samples[i].normal.z > 0.99f) {
            assert_near(samples[i].point.z, 1.5, 1e-6);
            on_top++;
        }
    assert_in_range(on_top, 199, 201);
}

TEST(faces_that_share_only_a_point_are_one_piece) {
    SCOPED_ARENA(arena);
    Vec3 points[] = {{{0, 0, 0}},  {{1, 0, 0}}, {{0, 1, 0}}, {{-1, 0, 0}},
                     {{0, -1, 0}}, {{0, 0, 1}}, {{4, 0, 1}}, {{0, 4, 1}}};
    Mesh mesh = {points, (Face[]){{{0, 1, 2}}, {{5, 6, 7}}, {{3, 4, 0}}}, 8, 3};
    Components pieces = mesh_components(&mesh, &arena);
    assert_int_equal(pieces.count, 2);
    Mesh largest = mesh_subset(&mesh, pieces.of_face, pieces.largest, &arena);
    assert_int_equal(largest.point_count, 3);
    assert_near(mesh_area(&largest), 8, 1e-6);
}

RUN_TESTS(cmocka_unit_test(a_turned_box_keeps_its_area_centre_and_sides),
          cmocka_unit_test(a_sphere_spreads_by_the_root_of_a_third),
          cmocka_unit_test(samples_fall_on_the_sides_of_a_box_by_their_area),
          cmocka_unit_test(faces_that_share_only_a_point_are_one_piece))
