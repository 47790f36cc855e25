#include "tests/unit/unit.h"

#include "core/match/icp.h"
#include "core/match/match.h"
#include "tests/unit/fixtures.h"

static Vec3 random_point(Random *random, float size) {
    return vec3_scale(vec3(random_normal(random), random_normal(random), random_normal(random)), size);
}

static float distance_to_box(Vec3 point, Vec3 sides) {
    Vec3 past = vec3_along(vec3(fabsf(point.x), fabsf(point.y), fabsf(point.z)), sides, -0.5f);
    float deepest = fmaxf(past.x, fmaxf(past.y, past.z));
    return deepest < 0 ? -deepest : vec3_length(vec3_max(past, vec3(0, 0, 0)));
}

TEST(distances_to_a_turned_box_are_exact_at_any_size_and_on_needles) {
    SCOPED_ARENA(arena);
    Random random = {1};
    const Vec3 boxes[] = {{{1, 2, 3}}, {{1e-6f, 2e-6f, 3e-6f}}, {{1e9f, 2e9f, 3e9f}}, {{1e-7f, 1e-5f, 3}}};
    for (size_t b = 0; b < COUNT_OF(boxes); b++) {
        Mat3 turn = random_rotation(&random);
        Mesh box = fixture_box(boxes[b], &arena),
             turned = mesh_transformed(&box, vec3(0, 0, 0), &turn, &arena);
        Surface surface = surface_of(&turned, &arena);
        for (int i = 0; i < 500; i++) {
            Vec3 point = random_point(&random, boxes[b].z / 2), moved = mat3_apply(&turn, point);
            Foot foot;
            assert_true(surface_closest(&surface, moved, INFINITY, &foot));
            assert_near(foot.distance, distance_to_box(point, boxes[b]), 1e-5 * boxes[b].z);
            assert_near(vec3_length(vec3_sub(foot.point, moved)), foot.distance, 1e-5 * boxes[b].z);
        }
    }
}

TEST(a_deep_tree_finds_the_closest_point_of_a_sphere) {
    SCOPED_ARENA(arena);
    Random random = {2};
    Mesh sphere = fixture_sphere(5, &arena);
    Surface surface = surface_of(&sphere, &arena);
    uint32_t hint = 0;
    for (int i = 0; i < 1000; i++) {
        Vec3 direction = vec3_unit(random_point(&random, 1));
        float radius = random_between(&random, 0.7f, 2);
        Vec3 point = vec3_scale(direction, radius);
        Foot foot;
        assert_true(surface_closest(&surface, point, INFINITY, &foot));
        assert_near(foot.distance, fabsf(radius - 1), 1e-3);
        assert_near(vec3_dot(foot.normal, direction), 1, 0.01);
        assert_near(vec3_dot(foot.normal, vec3_unit(mesh_face_cross(&sphere, foot.face))), 1, 1e-5);
        assert_true(surface_within(&surface, point, foot.distance + 1e-5f, &hint));
        assert_false(surface_within(&surface, point, foot.distance * 0.99f, &hint));
    }
}

TEST(icp_undoes_a_small_turn_shift_and_growth) {
    SCOPED_ARENA(arena);
    Mesh box = fixture_box(vec3(1, 2, 3), &arena);
    Surface surface = surface_of(&box, &arena);
    Probes probes = probes_of(&box, 300, &arena);
    Pose start = pose_about(vec3(0.5f, 0, 0), vec3(0.05f, -0.08f, 0.06f), 1.05f);
    assert_true(probes_coverage(probes, &start, &surface, 1e-4f) < 0.1f);

    Pose found = icp(probes, &surface, start, (IcpOptions){0.2f, 0.002f, 8, true});
    assert_near(probes_coverage(probes, &found, &surface, 1e-4f), 1, 0);
    assert_near(pose_scale(&found), 1, 1e-5);
    Pose rigid = icp(probes, &surface, start, (IcpOptions){0.2f, 0.002f, 8, false});
    assert_near(pose_scale(&rigid), 1.05, 1e-5);
}

TEST(a_match_speaks_in_the_coordinates_of_the_files) {
    Model query = {.origin = {10, 0, 0}}, result = {.origin = {0, 0, 1e6}};
    Pose pose = pose_about(vec3(0, 0, 0), vec3(0, 0, M_PI / 2), 2);
    Match match = match_of(RELATION_PART_OF, &query, &result, &pose, 0.5f, (Coverage){1, 0.25f});
    Match back = match_reversed(&match);
    const double from[] = {11, 0, 0, 1}, to[] = {0, 2, 1e6, 1};
    for (int i = 0; i < 4; i++) {
        double there = 0, here = 0;
        for (int j = 0; j < 4; j++) {
            there += match.transform[i][j] * from[j];
            here += back.transform[i][j] * to[j];
        }
        assert_near(there, to[i], 1e-5);
        assert_near(here, from[i], 1e-5);
    }
    assert_int_equal(back.relation, RELATION_CONTAINS);
    assert_near(back.tolerance, 0.25, 1e-6);
    assert_near(back.coverage.query, 0.25, 0);
}

RUN_TESTS(cmocka_unit_test(distances_to_a_turned_box_are_exact_at_any_size_and_on_needles),
          cmocka_unit_test(a_deep_tree_finds_the_closest_point_of_a_sphere),
          cmocka_unit_test(icp_undoes_a_small_turn_shift_and_growth),
          cmocka_unit_test(a_match_speaks_in_the_coordinates_of_the_files))
