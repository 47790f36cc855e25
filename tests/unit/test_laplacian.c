#include "core/mesh/eigenpairs.h"
#include "core/mesh/refine.h"
#include "tests/unit/fixtures.h"
#include "tests/unit/unit.h"

static void assert_sphere_spectrum(const Laplacian *laplacian, int degrees, double tolerance, Arena *arena) {
    Eigenpairs pairs = laplacian_eigenpairs(laplacian, degrees * degrees, 1e-10, arena);
    assert_int_equal(pairs.count, degrees * degrees);
    for (int l = 0; l < degrees; l++)
        for (int k = l * l; k < (l + 1) * (l + 1); k++)
            assert_near(pairs.values[k], l * (l + 1), 1e-6 + tolerance * l * (l + 1));

    size_t n = laplacian->point_count;
    for (uint32_t j = 0; j < pairs.count; j++)
        for (uint32_t k = 0; k <= j; k++) {
            double product = 0;
            for (size_t p = 0; p < n; p++)
                product += laplacian->masses[p] * pairs.vectors[j * n + p] * pairs.vectors[k * n + p];
            assert_near(product, j == k, 1e-6);
        }
}

TEST(a_sphere_has_eigenvalues_l_times_l_plus_one) {
    SCOPED_ARENA(arena);
    Mesh sphere = fixture_sphere(4, &arena);
    Laplacian laplacian = laplacian_of_mesh(&sphere, &arena);
    assert_sphere_spectrum(&laplacian, 5, 0.03, &arena);
}

TEST(a_remeshed_sphere_keeps_its_eigenvalues) {
    SCOPED_ARENA(arena);
    Mesh sphere = fixture_sphere(5, &arena);
    Remeshed even = remesh(&sphere, 0.12f, &arena);
    assert_near(even.mesh.point_count, 1.15 * 4 * M_PI / (0.12 * 0.12), 200);
    Laplacian laplacian = laplacian_of_remeshed(&even, &arena);
    assert_sphere_spectrum(&laplacian, 4, 0.05, &arena);
}

TEST(an_octahedron_has_as_many_pairs_as_points) {
    SCOPED_ARENA(arena);
    Mesh octahedron = fixture_sphere(0, &arena);
    Laplacian laplacian = laplacian_of_mesh(&octahedron, &arena);
    Eigenpairs pairs = laplacian_eigenpairs(&laplacian, 40, 1e-6, &arena);
    assert_int_equal(pairs.count, 6);
    /* Its graph has 0, 4, 4, 4, 6, 6; weights are 1 / √3 and masses 2 / √3. */
    for (int k = 0; k < 6; k++)
        assert_near(pairs.values[k], k == 0 ? 0 : k < 4 ? 2 : 3, 1e-5);
}

TEST(a_wire_thinner_than_a_cell_rings_like_a_string) {
    SCOPED_ARENA(arena);
    Mesh wire = fixture_box(vec3(1, 0.002f, 0.002f), &arena);
    Remeshed even = remesh(&wire, 0.02f, &arena);
    Laplacian laplacian = laplacian_of_remeshed(&even, &arena);
    Eigenpairs pairs = laplacian_eigenpairs(&laplacian, 4, 1e-8, &arena);
    assert_int_equal(pairs.count, 4);
    for (int k = 1; k < 4; k++)
        assert_near(sqrt(pairs.values[k]), k * M_PI, 0.1 * k * M_PI);
}

TEST(refining_keeps_a_box_closed_and_of_its_area) {
    SCOPED_ARENA(arena);
    Mesh box = fixture_box(vec3(3, 1, 0.01f), &arena);
    Edges edges = mesh_edges(&box, &arena);
    assert_int_equal(edges.count, 18);
    Mesh fine = mesh_refined(&box, &edges, 0.1f, 100000, &arena);
    assert_near(mesh_area(&fine), 6.08, 1e-4);

    edges = mesh_edges(&fine, &arena);
    int *windings = NEW(&arena, int, edges.count);
    for (uint32_t side = 0; side < 3 * fine.face_count; side++) {
        uint32_t edge = edges.of_side[side];
        windings[edge] += fine.faces[side / 3].corner[side % 3] == edges.ends[edge].low ? 1 : -1;
    }
    for (uint32_t e = 0; e < edges.count; e++) {
        assert_int_equal(windings[e], 0);
        assert_true(vec3_length(vec3_sub(fine.points[edges.ends[e].low], fine.points[edges.ends[e].high])) <
                    0.25f);
    }
}

TEST(refining_keeps_to_its_budget) {
    SCOPED_ARENA(arena);
    const Vec3 sides[] = {{{1, 1, 1}}, {{1000, 1e-3f, 1e-3f}}};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        Mesh box = fixture_box(sides[i], &arena);
        Edges edges = mesh_edges(&box, &arena);
        assert_in_range(mesh_refined(&box, &edges, 1e-6f, 5000, &arena).point_count, 2000, 5500);
    }
}

TEST(remeshing_keeps_the_sides_of_a_thin_wall_apart) {
    SCOPED_ARENA(arena);
    Mesh wall = fixture_box(vec3(1, 1, 0.001f), &arena);
    Remeshed even = remesh(&wall, 0.05f, &arena);
    double area = 0;
    for (uint32_t p = 0; p < even.mesh.point_count; p++) {
        Vec3 point = even.mesh.points[p];
        if (fabsf(point.x) < 0.4f && fabsf(point.y) < 0.4f)
            assert_near(fabsf(point.z), 0.0005, 1e-6);
        area += even.masses[p];
    }
    assert_near(area, 2.004, 1e-3);
}

TEST(only_the_cells_on_a_rim_are_on_a_seam) {
    SCOPED_ARENA(arena);
    Mesh cup = fixture_box(vec3(1, 1, 1), &arena);
    uint32_t *is_lid = NEW(&arena, uint32_t, cup.face_count);
    for (uint32_t f = 0; f < cup.face_count; f++)
        is_lid[f] = mesh_face_cross(&cup, f).z > 0;
    cup = mesh_subset(&cup, is_lid, false, &arena);
    Remeshed even = remesh(&cup, 0.1f, &arena);
    uint32_t count = 0;
    for (uint32_t p = 0; p < even.mesh.point_count; p++) {
        assert_true(!even.on_seam[p] || even.mesh.points[p].z > 0.4f);
        count += even.on_seam[p];
    }
    assert_in_range(count, 25, 55);
}

RUN_TESTS(cmocka_unit_test(only_the_cells_on_a_rim_are_on_a_seam),
          cmocka_unit_test(a_sphere_has_eigenvalues_l_times_l_plus_one),
          cmocka_unit_test(a_remeshed_sphere_keeps_its_eigenvalues),
          cmocka_unit_test(an_octahedron_has_as_many_pairs_as_points),
          cmocka_unit_test(a_wire_thinner_than_a_cell_rings_like_a_string),
          cmocka_unit_test(refining_keeps_a_box_closed_and_of_its_area),
          cmocka_unit_test(refining_keeps_to_its_budget),
          cmocka_unit_test(remeshing_keeps_the_sides_of_a_thin_wall_apart))
