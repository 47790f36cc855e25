#include "tests/unit/unit.h"

#include "core/mesh/components.h"
#include "core/methods/training.h"
#include "core/procedural/procedural.h"
#include "core/procedural/skin.h"
#include "tests/unit/fixtures.h"

static void assert_clean(const Mesh *mesh, Arena *arena) {
    assert_true(mesh->face_count > 0);
    for (uint32_t f = 0; f < mesh->face_count; f++)
        assert_true(mesh_face_area(mesh, f) > 0);
    const float *masses = mesh_point_masses(mesh, arena);
    for (uint32_t p = 0; p < mesh->point_count; p++)
        assert_true(masses[p] > 0 && vec3_length(mesh->points[p]) < 100);
}

static double signed_volume(const Mesh *mesh) {
    double volume = 0;
    for (uint32_t f = 0; f < mesh->face_count; f++)
        volume += vec3_dot(mesh_corner(mesh, f, 0), mesh_face_cross(mesh, f)) / 6;
    return volume;
}

TEST(every_shape_is_clean_and_fixed_by_its_seed) {
    for (uint32_t seed = 0; seed < 170; seed++) {
        SCOPED_ARENA(arena);
        Mesh mesh = procedural_shape(seed, &arena), again = procedural_shape(seed, &arena);
        assert_clean(&mesh, &arena);
        assert_int_equal(mesh.point_count, again.point_count);
        assert_memory_equal(mesh.points, again.points, mesh.point_count * sizeof(Vec3));
    }
}

TEST(joined_shapes_are_clean) {
    for (uint32_t seed = 0; seed < 10; seed++) {
        SCOPED_ARENA(arena);
        Mesh mesh = procedural_joined(seed, &arena);
        assert_clean(&mesh, &arena);
    }
}

TEST(a_solid_is_one_closed_piece) {
    for (uint32_t seed = 0; seed < 10; seed++) {
        SCOPED_ARENA(arena);
        Mesh mesh = procedural_solid(seed, &arena);
        assert_int_equal(mesh_components(&mesh, &arena).count, 1);
        Vec3 sum = {0}; /* the faces' cross products cancel on a closed surface */
        for (uint32_t f = 0; f < mesh.face_count; f++)
            sum = vec3_add(sum, mesh_face_cross(&mesh, f));
        assert_near(vec3_length(sum), 0, 1e-4 * mesh_area(&mesh));
    }
}

TEST(the_skin_of_one_ball_is_a_sphere) {
    SCOPED_ARENA(arena);
    Mesh skin = skin_of_balls(&(Ball){vec3(1, 2, 3), 2}, 1, 40, &arena);
    assert_near(mesh_area(&skin), 16 * M_PI, 0.3);
    assert_near(signed_volume(&skin), 32 * M_PI / 3, 0.3);
    assert_int_equal(skin.point_count - skin.face_count / 2, 2); /* Euler's formula */
}

TEST(a_fragment_holds_its_share_of_the_area) {
    SCOPED_ARENA(arena);
    Mesh box = fixture_box(vec3(1, 2, 3), &arena);
    Mesh quarter = procedural_fragment(&box, box.points[0], 0.25f, &arena);
    assert_near(mesh_area(&quarter), 22 / 4.0, 0.4);
}

/* Features from a connected mesh, and none from a soup. */
static Features describe_solids(const Mesh *mesh, const MethodSettings *settings, Arena *arena) {
    (void)settings;
    return (Features){.rows = matrix_new(mesh_components(mesh, arena).count == 1 ? 50 : 0, 3, arena)};
}

static Bytes keep_sample(Matrix sample, const MethodSettings *settings, Arena *arena) {
    (void)settings, (void)arena;
    return bytes_of(sample.values, sample.rows * sample.columns * sizeof(float));
}

TEST(training_passes_over_shapes_without_features) {
    SCOPED_ARENA(arena);
    Method method = {
        .describe = describe_solids, .train = keep_sample, .training_shapes = 4, .training_rows = 40};
    assert_int_equal(learn_from_procedural(&method, &(MethodSettings){0}, &arena).size, sizeof(float[40][3]));
}

RUN_TESTS(cmocka_unit_test(every_shape_is_clean_and_fixed_by_its_seed),
          cmocka_unit_test(joined_shapes_are_clean), cmocka_unit_test(a_solid_is_one_closed_piece),
          cmocka_unit_test(the_skin_of_one_ball_is_a_sphere),
          cmocka_unit_test(a_fragment_holds_its_share_of_the_area),
          cmocka_unit_test(training_passes_over_shapes_without_features))
