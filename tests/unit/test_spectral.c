#include <lapacke.h>
#include <string.h>

#include "core/base/json.h"
#include "core/methods/method.h"
#include "core/methods/spectral/band.h"
#include "core/methods/spectral/describe.h"
#include "core/methods/spectral/literal.h"
#include "core/procedural/procedural.h"
#include "tests/unit/fixtures.h"
#include "tests/unit/unit.h"

enum { AMPLITUDES = 40 };

/* 41 × 41 points, 0.01 apart and jittered, on hills of the given height. */
static Mesh hills(double height, Arena *arena) {
    enum { SIDE = 41 };
    Mesh mesh = {NEW(arena, Vec3, SIDE * SIDE), NEW(arena, Face, 2 * SIDE * SIDE), SIDE * SIDE, 0};
    for (uint32_t j = 0; j < SIDE; j++)
        for (uint32_t i = 0; i < SIDE; i++) {
            double x = (i + 0.3 * sin(7 * j)) / 100, y = (j + 0.3 * cos(5 * i)) / 100;
            uint32_t p = j * SIDE + i;
            mesh.points[p] = vec3(x, y, height * sin(17 * x) * cos(11 * y + 1));
            if (i + 1 < SIDE && j + 1 < SIDE) {
                mesh.faces[mesh.face_count++] = (Face){{p, p + 1, p + SIDE + 1}};
                mesh.faces[mesh.face_count++] = (Face){{p, p + SIDE + 1, p + SIDE}};
            }
        }
    return mesh;
}

/* The values are SciPy's: `eigsh` for the middle patch, of 288 points, and `eigh` for the corner's 90. */
TEST(literal_amplitudes_are_those_of_scipy) {
    SCOPED_ARENA(arena);
    const uint32_t seeds[] = {20 * 41 + 20, 0}, k[] = {1, 2, 3, 4, 5, 10, 20, 40};
    const double expected[2][8] = {
        {8.0538e-03, 7.7252e-03, 9.2201e-05, 2.0863e-04, 3.8112e-04, 3.3650e-04, 7.7781e-05, 1.1890e-04},
        {2.5732e-03, 1.6811e-03, 5.9564e-04, 1.6903e-04, 2.5874e-04, 1.6836e-04, 3.7000e-05, 1.9320e-05},
    };
    Mesh mesh = hills(0.04, &arena);
    Matrix amplitudes = matrix_new(2, AMPLITUDES, &arena);
    literal_amplitudes(&mesh, seeds, 0.1f, amplitudes, &arena);
    for (int s = 0; s < 2; s++)
        for (int i = 0; i < 8; i++)
            assert_near(matrix_row(amplitudes, s)[k[i] - 1], expected[s][i], 2e-4 * expected[s][i]);
}

/* The Laplacian of a random banded graph. `dense` receives its lower triangle. */
static Band random_band(uint32_t size, uint32_t width, Random *random, double *dense, Arena *arena) {
    BandRow *rows = NEW(arena, BandRow, size);
    BandEntry *entries = NEW(arena, BandEntry, size * width);
    Band band = {size, width, 0, rows, entries, NEW(arena, float, AMPLITUDES)};
    for (uint32_t i = 0; i < size; i++)
        for (uint32_t j = i > width ? i - width : 0; j < i; j++)
            if (j + 1 == i || random_below(random, width) < 2) {
                float weight = random_between(random, 0.1f, 1);
                entries[band.entry_count++] = (BandEntry){i, j, -weight};
                dense[j * size + i] = -weight;
                rows[i].diagonal += weight;
                rows[j].diagonal += weight;
            }
    for (uint32_t i = 0; i < size; i++) {
        dense[i * size + i] = rows[i].diagonal;
        rows[i].signal = random_direction(random);
    }
    return band;
}

TEST(banded_amplitudes_are_those_of_lapack) {
    SCOPED_ARENA(arena);
    enum { BANDS = 21, MOST = 120 };
    Random random = {1};
    Band bands[BANDS];
    double *dense[BANDS], values[MOST];
    for (uint32_t b = 0; b < BANDS; b++) {
        dense[b] = NEW(&arena, double, MOST *MOST);
        uint32_t size = b < 3 ? b + 1 : 1 + random_below(&random, MOST);
        bands[b] = random_band(size, 1 + random_below(&random, 20), &random, dense[b], &arena);
    }
    SIMD(band_amplitudes)(bands, BANDS, AMPLITUDES, &arena);

    for (uint32_t b = 0; b < BANDS; b++) {
        int n = bands[b].size;
        assert_int_equal(LAPACKE_dsyev(LAPACK_COL_MAJOR, 'V', 'L', n, dense[b], n, values), 0);
        for (int k = 1; k <= AMPLITUDES; k++) {
            Vec3 sum = {0};
            for (int i = 0; k < n && i < n; i++)
                sum = vec3_along(sum, bands[b].rows[i].signal, dense[b][k * n + i]);
            assert_near(bands[b].amplitudes[k - 1], vec3_length(sum), 0.005);
        }
    }
}

/* The first modes of a free disc are J₁(1.8412 r) times cos θ and sin θ, and x or y along one is 0.8806. */
TEST(a_flat_patch_has_the_amplitudes_of_a_disc_in_both_forms) {
    SCOPED_ARENA(arena);
    Mesh sheet = hills(0, &arena);
    for (int literal = 0; literal < 2; literal++) {
        Patches patches =
            describe_patches(&sheet, (PatchOptions){16, 4, literal ? 0.4f : 0.13f, literal}, &arena);
        float most = 0; /* the rim cuts some of the patches */
        for (uint32_t s = 0; s < patches.amplitudes.rows; s++)
            most = fmaxf(most, matrix_row(patches.amplitudes, s)[1]);
        assert_near(most, 0.8806, 0.08);
    }
}

TEST(seeds_spread_evenly_and_have_six_neighbours) {
    SCOPED_ARENA(arena);
    enum { SEEDS = 50 };
    Mesh sphere = fixture_sphere(5, &arena);
    Remeshed even = remesh(&sphere, 0.08f, &arena);
    Voronoi cells = lloyd_sample(&even, SEEDS, &arena);
    assert_int_equal(cells.seed_count, SEEDS);
    for (uint32_t s = 0; s < SEEDS; s++)
        assert_near(cells.areas[s], 4 * M_PI / SEEDS, 0.3 * 4 * M_PI / SEEDS);
    assert_int_equal(cells.border_count, 3 * SEEDS - 6); /* by Euler's formula */
}

static Bytes sign(const Mesh *mesh, Arena *arena) {
    const Method *method = method_at(METHOD_SPECTRAL);
    MethodSettings settings = settings_standard(method->settings);
    return method_sign(method, mesh, method->load(method->builtin(), &settings, arena), &settings, arena);
}

static float similarity(const char *measure, Bytes a, Bytes b, const MethodSettings *settings) {
    return measure_named(measure, &(MethodId){0})->compare(a, b, settings);
}

static void set(MethodSettings *settings, const char *name, double value) {
    const Setting *table = method_at(METHOD_SPECTRAL)->settings;
    int i = 0;
    while (strcmp(table[i].name, name) != 0)
        i++;
    settings->at[i].value = value;
}

TEST(pose_and_unit_do_not_change_a_signature) {
    SCOPED_ARENA(arena);
    MethodSettings settings = settings_standard(method_at(METHOD_SPECTRAL)->settings);
    Mesh shape = procedural_solid(1, &arena), other = procedural_solid(2, &arena);
    Bytes signature = sign(&shape, &arena);
    assert_true(similarity("spectral", signature, sign(&other, &arena), &settings) < 0.6f);
    Random random = {1};
    const float scales[] = {1e-6f, 1, 1e9f};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        Mat3 linear = random_rotation(&random);
        for (int k = 0; k < 3; k++)
            linear.rows[k] = vec3_scale(linear.rows[k], scales[i]);
        Mesh moved = mesh_transformed(&shape, vec3(1, 2, 3), &linear, &arena);
        assert_true(similarity("spectral", signature, sign(&moved, &arena), &settings) > 0.8f);
    }
}

static double l1_distance(const json_t *a, const json_t *b) {
    double sum = 0;
    for (size_t i = 0; i < json_array_size(a); i++)
        sum += fabs(json_number_value(json_array_get(a, i)) - json_number_value(json_array_get(b, i)));
    return sum;
}

TEST(similarities_are_the_l1_distances_of_the_histograms_shown) {
    SCOPED_ARENA(arena);
    const Method *method = method_at(METHOD_SPECTRAL);
    Mesh first = procedural_solid(3, &arena), second = procedural_solid(4, &arena);
    Bytes a = sign(&first, &arena), b = sign(&second, &arena);
    const json_t *x = json_kept(method->show(a), &arena), *y = json_kept(method->show(b), &arena);
    double standard = l1_distance(json_object_get(x, "standard"), json_object_get(y, "standard")),
           spatial = 0;
    x = json_object_get(x, "spatial");
    y = json_object_get(y, "spatial");
    for (size_t row = 0; row < json_array_size(x); row++)
        spatial += l1_distance(json_array_get(x, row), json_array_get(y, row));

    MethodSettings settings = settings_standard(method->settings);
    set(&settings, "weight", 2);
    assert_near(similarity("spectral-standard", a, b, &settings), 1 - standard / 2, 1e-6);
    assert_near(similarity("spectral-spatial", a, b, &settings), 1 - spatial / 2, 1e-6);
    assert_near(similarity("spectral", a, b, &settings), 1 - (2 * standard + 6 * spatial) / 16, 1e-6);
}

TEST(a_patch_on_a_rim_counts_for_less) {
    SCOPED_ARENA(arena);
    Mesh sheet = hills(0, &arena);
    Patches patches = describe_patches(&sheet, (PatchOptions){100, 2, 0.13f, false}, &arena);
    for (uint32_t s = 0; s < patches.amplitudes.rows; s++) {
        float share = patches.weights[s] / patches.cells.areas[s], c_2 = matrix_row(patches.amplitudes, s)[1];
        assert_true(c_2 > 0.7f || share < 0.6f);
        assert_true(share < 1 || c_2 > 0.8f);
    }
}

static Mesh dust(uint32_t count, Arena *arena) {
    Mesh mesh = {NEW(arena, Vec3, 3 * count), NEW(arena, Face, count), 3 * count, count};
    Random random = {1};
    for (uint32_t f = 0; f < count; f++) {
        Vec3 centre = random_direction(&random);
        for (uint32_t k = 0; k < 3; k++) {
            mesh.points[3 * f + k] = vec3_along(centre, random_direction(&random), 1e-4f);
            mesh.faces[f].corner[k] = 3 * f + k;
        }
    }
    return mesh;
}

/* Faces between any points at all: far from a manifold. */
static Mesh tangle(Arena *arena) {
    Mesh mesh = dust(20, arena);
    for (uint32_t f = 0; f < mesh.face_count; f++)
        mesh.faces[f] = (Face){{0, 3 * (f % 5 + 1), 3 * (f / 5 + 6)}};
    return mesh_subset(&mesh, NEW(arena, uint32_t, mesh.face_count), 0, arena);
}

static void assert_describable(const Mesh *mesh, const MethodSettings *settings) {
    SCOPED_ARENA(arena);
    const Method *method = method_at(METHOD_SPECTRAL);
    Features features = method->describe(mesh, settings, &arena);
    assert_true(features.rows.rows > 0);
    for (uint32_t i = 0; i < features.rows.rows * features.rows.columns; i++)
        assert_true(isfinite(features.rows.values[i]));
    const void *words = method->load(method->train(features.rows, settings, &arena), settings, &arena);
    Bytes signature = method->encode(features, words, settings, &arena);
    for (const Measure *measure = method->measures; measure->name; measure++)
        assert_near(measure->compare(signature, signature, settings), 1, 0);
}

TEST(odd_meshes_and_extreme_settings_give_finite_signatures) {
    SCOPED_ARENA(arena);
    const Setting *table = method_at(METHOD_SPECTRAL)->settings;
    MethodSettings standard = settings_standard(table), least = standard, most = standard;
    for (int i = 0; table[i].name; i++) {
        least.at[i].value = table[i].least;
        most.at[i].value = table[i].most;
    }
    set(&most, "seeds", 10);
    MethodSettings literal = least;
    set(&literal, "form", 1);
    const Mesh meshes[] = {dust(1, &arena), dust(3000, &arena), fixture_box(vec3(1, 1e-7f, 1e-7f), &arena),
                           fixture_box(vec3(1, 1, 1e-6f), &arena), tangle(&arena)};
    for (size_t m = 0; m < COUNT_OF(meshes); m++) {
        assert_describable(&meshes[m], &standard);
        assert_describable(&meshes[m], &least);
        assert_describable(&meshes[m], &most);
        assert_describable(&meshes[m], &literal);
    }
}

RUN_TESTS(cmocka_unit_test(literal_amplitudes_are_those_of_scipy),
          cmocka_unit_test(banded_amplitudes_are_those_of_lapack),
          cmocka_unit_test(a_flat_patch_has_the_amplitudes_of_a_disc_in_both_forms),
          cmocka_unit_test(seeds_spread_evenly_and_have_six_neighbours),
          cmocka_unit_test(pose_and_unit_do_not_change_a_signature),
          cmocka_unit_test(similarities_are_the_l1_distances_of_the_histograms_shown),
          cmocka_unit_test(a_patch_on_a_rim_counts_for_less),
          cmocka_unit_test(odd_meshes_and_extreme_settings_give_finite_signatures))
