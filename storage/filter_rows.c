/* All the rows that pass a filter.
 *
 * SQLite would copy what each test of the metadata finds into a temporary tree, and then fetch every shape
 * that passes. Here each test is one walk along an index into a bitmap, and bitmaps are joined. The narrowest
 * test of an AND goes first: once few rows are left, they are looked up one by one. */
#include <string.h>

#include "storage/filter_sql.h"
#include "storage/signatures.h"

enum {
    STEPS_A_LOOKUP = 32, /* that a walk takes in the time of looking one row up */
    MOST_COUNTED = 2048, /* to tell a narrow test from a wide one */
};

typedef struct {
    Db *db;
    int64_t collection;
    uint32_t shapes; /* about how many it has */
    RowSpan span;
} Sieve;

static size_t words_in(const Sieve *sieve) {
    return sieve->span.size / 64 + 1;
}

static uint64_t *bits_of(const Sieve *sieve, Rows rows, Arena *arena) {
    uint64_t *bits = NEW(arena, uint64_t, words_in(sieve));
    while (rows_next(rows)) {
        uint64_t place = row_int(rows, 0) - sieve->span.first;
        if (place < sieve->span.size)
            bits[place / 64] |= 1ull << place % 64;
    }
    return bits;
}

static bool reads_metadata(const Filter *filter) {
    for (const Filter *operand = filter->first; operand; operand = operand->next)
        if (reads_metadata(operand))
            return true;
    return !filter->first && filter->field_kind == FIELD_METADATA;
}

/* Whether indexes of `shapes` lead to all that can pass a filter on its columns. */
static bool is_indexed(const Filter *filter) {
    static const char *const INDEXED[] = {"id", "name", "sha256", "parent", "created_at", NULL};
    if (!filter->first)
        return g_strv_contains(INDEXED, filter->field);
    bool any = false, all = true;
    for (const Filter *operand = filter->first; operand; operand = operand->next) {
        bool indexed = is_indexed(operand);
        any |= indexed;
        all &= indexed;
    }
    return filter->kind == FILTER_AND ? any : filter->kind == FILTER_OR && all;
}

/* For one test of the metadata, or any filter on columns alone. A `limit` of −1 is none. */
static Rows walk(const Sieve *sieve, const Filter *filter, int limit, Arena *arena) {
    FilterQuery query = {"SELECT row FROM shapes WHERE collection = ?1 AND ", " LIMIT ?2",
                         INT(sieve->collection), INT(limit), reads_metadata(filter)};
    if (query.on_attributes)
        query.before = "SELECT shape FROM attributes WHERE collection = ?1 AND ";
    else if (!is_indexed(filter) && sieve->span.size / STEPS_A_LOOKUP < sieve->shapes)
        /* The planner would go through an index of the collection, and so through the table at random. */
        query.before =
            arena_printf(arena, "SELECT row FROM shapes NOT INDEXED WHERE row BETWEEN %ld AND %ld AND ",
                         sieve->span.first, sieve->span.first + (int64_t)sieve->span.size);
    return filter_query(sieve->db, query, filter, arena);
}

/* The rows of a bitmap as a JSON list, or NULL where they are too many to look up. */
static const char *few_of(const Sieve *sieve, const uint64_t *bits, Arena *arena) {
    size_t count = 0;
    for (size_t word = 0; word < words_in(sieve); word++)
        if (bits[word] && (count += __builtin_popcountll(bits[word])) > sieve->shapes / STEPS_A_LOOKUP)
            return NULL;
    g_autoptr(GString) list = g_string_new("");
    for (size_t word = 0; word < words_in(sieve); word++)
        for (uint64_t left = bits[word]; left; left &= left - 1)
            g_string_append_printf(list, "%s%ld", list->len ? "," : "",
                                   sieve->span.first + (int64_t)(64 * word) + __builtin_ctzll(left));
    return arena_printf(arena, "[%s]", list->str);
}

static uint32_t width_of(const Sieve *sieve, const Filter *filter, Arena *arena) {
    if (reads_metadata(filter) ? filter->first != NULL : !is_indexed(filter))
        return MOST_COUNTED + 1;
    return rows_list(walk(sieve, filter, MOST_COUNTED, arena), arena).count;
}

/* The operands of an AND or OR, with those on columns alone joined into one, which takes one walk. */
static Filter *operands_of(const Filter *filter, uint32_t *count, Arena *arena) {
    Filter *operands = NULL, columns = {.kind = filter->kind};
    *count = 0;
    for (const Filter *operand = filter->first; operand; operand = operand->next) {
        if (reads_metadata(operand)) {
            *APPEND(arena, operands, *count) = *operand;
            continue;
        }
        Filter *copy = NEW_COPY(arena, Filter, 1, operand);
        copy->next = columns.first;
        columns.first = copy;
    }
    if (columns.first)
        *APPEND(arena, operands, *count) = columns;
    return operands;
}

static void narrow(const Sieve *sieve, const Filter *filter, uint64_t *bits);

static void narrow_by_all(const Sieve *sieve, const Filter *filter, uint64_t *bits, Arena *arena) {
    uint32_t count, narrowest = 0, least = UINT32_MAX;
    const Filter *operands = operands_of(filter, &count, arena);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t width = width_of(sieve, &operands[i], arena);
        narrowest = width < least ? i : narrowest;
        least = MIN(width, least);
    }
    for (uint32_t i = 0; i < count; i++)
        narrow(sieve, &operands[(narrowest + i) % count], bits);
}

/* Those of `bits` that pass any operand of an OR, or the one of a NOT. */
static uint64_t *passing_any(const Sieve *sieve, const Filter *filter, const uint64_t *bits, Arena *arena) {
    uint32_t count;
    const Filter *operands = operands_of(filter, &count, arena);
    uint64_t *passed = NEW(arena, uint64_t, words_in(sieve)),
             *more = NEW_UNSET(arena, uint64_t, words_in(sieve));
    for (uint32_t i = 0; i < count; i++) {
        narrow(sieve, &operands[i], memcpy(more, bits, words_in(sieve) * sizeof *bits));
        for (size_t word = 0; word < words_in(sieve); word++)
            passed[word] |= more[word];
    }
    return passed;
}

/* Clears the bits of the rows that fail. */
static void narrow(const Sieve *sieve, const Filter *filter, uint64_t *bits) {
    SCOPED_ARENA(arena);
    const char *few = few_of(sieve, bits, &arena);
    const uint64_t *found;
    uint64_t inverse = 0;
    if (few) {
        FilterQuery query = {
            "SELECT row FROM shapes NOT INDEXED WHERE row IN (SELECT value FROM json_each(?1)) AND ", "",
            TEXT(few), INT(0), false};
        found = bits_of(sieve, filter_query(sieve->db, query, filter, &arena), &arena);
    } else if (!filter->first || !reads_metadata(filter)) {
        found = bits_of(sieve, walk(sieve, filter, -1, &arena), &arena);
    } else if (filter->kind == FILTER_AND) {
        return narrow_by_all(sieve, filter, bits, &arena);
    } else {
        found = passing_any(sieve, filter, bits, &arena);
        inverse = filter->kind == FILTER_NOT ? UINT64_MAX : 0;
    }
    for (size_t word = 0; word < words_in(sieve); word++)
        bits[word] &= found[word] ^ inverse;
}

RowSet filter_rows(Db *db, const Filter *filter, int64_t collection, uint32_t shapes, Arena *arena) {
    Sieve sieve = {db, collection, shapes, entries_span(db, collection)};
    uint64_t *bits = NEW_UNSET(arena, uint64_t, words_in(&sieve));
    narrow(&sieve, filter, memset(bits, 0xff, words_in(&sieve) * sizeof *bits));
    return (RowSet){sieve.span, bits};
}
