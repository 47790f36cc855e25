#include <png.h>

#include "core/formats/formats.h"
#include "core/mesh/measures.h"
#include "core/picture/preview.h"
#include "core/picture/thumbnail.h"
#include "tests/unit/fixtures.h"
#include "tests/unit/unit.h"

enum { SIZE = 64 };

typedef struct {
    uint8_t grey, alpha;
} Pixel;

static const Viewpoint FROM_FRONT = {{{0, 1, 0}}, {{0, 0, 1}}};

static const Pixel *drawn(const Mesh *mesh, Viewpoint viewpoint, Arena *arena) {
    Bytes file = thumbnail_png(mesh, viewpoint, SIZE, arena);
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_memory(&image, file.data, file.size));
    assert_true(image.width == SIZE && image.height == SIZE);
    image.format = PNG_FORMAT_GA;
    Pixel *pixels = NEW(arena, Pixel, SIZE * SIZE);
    assert_true(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    return pixels;
}

static double covered_share(const Pixel *pixels) {
    double sum = 0;
    for (int i = 0; i < SIZE * SIZE; i++)
        sum += pixels[i].alpha;
    return sum / (UINT8_MAX * SIZE * SIZE);
}

TEST(a_ball_is_a_disc_with_a_soft_rim_lit_from_above) {
    SCOPED_ARENA(arena);
    Mesh ball = fixture_sphere(4, &arena);
    const Pixel *pixels = drawn(&ball, FROM_FRONT, &arena);
    assert_near(covered_share(pixels), M_PI * 0.45 * 0.45, 0.01);
    int partial = 0;
    for (int i = 0; i < SIZE * SIZE; i++)
        partial += pixels[i].alpha > 0 && pixels[i].alpha < UINT8_MAX;
    assert_true(partial > SIZE);
    assert_true(pixels[SIZE / 4 * SIZE + SIZE / 2].grey > pixels[3 * SIZE / 4 * SIZE + SIZE / 2].grey + 30);
}

TEST(a_picture_is_neither_mirrored_nor_upside_down) {
    SCOPED_ARENA(arena);
    Mesh lower_left = {(Vec3[]){{{0, 0, 0}}, {{1, 0, 0}}, {{0, 1, 0}}}, &(Face){{0, 1, 2}}, 3, 1};
    const Pixel *pixels = drawn(&lower_left, FROM_FRONT, &arena);
    assert_int_equal(pixels[3 * SIZE / 4 * SIZE + SIZE / 4].alpha, UINT8_MAX);
    assert_int_equal(pixels[SIZE / 4 * SIZE + 3 * SIZE / 4].alpha, 0);
}

TEST(the_unit_does_not_change_a_picture) {
    SCOPED_ARENA(arena);
    const float units[] = {1, 1e-6f, 1e9f};
    double shares[COUNT_OF(units)];
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        Mesh box = fixture_box(vec3_scale(vec3(3, 2, 1), units[i]), &arena);
        shares[i] = covered_share(drawn(&box, viewpoint_for(&box, "stl", &arena), &arena));
        assert_near(shares[i], shares[0], 0.002);
    }
    assert_true(shares[0] > 0.3);
}

TEST(a_sheet_is_seen_from_its_face_whichever_way_it_lies) {
    SCOPED_ARENA(arena);
    for (int axis = 0; axis < 3; axis++) {
        Vec3 sides = vec3(1, 1, 1);
        sides.at[axis] = 1e-4f;
        Mesh sheet = fixture_box(sides, &arena);
        assert_true(fabsf(viewpoint_for(&sheet, "stl", &arena).eye.at[axis]) > 0.7f);
    }
}

TEST(a_pyramid_stands_on_its_base_where_its_format_has_no_custom) {
    SCOPED_ARENA(arena);
    for (int up = 1; up < 3; up++) {
        Mesh pyramid = fixture_box(vec3(1, 1, 1), &arena);
        for (Vec3 *point = pyramid.points; point < pyramid.points + pyramid.point_count; point++)
            if (point->at[up] > 0) {
                point->x *= 0.1f;
                point->at[3 - up] *= 0.1f;
            }
        assert_near(viewpoint_for(&pyramid, "ply", &arena).up.at[up], 1, 0);
        assert_near(viewpoint_for(&pyramid, "glb", &arena).up.y, 1, 0);
    }
}

TEST(a_preview_is_small_and_stands_where_the_shape_does) {
    SCOPED_ARENA(arena);
    Model ball = {.mesh = fixture_sphere(6, &arena), .origin = {1e7 + 0.25, -3, 8}};
    assert_true(ball.mesh.face_count > PREVIEW_FACE_LIMIT);
    Bytes file = preview_glb(&ball, FROM_FRONT, &arena);
    assert_true(file.size < 250000);
    Reading reading = {0};
    assert_true(read_model(file, (ReadOptions){0}, &arena, &reading, &(Error){0}));
    assert_near(mesh_measure(&reading.model.mesh, &arena).volume, 4 * M_PI / 3, 0.01);
    for (int i = 0; i < 3; i++)
        assert_near(reading.model.origin[i] + reading.model.mesh.points[0].at[i], ball.origin[i], 1.001);
}

RUN_TESTS(cmocka_unit_test(a_ball_is_a_disc_with_a_soft_rim_lit_from_above),
          cmocka_unit_test(a_picture_is_neither_mirrored_nor_upside_down),
          cmocka_unit_test(the_unit_does_not_change_a_picture),
          cmocka_unit_test(a_sheet_is_seen_from_its_face_whichever_way_it_lies),
          cmocka_unit_test(a_pyramid_stands_on_its_base_where_its_format_has_no_custom),
          cmocka_unit_test(a_preview_is_small_and_stands_where_the_shape_does))
