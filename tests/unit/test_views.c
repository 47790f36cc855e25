#include "core/mesh/clean.h"
#include "core/mesh/refine.h"
#include "core/methods/views/views.h"
#include "core/methods/views/windows.h"
#include "core/procedural/parts.h"
#include "core/procedural/procedural.h"
#include "tests/unit/fixtures.h"
#include "tests/unit/signed.h"
#include "tests/unit/unit.h"

enum { UNLEARNT = 900000 }; /* seeds from here on had no part in the vocabulary */

static const ViewsSignature *seen(Mesh mesh, Arena *arena) {
    Bytes signature = signed_by(METHOD_BIT(METHOD_VIEWS), &mesh, arena).of[METHOD_VIEWS];
    assert_int_equal(signature.size, sizeof(ViewsSignature));
    return (const ViewsSignature *)signature.data;
}

TEST(a_window_on_a_slope_has_all_its_gradients_in_its_first_direction) {
    SCOPED_ARENA(arena);
    float *image = NEW(&arena, float, IMAGE_SIZE *IMAGE_SIZE), centres[MOST_LANES];
    for (int y = 0; y < IMAGE_SIZE; y++)
        for (int x = 0; x < IMAGE_SIZE; x++)
            image[y * IMAGE_SIZE + x] = 0.4f + 0.003f * (y * cosf(M_PI / 6) - x * sinf(M_PI / 6));
    for (int i = 0; i < MOST_LANES; i++)
        centres[i] = 50.5f + i;
    Pyramid pyramid = pyramid_new(&arena);
    Matrix rows = matrix_new(MOST_LANES, WINDOW_VALUES, &arena);
    SIMD(pyramid_fill)(&pyramid, image);
    SIMD(describe_windows)(&pyramid, &(Windows){centres, centres, 12}, rows.values);

    /* Along a side, an outer cell gets 8/3 of the 12 gradients, and an inner one 3. */
    const float shares[WINDOW_CELLS] = {8.0f / 34, 9.0f / 34, 9.0f / 34, 8.0f / 34};
    for (uint32_t r = 0; r < rows.rows; r++)
        for (int v = 0; v < WINDOW_VALUES; v++) {
            int cell = v / WINDOW_DIRECTIONS;
            float share = shares[cell / WINDOW_CELLS] * shares[cell % WINDOW_CELLS],
                  value = matrix_row(rows, r)[v];
            assert_near(value * value, v % WINDOW_DIRECTIONS ? 0 : share, 5e-4);
        }
}

TEST(pose_size_mirroring_and_tessellation_do_not_matter) {
    SCOPED_ARENA(arena);
    Mesh mesh = procedural_soup(UNLEARNT + 1, &arena);
    Edges edges = mesh_edges(&mesh, &arena);
    const ViewsSignature *original = seen(mesh, &arena);
    assert_true(views_similarity(original, original) == 1);
    assert_near(views_similarity(original, seen(mesh_displaced(&mesh, 1e-6f, 1, &arena), &arena)), 1, 0.01);
    assert_near(views_similarity(original, seen(mesh_displaced(&mesh, -1e9f, 2, &arena), &arena)), 1, 0.01);
    assert_near(views_similarity(original, seen(mesh_refined(&mesh, &edges, 0.1f, 5000, &arena), &arena)), 1,
                0.01);
    assert_near(views_similarity(original, seen(procedural_soup(UNLEARNT + 6, &arena), &arena)), 0, 0.15);
}

TEST(shapes_without_principal_axes_match_their_moved_copies) {
    SCOPED_ARENA(arena);
    Mat3 longer = {{vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 3)}};
    Mesh pentagonal = part_cone(1, 5, 0, &arena);
    Mesh bar = mesh_transformed(&pentagonal, vec3(0, 0, 0), &longer, &arena);
    Mesh meshes[] = {fixture_box(vec3(1, 1, 1), &arena), fixture_box(vec3(5, 5, 1), &arena),
                     fixture_sphere(0, &arena), mesh_cleaned(&bar, &arena)};
    for (size_t m = 0; m < COUNT_OF(meshes); m++) {
        const ViewsSignature *moved = seen(mesh_displaced(&meshes[m], m % 2 ? -3 : 3, m, &arena), &arena);
        assert_near(views_similarity(seen(meshes[m], &arena), moved), 1, 0.03);
    }
}

TEST(a_lone_triangle_and_an_invisible_needle_have_signatures_of_their_own) {
    SCOPED_ARENA(arena);
    Mesh triangle = {(Vec3[]){vec3(-1, 0, 0), vec3(2, 0, 0), vec3(0, 1, 0)}, &(Face){{0, 1, 2}}, 3, 1};
    Mesh needle = fixture_box(vec3(1, 1e-6f, 1e-6f), &arena);
    const ViewsSignature *flat = seen(triangle, &arena), *thin = seen(needle, &arena);
    assert_near(views_similarity(flat, seen(mesh_displaced(&triangle, 7, 1, &arena), &arena)), 1, 0.03);
    assert_near(views_similarity(thin, seen(fixture_box(vec3(1e-5f, 5, 1e-5f), &arena), &arena)), 1, 0.03);
    assert_near(views_similarity(flat, thin), 0, 0.3);
}

RUN_TESTS(cmocka_unit_test(a_window_on_a_slope_has_all_its_gradients_in_its_first_direction),
          cmocka_unit_test(pose_size_mirroring_and_tessellation_do_not_matter),
          cmocka_unit_test(shapes_without_principal_axes_match_their_moved_copies),
          cmocka_unit_test(a_lone_triangle_and_an_invisible_needle_have_signatures_of_their_own))
