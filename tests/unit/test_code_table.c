#include "core/rank/auto.h"
#include "tests/unit/unit.h"

static void free_table(void *table) {
    code_table_free(table);
}

/* `like`, with a share of its bytes drawn afresh. */
static Code varied(Code like, float share, Random *random) {
    for (int i = 0; i < CODE_BYTES; i++)
        if (random_unit(random) < share)
            like.bytes[i] = random_bits(random);
    return like;
}

static double cosine(const Code *a, const Code *b) {
    double ab = 0, aa = 0, bb = 0;
    for (int i = 0; i < 2 * CODE_BYTES; i++) {
        double x = (a->bytes[i / 2] >> i % 2 * 4 & 15) - 7.5, y = (b->bytes[i / 2] >> i % 2 * 4 & 15) - 7.5;
        ab += x * y, aa += x * x, bb += y * y;
    }
    return ab / sqrt(aa * bb);
}

typedef struct {
    CodeTable *table;
    Code *codes;
    uint64_t *allowed;
} Filled;

static Filled filled(uint32_t count, Random *random, Arena *arena) {
    Filled f = {code_table_new(), NEW(arena, Code, count), NEW(arena, uint64_t, (count + 63) / 64)};
    arena_defer(arena, free_table, f.table);
    for (uint32_t i = 0; i < count; i++) {
        f.codes[i] = varied(f.codes[i], 1, random);
        code_table_set(f.table, i, &f.codes[i]);
        f.allowed[i / 64] |= (uint64_t)1 << i % 64;
    }
    return f;
}

TEST(a_small_table_is_searched_exactly) {
    SCOPED_ARENA(arena);
    Random random = {1};
    Filled f = filled(333, &random, &arena);
    Hit hits[400];
    assert_int_equal(code_table_search(f.table, &f.codes[7], f.allowed, 400, hits, &arena), 333);
    assert_int_equal(hits[0].index, 7);
    for (int h = 0; h < 333; h++) {
        assert_near(hits[h].value, cosine(&f.codes[7], &f.codes[hits[h].index]), 1e-6);
        assert_true(h == 0 || hits[h].value <= hits[h - 1].value);
    }
}

TEST(an_empty_table_has_no_hits) {
    SCOPED_ARENA(arena);
    Filled f = filled(0, NULL, &arena);
    uint32_t found, reranked;
    auto_candidates(f.table, &(Code){0}, f.allowed, 10, &found, &reranked, &arena);
    assert_int_equal(found + reranked, 0);
}

TEST(a_large_table_finds_distant_relatives_that_the_filter_allows) {
    SCOPED_ARENA(arena);
    Random random = {2};
    Filled f = filled(20011, &random, &arena);
    Code query = varied((Code){0}, 1, &random);
    for (uint32_t i = 10; i < 20011; i += 500) {
        Code relative = varied(query, 0.6f, &random);
        code_table_set(f.table, i, &relative);
        if (i % 1000 != 10)
            f.allowed[i / 64] &= ~((uint64_t)1 << i % 64);
    }
    Hit hits[22];
    code_table_search(f.table, &query, f.allowed, 22, hits, &arena);
    for (int h = 0; h < 21; h++)
        assert_int_equal(hits[h].index % 1000, 10);
    assert_true(hits[21].value < 0.25f);
}

TEST(equal_codes_come_in_the_order_of_their_places) {
    SCOPED_ARENA(arena);
    Random random = {3};
    Filled f = filled(10000, &random, &arena);
    for (uint32_t i = 0; i < 10000; i++)
        code_table_set(f.table, i, &f.codes[0]);
    uint32_t found, reranked;
    Hit *hits = auto_candidates(f.table, &f.codes[0], f.allowed, 9000, &found, &reranked, &arena);
    assert_int_equal(found, 9000);
    for (uint32_t h = 0; h < found; h++)
        assert_int_equal(hits[h].index, h);
}

TEST(five_hundred_copies_leave_room_for_other_candidates) {
    SCOPED_ARENA(arena);
    Random random = {4};
    Filled f = filled(6000, &random, &arena);
    Code query = varied(f.codes[0], 0.4f, &random);
    for (uint32_t i = 0; i < 500; i++) {
        Code copy = varied(f.codes[0], 0.005f, &random);
        code_table_set(f.table, i, &copy);
    }
    uint32_t found, reranked, again;
    Hit *few = auto_candidates(f.table, &query, f.allowed, 10, &found, &reranked, &arena);
    assert_int_equal(reranked, 500 + RERANKED - 1);
    Hit *all = auto_candidates(f.table, &query, f.allowed, 7000, &found, &again, &arena);
    assert_int_equal(again, reranked);
    assert_memory_equal(few, all, reranked * sizeof(Hit));
    assert_int_equal(found, 6000);
    uint8_t *seen = NEW(&arena, uint8_t, found);
    for (uint32_t h = 0; h < found; h++)
        assert_int_equal(seen[all[h].index]++, 0);
}

RUN_TESTS(cmocka_unit_test(a_small_table_is_searched_exactly), cmocka_unit_test(an_empty_table_has_no_hits),
          cmocka_unit_test(a_large_table_finds_distant_relatives_that_the_filter_allows),
          cmocka_unit_test(equal_codes_come_in_the_order_of_their_places),
          cmocka_unit_test(five_hundred_copies_leave_room_for_other_candidates))
