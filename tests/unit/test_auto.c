/* The default ranking, on classes that are each one procedural shape, stretched in different ways. */
#include <string.h>

#include "core/procedural/procedural.h"
#include "core/rank/diffusion.h"
#include "tests/unit/signed.h"
#include "tests/unit/unit.h"

enum { CLASSES = 8, MEMBERS = 5, SHAPES = CLASSES * MEMBERS, UNLEARNT = 900000 };

typedef struct {
    Arena arena;
    Mesh meshes[SHAPES];
    Signatures shapes[SHAPES]; /* shape i is of class i % CLASSES */
} Library;

static int open_library(void **state) {
    Library *library = *state = test_calloc(1, sizeof *library);
    Random random = {1};
    for (int i = 0; i < SHAPES; i++) {
        Mesh mesh = procedural_shape(UNLEARNT + i % CLASSES, &library->arena);
        Mat3 stretch = {0};
        for (int axis = 0; axis < 3; axis++)
            stretch.rows[axis].at[axis] = random_between(&random, 0.6f, 1.5f);
        library->meshes[i] = mesh_transformed(&mesh, vec3(0, 0, 0), &stretch, &library->arena);
        library->shapes[i] = signed_by(AUTO_METHODS, &library->meshes[i], &library->arena);
    }
    return 0;
}

static int close_library(void **state) {
    arena_clear(&((Library *)*state)->arena);
    test_free(*state);
    return 0;
}

static float *scored(const Signatures *query, const Signatures *candidates, uint32_t count, Arena *arena) {
    float *scores = NEW(arena, float, count);
    auto_rerank(query, candidates, count, scores, arena);
    for (uint32_t c = 0; c < count; c++)
        assert_true(scores[c] >= 0 && scores[c] <= 1);
    return scores;
}

static void assert_class_leads(const float *scores, uint32_t count, uint32_t class) {
    for (uint32_t member = class; member < count; member += CLASSES)
        for (uint32_t other = 0; other < count; other++)
            assert_true(other % CLASSES == class || scores[other] < scores[member]);
}

TEST(classmates_come_first_in_collections_of_any_size) {
    SCOPED_ARENA(arena);
    const Signatures *shapes = ((Library *)*state)->shapes, *queries = shapes + SHAPES - CLASSES;
    const uint32_t sizes[] = {0, 1, 2, 3, 20, SHAPES - CLASSES};
    for (size_t s = 0; s < COUNT_OF(sizes); s++)
        for (uint32_t class = 0; class < CLASSES; class ++)
            assert_class_leads(scored(&queries[class], shapes, sizes[s], &arena), sizes[s], class);
}

TEST(a_lone_stranger_scores_below_a_lone_classmate) {
    SCOPED_ARENA(arena);
    const Signatures *shapes = ((Library *)*state)->shapes;
    for (int class = 0; class + 1 < CLASSES; class ++)
        assert_true(*scored(&shapes[class], &shapes[class + 1], 1, &arena) <
                    *scored(&shapes[class], &shapes[class + CLASSES], 1, &arena));
}

TEST(the_code_finds_a_classmate) {
    SCOPED_ARENA(arena);
    const Signatures *shapes = ((Library *)*state)->shapes;
    CodeTable *table = code_table_new();
    Code codes[SHAPES];
    for (int i = 0; i < SHAPES; i++) {
        codes[i] = code_of(&shapes[i]);
        code_table_set(table, i, &codes[i]);
    }
    for (int i = 0; i < SHAPES; i++) {
        Hit best[2];
        code_table_search(table, &codes[i], &(uint64_t){((uint64_t)1 << SHAPES) - 1}, 2, best, &arena);
        assert_int_equal(best[0].index, i);
        assert_int_equal(best[1].index % CLASSES, i % CLASSES);
    }
    code_table_free(table);
}

TEST(a_copy_of_the_query_comes_first) {
    SCOPED_ARENA(arena);
    const Library *library = *state;
    for (int i = 0; i < CLASSES; i++) {
        Mesh copy = mesh_displaced(&library->meshes[i], i % 2 ? -25.4f : 1, i, &arena);
        Signatures query = signed_by(AUTO_METHODS, &copy, &arena);
        const float *scores = scored(&query, library->shapes, SHAPES, &arena);
        assert_near(scores[i], 1, 0.01);
        for (int other = 0; other < SHAPES; other++)
            assert_true(other == i || scores[other] < scores[i]);
    }
}

TEST(five_hundred_copies_of_a_shape_change_no_score) {
    SCOPED_ARENA(arena);
    const Library *library = *state;
    Signatures *crowd = NEW(&arena, Signatures, SHAPES + 500);
    memcpy(crowd, library->shapes, sizeof library->shapes);
    for (int c = 0; c < 500; c++) {
        Mesh copy = mesh_displaced(&library->meshes[CLASSES], 2, c, &arena);
        crowd[SHAPES + c] = c < 3 ? signed_by(AUTO_METHODS, &copy, &arena) : crowd[SHAPES + c % 3];
    }
    const float *before = scored(crowd, crowd + 1, SHAPES - 1, &arena);
    const float *after = scored(crowd, crowd + 1, SHAPES + 500 - 1, &arena);
    for (int c = 0; c < SHAPES + 500 - 1; c++)
        assert_near(after[c], before[c < SHAPES - 1 ? c : CLASSES - 1], 0.01);
}

TEST(a_missing_signature_costs_a_copy_little_and_none_at_all_is_like_nothing) {
    SCOPED_ARENA(arena);
    Mesh solid = procedural_solid(UNLEARNT, &arena);
    Signatures whole = signed_by(AUTO_METHODS, &solid, &arena), partial[3] = {whole, whole};
    partial[0].of[METHOD_INTRINSIC] = partial[1].of[METHOD_VIEWS] = (Bytes){0};
    assert_true(auto_similarity(&whole, &partial[0]) == 1 && auto_similarity(&whole, &partial[1]) == 1);
    assert_true(auto_similarity(&whole, &partial[2]) == 0);
    assert_near(scored(&whole, partial, 3, &arena)[2], 0, 1e-6);
    const float *blind = scored(&partial[2], NEW(&arena, Signatures, 300), 300, &arena);
    for (int c = 0; c < 300; c++)
        assert_near(blind[c], 0, 1e-6);
}

TEST(kinship_follows_a_chain_of_neighbours_past_a_nearer_stranger) {
    SCOPED_ARENA(arena);
    enum { CHAIN = 6, NODES = 60 };
    Matrix similarities = matrix_new(NODES, NODES, &arena);
    for (int i = 0; i < NODES; i++)
        for (int j = 0; j < i; j++)
            if (i / CHAIN == j / CHAIN)
                matrix_row(similarities, i)[j] = i - j == 1 ? 0.45f : i - j == 2 ? 0.2f : 0;
    matrix_row(similarities, CHAIN + 2)[0] = 0.1f;
    const float *kinship = diffusion_kinship(similarities, &arena);
    assert_true(kinship[0] == 1 && kinship[CHAIN - 1] > kinship[CHAIN + 2]);
    assert_near(kinship[NODES - 1], 0, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(classmates_come_first_in_collections_of_any_size),
        cmocka_unit_test(a_lone_stranger_scores_below_a_lone_classmate),
        cmocka_unit_test(the_code_finds_a_classmate),
        cmocka_unit_test(a_copy_of_the_query_comes_first),
        cmocka_unit_test(five_hundred_copies_of_a_shape_change_no_score),
        cmocka_unit_test(a_missing_signature_costs_a_copy_little_and_none_at_all_is_like_nothing),
        cmocka_unit_test(kinship_follows_a_chain_of_neighbours_past_a_nearer_stranger),
    };
    return cmocka_run_group_tests(tests, open_library, close_library);
}
