/* Filters among more shapes than the end-to-end tests can upload. */
#include <glib.h>

#include "engine/search/index.h"
#include "storage/collections.h"
#include "storage/folders.h"
#include "storage/shapes.h"
#include "tests/unit/unit.h"

enum { SHAPES = 5000 };

/* The first rows, and some in the middle, so that there are runs both with gaps and without. */
static bool is_deleted(uint32_t n) {
    return n < 5 || (n > 900 && n < 3000 && n % 11 == 3);
}

static uint32_t year_of(uint32_t n) {
    return n % 13 == 0 ? 7 : n % 5;
}

static Shape shape_numbered(uint32_t n, uint32_t year, int64_t collection, Arena *arena) {
    return (Shape){.row = n + 1,
                   .collection = collection,
                   .id = arena_printf(arena, "%04u", n),
                   .name = "name",
                   .format = n % 3 ? "stl" : "3mf",
                   .sha256 = "",
                   .mesh = "",
                   .measures.triangles = n,
                   .metadata = arena_printf(arena, "{\"n\": %u, \"year\": [%u, %u]}", n, year, year)};
}

static int64_t fill(Store *store) {
    SCOPED_ARENA(arena);
    Db *db = store_write(store);
    int64_t collection = collections_add(db, "all");
    for (uint32_t n = 0; n < SHAPES; n++) {
        Shape shape = shape_numbered(n, n % 5, collection, &arena);
        index_enter(db, collection, shapes_add(db, &shape), &(Signatures){0});
    }
    for (uint32_t n = 0; n < SHAPES; n++) {
        Shape shape = shape_numbered(n, year_of(n), collection, &arena);
        if (is_deleted(n))
            shapes_remove(db, &shape);
        else if (year_of(n) != n % 5)
            shapes_relabel(db, &shape);
    }
    assert_true(store_commit(db, &(Error){0}));
    return collection;
}

#define ASSERT_PASSES(text, condition)                                                         \
    do {                                                                                       \
        Selection selection;                                                                   \
        assert_true(selection_new(indexes, collection, &arena, &selection, &error));           \
        assert_true(selection_filter(&selection, filter_parse(text, &arena, &error), &error)); \
        for (uint32_t n = 0; n < SHAPES; n++)                                                  \
            assert_int_equal(selection_has(&selection, n + 1), !is_deleted(n) && (condition)); \
    } while (0)

TEST(each_way_to_answer_a_filter_gives_the_shapes_that_pass) {
    SCOPED_ARENA(arena);
    Error error;
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    Store *store = store_open(folder, 0, &error);
    int64_t collection = fill(store);
    Indexes *indexes = indexes_new(store);

    ASSERT_PASSES("metadata.year = 2", year_of(n) == 2);
    ASSERT_PASSES("metadata.year > 2", year_of(n) > 2);
    ASSERT_PASSES("metadata.n 1020 TO 4100", n >= 1020 && n <= 4100);
    ASSERT_PASSES("format != stl", n % 3 == 0);
    ASSERT_PASSES("triangles < 4097 AND triangles > 63", n < 4097 && n > 63);
    ASSERT_PASSES("metadata.n > 1030 AND triangles 1000 TO 1050", n > 1030 && n <= 1050);
    ASSERT_PASSES("(id CONTAINS 7 OR metadata.year = 7) AND metadata.n < 15", n == 7 || n == 13);
    ASSERT_PASSES("id > 0100 AND NOT (metadata.n > 4000 OR format = 3mf)", n > 100 && n <= 4000 && n % 3);

    arena_clear(&arena);
    indexes_free(indexes);
    store_close(store);
    folder_remove(folder);
}

RUN_TESTS(cmocka_unit_test(each_way_to_answer_a_filter_gives_the_shapes_that_pass))
