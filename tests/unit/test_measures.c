/* Measures, and the working mesh. */
#include "tests/unit/unit.h"

#include <string.h>

#include "core/mesh/clean.h"
#include "core/mesh/components.h"
#include "core/mesh/fingerprint.h"
#include "core/mesh/measures.h"
#include "core/mesh/working.h"
#include "tests/unit/fixtures.h"

/* A regular polygon of radius 1, drawn out along z, and closed by fans. */
static Mesh prism(uint32_t sides, float height, Arena *arena) {
    Mesh mesh = {NEW(arena, Vec3, 2 * sides + 2), NEW(arena, Face, 4 * sides), 2 * sides + 2, 4 * sides};
    mesh.points[2 * sides + 1].z = height;
    for (uint32_t i = 0; i < sides; i++) {
        uint32_t a = 2 * i, b = 2 * ((i + 1) % sides);
        mesh.points[a] = vec3(cos(2 * M_PI * i / sides), sin(2 * M_PI * i / sides), 0);
        mesh.points[a + 1] = vec3_add(mesh.points[a], vec3(0, 0, height));
        memcpy(
            &mesh.faces[4 * i],
            (Face[]){
                {{a, b, b + 1}}, {{a, b + 1, a + 1}}, {{2 * sides, b, a}}, {{2 * sides + 1, a + 1, b + 1}}},
            4 * sizeof(Face));
    }
    return mesh;
}

static void assert_extent_in_any_pose(Mesh mesh, Vec3 expected, double tolerance, Arena *arena) {
    Random random = {3};
    for (int pose = 0; pose < 8; pose++) {
        Mat3 turn = random_rotation(&random);
        Mesh turned = mesh_transformed(&mesh, vec3(0, 0, 0), &turn, arena);
        Measures measures = mesh_measure(&turned, arena);
        for (int i = 0; i < 3; i++)
            assert_near(measures.extent[i], expected.at[i], tolerance * expected.at[i]);
    }
}

TEST(the_extent_of_a_block_is_its_sides) {
    SCOPED_ARENA(arena);
    Vec3 blocks[] = {{{1, 1, 1}},          {{3, 2, 1}},          {{30, 10, 10}},         {{200, 200, 0.2f}},
                     {{1000, 0.5f, 0.5f}}, {{3e9f, 2e9f, 1e9f}}, {{3e-6f, 2e-6f, 1e-6f}}};
    for (size_t b = 0; b < COUNT_OF(blocks); b++)
        assert_extent_in_any_pose(fixture_box(blocks[b], &arena), blocks[b], 2e-3, &arena);
}

TEST(the_extent_of_round_parts_is_their_drawn_size_however_they_are_meshed) {
    SCOPED_ARENA(arena);
    assert_extent_in_any_pose(prism(6, 0.8f, &arena), vec3(2, sqrtf(3), 0.8f), 1e-3, &arena);
    for (uint32_t sides = 31; sides < 20000; sides *= 8) {
        assert_extent_in_any_pose(prism(sides, 0.05f, &arena), vec3(2, 2, 0.05f), 5e-3, &arena);
        assert_extent_in_any_pose(prism(sides, 2, &arena), vec3(2, 2, 2), 5e-3, &arena);
        assert_extent_in_any_pose(prism(sides, 40, &arena), vec3(40, 2, 2), 5e-3, &arena);
    }
    assert_extent_in_any_pose(fixture_sphere(5, &arena), vec3(2, 2, 2), 5e-3, &arena);
}

TEST(a_right_triangle_has_its_legs_and_no_thickness) {
    SCOPED_ARENA(arena);
    Mesh triangle = {(Vec3[]){{{0, 0, 0}}, {{4, 0, 0}}, {{0, 3, 0}}}, (Face[]){{{0, 1, 2}}}, 3, 1};
    assert_extent_in_any_pose(triangle, vec3(4, 3, 0), 1e-3, &arena);
}

TEST(a_closed_surface_has_a_volume_however_it_is_wound) {
    SCOPED_ARENA(arena);
    Mesh box = fixture_box(vec3(1, 2, 3), &arena);
    for (uint32_t f = 0; f < box.face_count; f++) {
        const uint32_t *c = box.faces[f].corner;
        box.faces[f] = (Face){{c[0], c[2], c[1]}};
        assert_near(mesh_measure(&box, &arena).volume, 6, 1e-6);
    }
    box.face_count--;
    assert_true(isnan(mesh_measure(&box, &arena).volume));
}

TEST(a_t_junction_is_no_hole) {
    SCOPED_ARENA(arena);
    Vec3 points[] = {{{0, 0, 0}}, {{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}, {{0.3f, 0.7f, 0}}};
    Mesh mesh = {points, (Face[]){{{0, 4, 1}}, {{0, 2, 4}}, {{0, 1, 3}}, {{0, 3, 2}}, {{1, 2, 3}}}, 5, 5};
    assert_near(mesh_measure(&mesh, &arena).volume, 1.0 / 6, 1e-6);
}

/* Returns the packed size. */
static size_t assert_comes_back(const Model *model, Arena *arena) {
    Bytes packed = model_pack(model, arena);
    Model back;
    assert_true(model_unpack(packed, arena, &back, &(Error){0}));
    assert_int_equal(back.mesh.point_count, model->mesh.point_count);
    assert_int_equal(back.mesh.face_count, model->mesh.face_count);
    assert_memory_equal(back.mesh.points, model->mesh.points, back.mesh.point_count * sizeof(Vec3));
    assert_memory_equal(back.mesh.faces, model->mesh.faces, back.mesh.face_count * sizeof(Face));
    assert_memory_equal(back.origin, model->origin, sizeof back.origin);
    assert_true(back.error == model->error);
    return packed.size;
}

TEST(a_small_mesh_is_kept_exactly_and_damage_to_it_is_found) {
    SCOPED_ARENA(arena);
    Model model = {.mesh = fixture_sphere(2, &arena), .origin = {1e9, -2, 0.1}};
    Model working = working_model(&model, &arena);
    assert_true(working.error == 0 && working.mesh.points == model.mesh.points);
    assert_comes_back(&working, &arena);
    Bytes packed = model_pack(&model, &arena);
    for (size_t size = 0; size < packed.size; size++)
        assert_false(model_unpack(bytes_of(packed.data, size), &arena, &working, &(Error){0}));
    ((uint8_t *)packed.data)[packed.size / 2] ^= 1;
    assert_false(model_unpack(packed, &arena, &working, &(Error){0}));
}

TEST(a_fine_sphere_is_simplified_within_its_stated_error_and_packs_small) {
    SCOPED_ARENA(arena);
    Model working = working_model(&(Model){.mesh = fixture_sphere(7, &arena)}, &arena);
    assert_in_range(working.mesh.face_count, 0.9 * WORKING_FACE_LIMIT, WORKING_FACE_LIMIT);
    assert_true(working.error > 0 && working.error < 1e-3);
    for (uint32_t p = 0; p < working.mesh.point_count; p++)
        assert_near(vec3_length(working.mesh.points[p]), 1, working.error);
    assert_near(mesh_measure(&working.mesh, &arena).volume, 4 * M_PI / 3, 2e-3);
    assert_in_range(assert_comes_back(&working, &arena), 1, 450000);
}

static void add_sphere(Mesh *mesh, int splits, Vec3 centre, float radius, Arena *arena) {
    Mesh sphere = fixture_sphere(splits, arena);
    for (uint32_t f = 0; f < sphere.face_count; f++) {
        const uint32_t *c = sphere.faces[f].corner, first = mesh->point_count;
        *APPEND(arena, mesh->faces, mesh->face_count) = (Face){{first + c[0], first + c[1], first + c[2]}};
    }
    for (uint32_t p = 0; p < sphere.point_count; p++)
        *APPEND(arena, mesh->points, mesh->point_count) = vec3_along(centre, sphere.points[p], radius);
}

TEST(a_large_mesh_keeps_both_sides_of_a_thin_wall_and_its_small_pieces) {
    enum { CRUMBS = 20 };
    const float inside = 0.997f;
    SCOPED_ARENA(arena);
    Mesh mesh = {0};
    add_sphere(&mesh, 8, vec3(0, 0, 0), 1, &arena);
    add_sphere(&mesh, 7, vec3(0, 0, 0), -inside, &arena); /* turned inside out, as a cavity is */
    for (int c = 0; c < CRUMBS; c++)
        add_sphere(&mesh, 2, vec3_scale(vec3_on_sphere(c, CRUMBS), 0.5f), 0.002f, &arena);
    Model working = working_model(&(Model){.mesh = mesh}, &arena);
    assert_in_range(working.mesh.face_count, 0.8 * WORKING_FACE_LIMIT, WORKING_FACE_LIMIT);
    assert_int_equal(mesh_components(&working.mesh, &arena).count, 2 + CRUMBS);
    assert_true(working.error < (1 - inside) / 2);
    Measures measures = mesh_measure_quickly(&working.mesh, &arena);
    assert_near(measures.area / (4 * M_PI * (1 + inside * inside)), 1, 0.002);
    assert_near(measures.volume / (4 * M_PI / 3 * (1 - pow(inside, 3))), 1, 0.1);
}

TEST(the_rim_of_an_open_sheet_stays_where_it_is_at_any_scale) {
    enum { SIDE = 330 };
    const float sizes[] = {1e-11f, 1, 1e9f};
    for (size_t s = 0; s < COUNT_OF(sizes); s++) {
        SCOPED_ARENA(arena);
        Mesh sheet = {0};
        for (uint32_t y = 0; y < SIDE; y++)
            for (uint32_t x = 0; x < SIDE; x++) {
                uint32_t p = sheet.point_count;
                *APPEND(&arena, sheet.points, sheet.point_count) =
                    vec3_scale(vec3(x, y, 0), sizes[s] / (SIDE - 1));
                if (x && y) {
                    *APPEND(&arena, sheet.faces, sheet.face_count) = (Face){{p, p - 1, p - SIDE - 1}};
                    *APPEND(&arena, sheet.faces, sheet.face_count) = (Face){{p, p - SIDE - 1, p - SIDE}};
                }
            }
        Model working = working_model(&(Model){.mesh = sheet}, &arena);
        assert_in_range(working.mesh.face_count, 2, WORKING_FACE_LIMIT);
        assert_near(mesh_area(&working.mesh) / sizes[s] / sizes[s], 1, 1e-3);
        assert_true(working.error < 1e-4 * sizes[s]);
    }
}

/* They are stored, so this value must never change. */
TEST(a_fingerprint_is_the_same_at_every_level_and_for_ever) {
    SCOPED_ARENA(arena);
    Mesh box = fixture_box(vec3(1, 2, 3), &arena);
    const Fingerprint *fingerprint = fingerprint_of(&box, &arena);
    double moment = 0;
    for (int s = 0; s < FINGERPRINT_SUMS; s++)
        moment += (double)s * fingerprint->sums[s];
    assert_near(moment, -36.4860, 1e-3);
}

/* Loose triangles of a given size, anywhere in a unit cube. */
static Mesh scatter(uint32_t count, float size, Arena *arena) {
    Mesh mesh = {NEW(arena, Vec3, 3 * count), NEW(arena, Face, count), 3 * count, count};
    Random random = {count};
    for (uint32_t f = 0; f < count; f++) {
        Vec3 place = vec3(random_unit(&random), random_unit(&random), random_unit(&random));
        for (uint32_t k = 0; k < 3; k++) {
            mesh.points[3 * f + k] = vec3_along(place, random_direction(&random), size);
            mesh.faces[f].corner[k] = 3 * f + k;
        }
    }
    return mesh_cleaned(&mesh, arena);
}

TEST(soups_fans_and_stacks_reach_the_limit_too) {
    enum { COUNT = WORKING_FACE_LIMIT + 4000 };
    SCOPED_ARENA(arena);
    Mesh stack = {fixture_box(vec3(1, 1, 1), &arena).points, NEW(&arena, Face, COUNT), 3, COUNT};
    for (uint32_t f = 0; f < COUNT; f++)
        stack.faces[f] = (Face){{0, 1, 2}};
    Mesh meshes[] = {scatter(COUNT, 1e-5f, &arena), scatter(COUNT, 0.05f, &arena),
                     prism(COUNT / 4, 1, &arena), stack};
    for (size_t m = 0; m < COUNT_OF(meshes); m++) {
        Model working = working_model(&(Model){.mesh = meshes[m]}, &arena);
        assert_in_range(working.mesh.face_count, 1, WORKING_FACE_LIMIT);
        assert_true(working.error < 0.1);
        assert_comes_back(&working, &arena);
    }
}

RUN_TESTS(cmocka_unit_test(the_extent_of_a_block_is_its_sides),
          cmocka_unit_test(the_extent_of_round_parts_is_their_drawn_size_however_they_are_meshed),
          cmocka_unit_test(a_right_triangle_has_its_legs_and_no_thickness),
          cmocka_unit_test(a_closed_surface_has_a_volume_however_it_is_wound),
          cmocka_unit_test(a_t_junction_is_no_hole),
          cmocka_unit_test(a_small_mesh_is_kept_exactly_and_damage_to_it_is_found),
          cmocka_unit_test(a_fine_sphere_is_simplified_within_its_stated_error_and_packs_small),
          cmocka_unit_test(a_large_mesh_keeps_both_sides_of_a_thin_wall_and_its_small_pieces),
          cmocka_unit_test(the_rim_of_an_open_sheet_stays_where_it_is_at_any_scale),
          cmocka_unit_test(a_fingerprint_is_the_same_at_every_level_and_for_ever),
          cmocka_unit_test(soups_fans_and_stacks_reach_the_limit_too))
