#include "core/methods/intrinsic/heat.h"
#include "core/methods/intrinsic/intrinsic.h"
#include "tests/unit/fixtures.h"
#include "tests/unit/signed.h"
#include "tests/unit/unit.h"

static const IntrinsicSignature *felt(Mesh mesh, Arena *arena) {
    Bytes signature = signed_by(METHOD_BIT(METHOD_INTRINSIC), &mesh, arena).of[METHOD_INTRINSIC];
    return signature.size ? (const IntrinsicSignature *)signature.data : NULL;
}

/* A tapering strip of length 10, rolled without stretching. */
static Mesh strip(float curvature, Arena *arena) {
    enum { RUNGS = 60 };
    Mesh mesh = {NEW(arena, Vec3, 2 * RUNGS), NEW(arena, Face, 2 * RUNGS), 2 * RUNGS, 2 * RUNGS - 2};
    for (uint32_t p = 0; p < mesh.point_count; p++) {
        float along = (float)(p & ~1u) / mesh.point_count, angle = 10 * curvature * along;
        mesh.points[p] =
            vec3(sinf(angle) / curvature, (1 - cosf(angle)) / curvature, p % 2 * (4 - 3 * along));
        mesh.faces[p] = (Face){{p, p + 1, p + 2}};
    }
    return mesh;
}

TEST(heat_leaves_a_point_of_a_sphere_as_its_spectrum_says) {
    SCOPED_ARENA(arena);
    Mesh sphere = fixture_sphere(5, &arena);
    Matrix heat = heat_signatures(&sphere, &arena);
    assert_in_range(heat.rows, 700, 1500);
    for (int t = 2; t < HEAT_TIMES; t++) {
        double expected = 0; /* at unit area, the eigenvalue 4π l (l + 1) comes 2l + 1 times */
        for (int l = 0; l < 20; l++)
            expected += (2 * l + 1) * exp(-4 * M_PI * l * (l + 1) * heat_time(t));
        for (uint32_t p = 0; p < heat.rows; p++)
            assert_near(matrix_row(heat, p)[t], log(expected), 0.08);
    }
}

TEST(bending_changes_little) {
    SCOPED_ARENA(arena);
    Mesh curled = strip(0.5f, &arena);
    const IntrinsicSignature *straight = felt(strip(0.01f, &arena), &arena);
    assert_near(intrinsic_cosine(straight, felt(mesh_displaced(&curled, -1e9f, 1, &arena), &arena)), 1, 0.2);
    assert_near(intrinsic_cosine(straight, felt(fixture_sphere(4, &arena), &arena)), 0, 0.4);
}

TEST(pieces_that_share_no_edge_go_without) {
    SCOPED_ARENA(arena);
    Vec3 points[] = {vec3(0, 0, 0), vec3(1, 0, 0), vec3(0, 1, 0),
                     vec3(0, 0, 1), vec3(1, 0, 1), vec3(0, 1, 1)};
    Face faces[] = {{{0, 1, 2}}, {{3, 4, 5}}};
    assert_null(felt((Mesh){points, faces, 6, 2}, &arena));
    assert_non_null(felt((Mesh){points, faces, 3, 1}, &arena));
    faces[1] = (Face){{0, 3, 4}};
    assert_null(felt((Mesh){points, faces, 5, 2}, &arena));
    faces[1] = (Face){{0, 3, 1}};
    assert_non_null(felt((Mesh){points, faces, 4, 2}, &arena));
}

TEST(a_needle_gives_finite_features_or_none) {
    SCOPED_ARENA(arena);
    for (int digits = 2; digits <= 8; digits += 3) {
        Mesh needle = fixture_box(vec3(1, powf(10, -digits), powf(10, -digits)), &arena);
        Matrix heat = heat_signatures(&needle, &arena);
        assert_in_range(heat.rows, digits == 2, 10000);
        for (size_t i = 0; i < (size_t)heat.rows * heat.columns; i++)
            assert_true(isfinite(heat.values[i]));
    }
}

RUN_TESTS(cmocka_unit_test(heat_leaves_a_point_of_a_sphere_as_its_spectrum_says),
          cmocka_unit_test(bending_changes_little), cmocka_unit_test(pieces_that_share_no_edge_go_without),
          cmocka_unit_test(a_needle_gives_finite_features_or_none))
