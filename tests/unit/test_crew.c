#include <sched.h>
#include <stdatomic.h>

#include "core/methods/method.h"
#include "core/procedural/procedural.h"
#include "engine/pool/crew.h"
#include "engine/pool/pool.h"
#include "tests/unit/unit.h"

enum { HANDS = 4, SIDE = 30 };

static void write_number(void *row, uint32_t index, Arena *arena) {
    ((uint32_t **)row)[index] = NEW_COPY(arena, uint32_t, 1, &index);
}

static void write_row(void *rows, uint32_t index, Arena *arena) {
    uint32_t **row = ((uint32_t ***)rows)[index] = NEW(arena, uint32_t *, SIDE);
    share_out(SIDE, write_number, row, arena);
}

TEST(chores_within_chores_are_all_done_and_leave_their_arrays_to_the_caller) {
    SCOPED_ARENA(arena);
    crew_hire(&arena, HANDS);
    size_t before = arena.used;
    ArenaMark mark = arena_mark(&arena);
    uint32_t **rows[SIDE];
    share_out(SIDE, write_row, rows, &arena);
    for (uint32_t i = 0; i < SIDE * SIDE; i++)
        assert_int_equal(*rows[i / SIDE][i % SIDE], i % SIDE);
    arena_release(&arena, mark);
    assert_int_equal(arena.used, before);
}

static void meet(void *arrived, __attribute__((unused)) uint32_t index,
                 __attribute__((unused)) Arena *arena) {
    for (++*(atomic_uint *)arrived; *(atomic_uint *)arrived < HANDS;)
        sched_yield();
}

TEST(all_hands_work_at_once) {
    SCOPED_ARENA(arena);
    crew_hire(&arena, HANDS);
    atomic_uint arrived = 0;
    share_out(HANDS, meet, &arrived, &arena);
    assert_int_equal(arrived, HANDS);
}

static void take_a_megabyte(__attribute__((unused)) void *context, __attribute__((unused)) uint32_t index,
                            Arena *arena) {
    NEW_UNSET(arena, char, 1 << 20);
}

static bool take_megabytes(void *count, Arena *arena, __attribute__((unused)) Error *error) {
    share_out(*(uint32_t *)count, take_a_megabyte, NULL, arena);
    return true;
}

TEST(chores_spend_one_budget_together) {
    SCOPED_ARENA(arena);
    arena.budget = 10 << 20;
    crew_hire(&arena, HANDS);
    Error error;
    assert_true(arena_try(&arena, take_megabytes, &(uint32_t){8}, &error));
    assert_false(arena_try(&arena, take_megabytes, &(uint32_t){8}, &error));
    assert_int_equal(error.code, ERROR_OUT_OF_MEMORY);
}

typedef struct {
    const Mesh *mesh;
    Bytes signatures[2 * METHOD_COUNT]; /* each method runs beside itself too */
} Signer;

static void sign_one(void *context, uint32_t index, Arena *arena) {
    Signer *signer = context;
    const Method *method = method_at(index / 2);
    MethodSettings settings = settings_standard(method->settings);
    signer->signatures[index] = method_sign(
        method, signer->mesh, method->load(method->builtin(), &settings, arena), &settings, arena);
}

TEST(a_crew_changes_no_signature) {
    SCOPED_ARENA(arena);
    Mesh mesh = procedural_solid(3, &arena);
    Signer alone = {.mesh = &mesh}, together = alone;
    share_out(2 * METHOD_COUNT, sign_one, &alone, &arena);
    crew_hire(&arena, HANDS);
    share_out(2 * METHOD_COUNT, sign_one, &together, &arena);
    for (int i = 0; i < 2 * METHOD_COUNT; i++) {
        assert_true(alone.signatures[i].size > 0);
        assert_int_equal(together.signatures[i].size, alone.signatures[i].size);
        assert_memory_equal(together.signatures[i].data, alone.signatures[i].data, alone.signatures[i].size);
    }
}

typedef struct {
    Ticket ticket;
    Allowance tries[4];
    uint32_t count;
} Witness;

static bool run_out_of_memory(void *context, Allowance allowance, Error *error) {
    Witness *witness = context;
    witness->tries[witness->count++] = allowance;
    return FAIL(error, ERROR_OUT_OF_MEMORY, "as planned");
}

static bool note_allowance(void *context, Allowance allowance, Error *error) {
    return !run_out_of_memory(context, allowance, error);
}

static bool begin_another(void *context, Allowance allowance, Error *error) {
    return note_allowance(context, allowance, error) &&
           pool_run_outside(((Witness *)context)->ticket, 0, note_allowance, context, error);
}

TEST(a_job_gets_the_idle_hands_and_its_last_try_only_one) {
    Error error;
    Pool *pool = pool_new((PoolOptions){.workers = HANDS, .memory = 1 << 30});
    Witness two = {.ticket = {pool, PRIORITY_QUERY, NULL}}, greedy = two;
    assert_true(pool_run_outside(two.ticket, 0, begin_another, &two, &error));
    assert_int_equal(two.tries[0].hands, HANDS);
    assert_int_equal(two.tries[1].hands, 1);

    assert_false(pool_run_outside(greedy.ticket, 1 << 30, run_out_of_memory, &greedy, &error));
    assert_int_equal(greedy.count, 2);
    assert_int_equal(greedy.tries[0].hands, HANDS);
    assert_int_equal(greedy.tries[1].hands, 1);
    pool_free(pool);
}

RUN_TESTS(cmocka_unit_test(a_job_gets_the_idle_hands_and_its_last_try_only_one),
          cmocka_unit_test(chores_within_chores_are_all_done_and_leave_their_arrays_to_the_caller),
          cmocka_unit_test(all_hands_work_at_once), cmocka_unit_test(chores_spend_one_budget_together),
          cmocka_unit_test(a_crew_changes_no_signature))
