#include "tests/unit/unit.h"

static void count_release(void *counter) {
    ++*(int *)counter;
}

static bool overspend(void *counter, Arena *arena, __attribute__((unused)) Error *error) {
    arena_defer(arena, count_release, counter);
    return NEW(arena, char, 2 << 20) != NULL;
}

static bool overflow(__attribute__((unused)) void *context, Arena *arena,
                     __attribute__((unused)) Error *error) {
    return NEW_UNSET(arena, double, SIZE_MAX / 4) != NULL;
}

TEST(a_spent_budget_is_an_error_and_loses_no_resource) {
    Arena arena = {.budget = 1 << 20};
    Error error;
    int released = 0;
    assert_false(arena_try(&arena, overspend, &released, &error));
    assert_int_equal(error.code, ERROR_OUT_OF_MEMORY);
    assert_false(arena_try(&arena, overflow, NULL, &error));
    arena_clear(&arena);
    assert_int_equal(released, 1);
    assert_int_equal(arena.used, 0);
}

TEST(an_array_that_grows_after_a_mark_outlives_its_release) {
    SCOPED_ARENA(arena);
    int *old = NEW(&arena, int, 1);
    old[0] = 7;
    ArenaMark mark = arena_mark(&arena);
    NEW(&arena, int, 1000000);
    old = arena_resize(&arena, old, 100000, sizeof(int));
    arena_release(&arena, mark);
    assert_int_equal(old[0], 7);
    assert_in_range(arena.used, 400000, 401000);
}

RUN_TESTS(cmocka_unit_test(a_spent_budget_is_an_error_and_loses_no_resource),
          cmocka_unit_test(an_array_that_grows_after_a_mark_outlives_its_release))
