#include "tests/unit/unit.h"

#include <string.h>

#include "core/mesh/moments.h"
#include "core/methods/harmonic/correlation.h"
#include "core/methods/harmonic/histograms.h"
#include "core/methods/harmonic/patches.h"
#include "core/methods/training.h"
#include "core/procedural/parts.h"
#include "core/procedural/procedural.h"
#include "tests/unit/fixtures.h"

static const Method *harmonic(void) {
    return method_at(METHOD_HARMONIC);
}

static SettingValue *setting(MethodSettings *settings, const char *name) {
    int i = 0;
    while (strcmp(harmonic()->settings[i].name, name) != 0)
        i++;
    return &settings->at[i];
}

static Bytes sign_with(const Mesh *mesh, Bytes words, const MethodSettings *settings, Arena *arena) {
    return method_sign(harmonic(), mesh, harmonic()->load(words, settings, arena), settings, arena);
}

static Bytes sign(const Mesh *mesh, Arena *arena) {
    MethodSettings settings = settings_standard(harmonic()->settings);
    return sign_with(mesh, harmonic()->builtin(), &settings, arena);
}

static float value_at(const float *sphere, int top_band, Vec3 direction) {
    float harmonics[MOST_HARMONICS], value = 0;
    harmonics_at(direction, top_band, harmonics);
    for (int i = 0; i < harmonic_count(top_band); i++)
        value += sphere[i] * harmonics[i];
    return value;
}

/* Expands what is seen of `sphere` after a rotation, by plain sums. */
static void rotate_by_sampling(const float *sphere, int top_band, const Mat3 *rotation, float *rotated) {
    enum { DIRECTIONS = 2000 };
    for (int d = 0; d < DIRECTIONS; d++) {
        Vec3 direction = vec3_on_sphere(d, DIRECTIONS);
        float harmonics[MOST_HARMONICS], value = value_at(sphere, top_band, direction);
        harmonics_at(mat3_apply(rotation, direction), top_band, harmonics);
        for (int i = 0; i < harmonic_count(top_band); i++)
            rotated[i] += value * harmonics[i] / DIRECTIONS;
    }
}

static Spheres patches_of(uint32_t seed, uint32_t count, Arena *arena) {
    Mesh mesh = procedural_solid(seed, arena);
    const Voxels *voxels = voxels_of(&mesh, arena);
    Volume volume = volume_of(voxels, arena);
    Spheres patches = spheres_new(count, 7, arena);
    patches_expand(&volume, voxels_surface_points(voxels, count, arena), 12, patches, arena);
    spheres_normalise(patches);
    return patches;
}

static uint32_t solid_count(const Voxels *voxels) {
    uint32_t count = 0;
    for (int z = 1; z <= VOXELS_ACROSS; z++)
        for (int y = 1; y <= VOXELS_ACROSS; y++)
            count += __builtin_popcountll(voxels->rows[z][y]);
    return count;
}

TEST(a_box_fills_its_voxels_in_any_pose) {
    SCOPED_ARENA(arena);
    Mesh box = fixture_box(vec3(15, 63, 31), &arena);
    Mat3 turn = random_rotation(&(Random){1});
    Mesh turned = mesh_transformed(&box, vec3(1, 2, 3), &turn, &arena);
    assert_int_equal(solid_count(voxels_of(&turned, &arena)), 64 * 32 * 16);
}

TEST(a_ball_with_a_hole_stays_solid) {
    SCOPED_ARENA(arena);
    Mesh ball = fixture_sphere(4, &arena);
    ball.face_count -= 4;
    assert_near(solid_count(voxels_of(&ball, &arena)), 4 * M_PI / 3 * pow(32.25, 3), 3000);
}

TEST(a_rod_of_slivers_fills_the_voxels_that_a_coarse_one_does) {
    SCOPED_ARENA(arena);
    uint32_t counts[2];
    for (int fine = 0; fine < 2; fine++) {
        Sketch sketch = sketch_begin(0, &arena);
        sketch_add(&sketch, part_cone(1, fine ? 20000 : 200, 0, &arena),
                   (Placing){.scale = vec3(0.3f, 0.4f, 1)});
        Mesh rod = sketch_finish(&sketch);
        counts[fine] = solid_count(voxels_of(&rod, &arena));
    }
    assert_near(counts[1], counts[0], 0.02 * counts[0]);
}

TEST(a_flat_wall_has_the_spectrum_of_a_hemisphere) {
    SCOPED_ARENA(arena);
    Mesh box = fixture_box(vec3(63, 55, 47), &arena);
    Volume volume = volume_of(voxels_of(&box, &arena), &arena);
    Spheres patch = spheres_new(1, 3, &arena);
    Vec3 on_top = vec3(31, 27, 47.5f);
    patches_expand(&volume, &on_top, 20, patch, &arena);
    float spectrum[4];
    sphere_spectrum(patch.values, 3, spectrum);
    assert_near(spectrum[0], 0.5, 0.01);
    assert_near(spectrum[1], sqrt(3) / 4, 0.01);
    assert_near(spectrum[2], 0, 0.02);
    assert_near(spectrum[3], sqrt(7) / 16, 0.01);
    assert_near(sphere_axis(patch.values).z, -1, 1e-3);
}

TEST(harmonics_are_orthonormal) {
    enum { DIRECTIONS = 4000 };
    SCOPED_ARENA(arena);
    Matrix table = matrix_new(MOST_HARMONICS, DIRECTIONS, &arena),
           products = matrix_new(MOST_HARMONICS, MOST_HARMONICS, &arena);
    for (int d = 0; d < DIRECTIONS; d++) {
        float values[MOST_HARMONICS];
        harmonics_at(vec3_on_sphere(d, DIRECTIONS), TOP_BAND, values);
        for (int i = 0; i < MOST_HARMONICS; i++)
            matrix_row(table, i)[d] = values[i];
    }
    matrix_dot_rows(table, table, products.values);
    for (int i = 0; i < MOST_HARMONICS; i++)
        for (int j = 0; j < MOST_HARMONICS; j++)
            assert_near(matrix_row(products, i)[j] / DIRECTIONS, i == j, 0.005);
}

TEST(turning_brings_what_lay_along_the_axis_to_z) {
    enum { COUNT = 21 };
    SCOPED_ARENA(arena);
    Spheres spheres = spheres_new(COUNT, TOP_BAND, &arena);
    Random random = {2};
    Vec3 axes[COUNT] = {vec3(0, 0, 1), vec3(0, 0, -1)};
    float along_axis[COUNT];
    for (int s = 0; s < COUNT; s++) {
        for (int i = 0; i < MOST_HARMONICS; i++)
            sphere_at(spheres, s)[i] = random_normal(&random);
        axes[s] = s < 2 ? axes[s] : random_direction(&random);
        along_axis[s] = value_at(sphere_at(spheres, s), TOP_BAND, axes[s]);
    }
    SIMD(spheres_turn)(spheres, axes, quarter_turn(&arena));
    for (int s = 0; s < COUNT; s++)
        assert_near(value_at(sphere_at(spheres, s), TOP_BAND, vec3(0, 0, 1)), along_axis[s], 1e-3);
}

TEST(correlating_a_patch_with_its_rotated_copy_gives_back_the_rotation) {
    enum { COUNT = 12 };
    SCOPED_ARENA(arena);
    Random random = {3};
    Spheres patch = spheres_new(1, 5, &arena);
    for (int trial = 0; trial < COUNT; trial++) {
        for (int i = 0; i < harmonic_count(patch.top_band); i++)
            patch.values[i] =
                random_normal(&random) / sqrtf(1 + i); /* without a symmetry, which would give several */
        spheres_normalise(patch);
        Mat3 rotation = random_rotation(&random), found;
        Spheres copy = spheres_new(1, patch.top_band, &arena);
        rotate_by_sampling(patch.values, patch.top_band, &rotation, copy.values);
        Likeness likeness;
        best_words_by_rotation(patch, copy, &likeness, &found, &arena);

        float trace = 0;
        for (int r = 0; r < 3; r++)
            trace += vec3_dot(found.rows[r], rotation.rows[r]);
        assert_near(acos(fmin((trace - 1) / 2, 1)), 0, 0.75 * 2 * M_PI / SPINS); /* the grid's coarseness */
        assert_true(likeness.correlation > 0.85f);
    }
}

TEST(the_fast_form_recognises_rotated_patches_for_any_number_of_bands) {
    enum { COUNT = 6 };
    SCOPED_ARENA(arena);
    Random random = {4};
    for (int top_band = 2; top_band <= TOP_BAND; top_band++) {
        Spheres words = spheres_new(COUNT, top_band, &arena), patches = spheres_new(COUNT, top_band, &arena);
        for (uint32_t i = 0; i < COUNT * words.stride; i++)
            words.values[i] = random_normal(&random) / (1 + i % words.stride);
        spheres_normalise(words);
        for (int w = 0; w < COUNT; w++) {
            Mat3 rotation = random_rotation(&random);
            rotate_by_sampling(sphere_at(words, w), top_band, &rotation, sphere_at(patches, w));
        }
        spheres_align(words, quarter_turn(&arena), &arena);
        spheres_align(patches, quarter_turn(&arena), &arena);
        Likeness best[COUNT];
        SIMD(best_words_by_spin)(patches, words, best);
        for (int w = 0; w < COUNT; w++) {
            assert_int_equal(best[w].word, w);
            assert_true(best[w].correlation > 0.9f); /* the spin may be off by half a step */
        }
    }
}

TEST(the_fast_form_comes_close_to_the_full_one) {
    enum { COUNT = 60, WORDS = 30 };
    SCOPED_ARENA(arena);
    Spheres training = patches_of(1, 600, &arena), patches = patches_of(2, COUNT, &arena);
    Spheres words = spheres_new(WORDS, patches.top_band, &arena);
    spheres_align(training, quarter_turn(&arena), &arena);
    spheres_align(patches, quarter_turn(&arena), &arena);
    cluster_by_spin(training, words, &arena);
    Likeness fast[COUNT], full[COUNT];
    SIMD(best_words_by_spin)(patches, words, fast);
    best_words_by_rotation(patches, words, full, NULL, &arena);
    float loss = 0, same = 0;
    for (int p = 0; p < COUNT; p++) {
        assert_true(full[p].correlation >= fast[p].correlation - 1e-5f);
        loss += (full[p].correlation - fast[p].correlation) / COUNT;
        same += (float)(full[p].word == fast[p].word) / COUNT;
    }
    assert_near(loss, 0, 0.02);
    assert_true(same > 0.5f);
}

TEST(the_similarity_is_the_share_that_two_histograms_have_in_common) {
    SCOPED_ARENA(arena);
    const uint32_t words[][2] = {{0, 1}, {1, 2}, {0, 1}};
    const float distances[][2] = {{0, 0}, {0, 0}, {2, 2}};
    Bytes signatures[3];
    for (int i = 0; i < 3; i++) {
        HistogramsHeader *histograms = histograms_new((HistogramsHeader){1, 3, .shells = 2}, &arena);
        histograms_count(histograms, BY_CORRELATION, 0, words[i], distances[i], 2, &arena);
        signatures[i] = histograms_bytes(histograms);
    }
    assert_near(histograms_intersection(signatures[0], signatures[0], BY_CORRELATION), 1, 0);
    assert_near(histograms_intersection(signatures[0], signatures[1], BY_CORRELATION), 0.5, 0);
    assert_near(histograms_intersection(signatures[0], signatures[2], BY_CORRELATION), 0, 0);
}

TEST(pose_size_and_hand_leave_the_signature_alone) {
    SCOPED_ARENA(arena);
    Mesh mesh = procedural_solid(2, &arena), stranger = procedural_soup(1, &arena);
    Bytes signature = sign(&mesh, &arena), other = sign(&stranger, &arena);
    const float scales[] = {1e-6f, -1, 1e9f};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        Mat3 linear = random_rotation(&(Random){i});
        for (int r = 0; r < 3; r++)
            linear.rows[r] = vec3_scale(linear.rows[r], scales[i]);
        Mesh moved = mesh_transformed(&mesh, vec3(0, 0, 0), &linear, &arena);
        Bytes again = sign(&moved, &arena);
        for (const Measure *measure = harmonic()->measures; measure->name; measure++) {
            assert_true(measure->compare(signature, again, NULL) > 0.85f);
            assert_true(measure->compare(signature, other, NULL) < 0.5f);
        }
    }
}

TEST(odd_meshes_have_signatures) {
    SCOPED_ARENA(arena);
    Vec3 points[] = {vec3(0, 0, 0),    vec3(1, 0, 0),    vec3(0, 1, 0),
                     vec3(1e7f, 0, 0), vec3(1e7f, 1, 0), vec3(1e7f, 0, 1)};
    Face faces[] = {{{0, 1, 2}}, {{3, 4, 5}}};
    Mesh meshes[] = {{points, faces, 3, 1},
                     {points, faces, 6, 2},
                     fixture_box(vec3(1, 1e-7f, 1e-7f), &arena),
                     fixture_sphere(3, &arena)};
    for (size_t i = 0; i < COUNT_OF(meshes); i++) {
        Bytes signature = sign(&meshes[i], &arena);
        for (const Measure *measure = harmonic()->measures; measure->name; measure++)
            assert_near(measure->compare(signature, signature, NULL), 1, 0);
    }
}

TEST(other_settings_learn_and_use_a_vocabulary_of_their_own) {
    SCOPED_ARENA(arena);
    MethodSettings settings = settings_standard(harmonic()->settings);
    *setting(&settings, "radii") = (SettingValue){.count = 2, .list = {1, 32}};
    Error error;
    assert_false(harmonic()->check(&settings, &error));
    *setting(&settings, "bands") = (SettingValue){.count = 2, .list = {TOP_BAND, 2}};
    assert_true(harmonic()->check(&settings, &error));
    setting(&settings, "words")->value = 70; /* more than there are patches to learn from */
    setting(&settings, "points")->value = 50;
    setting(&settings, "shells")->value = 1;
    setting(&settings, "correlation")->value = 1;

    Mesh box = fixture_box(vec3(1, 2, 3), &arena), like = fixture_box(vec3(1, 2.1f, 3), &arena);
    Mesh unlike = fixture_box(vec3(0.01f, 0.02f, 3), &arena);
    Bytes words =
        harmonic()->train(training_share(harmonic(), &box, &settings, 1, &arena), &settings, &arena);
    assert_int_equal(words.size, 70 * (100 + 9 + 10 + 3) * sizeof(float));
    Bytes signature = sign_with(&box, words, &settings, &arena);
    assert_true(
        histograms_intersection(signature, sign_with(&like, words, &settings, &arena), BY_CORRELATION) >
        histograms_intersection(signature, sign_with(&unlike, words, &settings, &arena), BY_CORRELATION));
}

TEST(the_third_moment_of_a_right_triangle_is_a_twentieth) {
    Mesh triangle = {(Vec3[]){vec3(0, 0, 0), vec3(1, 0, 0), vec3(0, -1, 0)}, &(Face){{0, 1, 2}}, 3, 1};
    assert_near(mesh_third_moments(&triangle).x, 0.05, 1e-7);
    assert_near(mesh_third_moments(&triangle).y, -0.05, 1e-7);
}

RUN_TESTS(cmocka_unit_test(a_box_fills_its_voxels_in_any_pose),
          cmocka_unit_test(a_ball_with_a_hole_stays_solid),
          cmocka_unit_test(a_rod_of_slivers_fills_the_voxels_that_a_coarse_one_does),
          cmocka_unit_test(a_flat_wall_has_the_spectrum_of_a_hemisphere),
          cmocka_unit_test(harmonics_are_orthonormal),
          cmocka_unit_test(turning_brings_what_lay_along_the_axis_to_z),
          cmocka_unit_test(correlating_a_patch_with_its_rotated_copy_gives_back_the_rotation),
          cmocka_unit_test(the_fast_form_recognises_rotated_patches_for_any_number_of_bands),
          cmocka_unit_test(the_fast_form_comes_close_to_the_full_one),
          cmocka_unit_test(the_similarity_is_the_share_that_two_histograms_have_in_common),
          cmocka_unit_test(pose_size_and_hand_leave_the_signature_alone),
          cmocka_unit_test(odd_meshes_have_signatures),
          cmocka_unit_test(other_settings_learn_and_use_a_vocabulary_of_their_own),
          cmocka_unit_test(the_third_moment_of_a_right_triangle_is_a_twentieth))
