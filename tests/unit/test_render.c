#include "core/mesh/render.h"
#include "tests/unit/fixtures.h"
#include "tests/unit/unit.h"

static const Mat3 FROM_ABOVE = {{{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}};

static DepthImages drawn(const Mesh *mesh, Mat3 view, uint32_t size, Arena *arena) {
    Drawable drawable = drawable_of(mesh, arena);
    DepthImages images = depth_images_new(size, arena);
    SIMD(render_depth)(&drawable, &view, &images);
    return images;
}

static float centre_of(uint32_t pixel, uint32_t size) {
    return (2 * pixel + 1.0f) / size - 1;
}

TEST(a_sphere_of_tiny_or_large_faces_shows_its_depths_without_a_crack) {
    SCOPED_ARENA(arena);
    Random random = {1};
    Mesh sphere = fixture_sphere(5, &arena);
    for (uint32_t size = 16; size <= 432; size *= 3) {
        DepthImages images = drawn(&sphere, random_rotation(&random), size, &arena);
        for (uint32_t p = 0; p < size * size; p++) {
            float x = centre_of(p % size, size), y = centre_of(p / size, size), square = 1 - x * x - y * y;
            if (square > 0.05f) {
                assert_near(images.front[p], (1 + sqrtf(square)) / 2, 0.004);
                assert_near(images.back[p], (1 + sqrtf(square)) / 2, 0.004);
            } else if (square < 0) {
                assert_true(images.front[p] == 0 && images.back[p] == 0);
            }
        }
    }
}

TEST(a_tilted_triangle_covers_the_pixels_whose_centres_it_holds_however_it_is_wound) {
    SCOPED_ARENA(arena);
    Vec3 points[] = {vec3(-0.5f, -0.25f, -0.25f), vec3(0.51f, -0.25f, 0.255f), vec3(-0.5f, 0.76f, -0.25f)};
    Face windings[] = {{{0, 1, 2}}, {{2, 1, 0}}};
    for (int w = 0; w < 2; w++) {
        DepthImages images = drawn(&(Mesh){points, &windings[w], 3, 1}, FROM_ABOVE, 64, &arena);
        for (uint32_t p = 0; p < 64 * 64; p++) {
            float x = centre_of(p % 64, 64), y = centre_of(p / 64, 64);
            bool inside = x > -0.5f && y > -0.25f && x + y < 0.26f;
            assert_near(images.front[p], inside ? (1 + x / 2) / 2 : 0, 1e-5);
            assert_near(images.back[p], inside ? (1 - x / 2) / 2 : 0, 1e-5);
        }
    }
}

TEST(what_lies_beyond_the_frame_is_cut_off) {
    SCOPED_ARENA(arena);
    Mesh slab = fixture_box(vec3(1e6f, 50, 1), &arena);
    DepthImages images = drawn(&slab, FROM_ABOVE, 32, &arena);
    for (uint32_t p = 0; p < 32 * 32; p++)
        assert_near(images.front[p], 0.75, 1e-6);
}

RUN_TESTS(cmocka_unit_test(a_sphere_of_tiny_or_large_faces_shows_its_depths_without_a_crack),
          cmocka_unit_test(a_tilted_triangle_covers_the_pixels_whose_centres_it_holds_however_it_is_wound),
          cmocka_unit_test(what_lies_beyond_the_frame_is_cut_off))
