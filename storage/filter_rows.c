/* All the rows that pass a filter.
 *
 * SQLite would copy what each test of the metadata finds into a temporary tree, and then fetch every shape
 * that passes. Here each test makes a bitmap, from the numbers in memory or by one walk along an index, and
 * bitmaps are joined. The quick tests of an AND go first: once few rows are left, a slow test looks them up
 * one by one. */
#include <math.h>
#include <string.h>

#include "storage/attributes.h"
#include "storage/filter_sql.h"
#include "storage/signatures.h"

#define SQL_MILLISECONDS(time) "round((julianday(" time ") - 2440587.5) * 86400000)"

enum {
    STEPS_A_LOOKUP = 32, /* that a walk takes in the time of looking one row up */
    QUICK_STEPS = 2048,
    MOST_SCANS = 100, /* of a number, for the values of one IN */
};

typedef struct {
    Db *db;
    const Population *population;
    RowSpan span;
    size_t words; /* of a bitmap */
} Sieve;

void filter_numbers(Db *db, int64_t row, double out[NUMBERS]) {
    Rows rows = QUERY(
        db,
        "SELECT " SQL_MILLISECONDS(
            "created_at") ", bytes, count, vertices, triangles, area, volume, "
                          "size_0, size_1, size_2, extent_0, extent_1, extent_2 FROM shapes WHERE row = ?",
        INT(row));
    bool found = rows_next(rows);
    for (int number = 0; number < NUMBERS; number++)
        out[number] = found ? row_real(rows, number) : NAN;
}

static bool is_in_memory(const Filter *test) {
    return (test->field_kind == FIELD_NUMBER || test->field_kind == FIELD_TIME) &&
           test->kind != FILTER_STARTS_WITH && test->value_count <= MOST_SCANS;
}

static double number_at(const Sieve *sieve, const Filter *test, uint32_t place) {
    const Literal *value = &test->values[place];
    return value->is_number ? value->number
                            : INTEGER_OF(sieve->db, "SELECT " SQL_MILLISECONDS("?"), TEXT(value->text));
}

static void mark_between(const Sieve *sieve, const Filter *test, double low, double high, uint64_t *bits) {
    sieve->population->mark_between(sieve->population->context, test->number, low, high, sieve->span, bits);
}

static void mark_from_memory(const Sieve *sieve, const Filter *test, uint64_t *bits) {
    double first = test->value_count ? number_at(sieve, test, 0) : NAN;
    switch (test->kind) {
    case FILTER_LESS: return mark_between(sieve, test, -INFINITY, nextafter(first, -INFINITY), bits);
    case FILTER_AT_MOST: return mark_between(sieve, test, -INFINITY, first, bits);
    case FILTER_MORE: return mark_between(sieve, test, nextafter(first, INFINITY), INFINITY, bits);
    case FILTER_AT_LEAST: return mark_between(sieve, test, first, INFINITY, bits);
    case FILTER_BETWEEN: return mark_between(sieve, test, first, number_at(sieve, test, 1), bits);
    case FILTER_EXISTS: return mark_between(sieve, test, -INFINITY, INFINITY, bits);
    default: /* IN; and EMPTY, which has no values and passes no number */
        for (uint32_t i = 0; i < test->value_count; i++)
            mark_between(sieve, test, number_at(sieve, test, i), number_at(sieve, test, i), bits);
    }
}

static void mark_rows(const Sieve *sieve, Rows rows, uint64_t *bits) {
    while (rows_next(rows))
        row_bits_add(sieve->span, bits, row_int(rows, 0));
}

/* The members are UTF-8 of one or two bytes. */
static void mark_holders(const Sieve *sieve, Rows rows, uint64_t *bits) {
    while (rows_next(rows)) {
        int64_t before = row_int(rows, 0) * ROWS_A_BLOCK - 1;
        Bytes members = row_view(rows, 1);
        for (const uint8_t *at = members.data, *end = at + members.size; at < end; at++) {
            bool two = *at >= 0x80 && at + 1 < end;
            row_bits_add(sieve->span, bits, before + (two ? (at[0] & 0x1f) << 6 | (at[1] & 0x3f) : at[0]));
            at += two;
        }
    }
}

/* A `limit` of −1 is none. */
static Rows walk(const Sieve *sieve, const Filter *test, int limit, Arena *arena) {
    bool attribute = test->field_kind == FIELD_ATTRIBUTE;
    FilterQuery query = {attribute ? "SELECT block, members FROM holders WHERE collection = ?1 AND "
                                   : "SELECT row FROM shapes WHERE collection = ?1 AND ",
                         " LIMIT ?2", INT(sieve->population->collection), INT(limit), attribute};
    return filter_query(sieve->db, query, test, arena);
}

static bool is_quick(const Sieve *sieve, const Filter *filter, Arena *arena) {
    for (const Filter *operand = filter->first; operand; operand = operand->next)
        if (!is_quick(sieve, operand, arena))
            return false;
    if (filter->first || is_in_memory(filter))
        return true;
    bool reads_all = filter->kind == FILTER_CONTAINS || filter->field_kind == FIELD_NUMBER;
    return !reads_all && rows_list(walk(sieve, filter, QUICK_STEPS, arena), arena).count < QUICK_STEPS;
}

/* The rows of a bitmap as a JSON list, or NULL where they are too many to look up. */
static const char *few_of(const Sieve *sieve, const uint64_t *bits, Arena *arena) {
    size_t count = 0;
    for (size_t word = 0; word < sieve->words; word++)
        if (bits[word] &&
            (count += __builtin_popcountll(bits[word])) > sieve->population->shapes / STEPS_A_LOOKUP)
            return NULL;
    g_autoptr(GString) list = g_string_new("");
    for (size_t word = 0; word < sieve->words; word++)
        for (uint64_t left = bits[word]; left; left &= left - 1)
            g_string_append_printf(list, "%s%ld", list->len ? "," : "",
                                   sieve->span.first + (int64_t)(64 * word) + __builtin_ctzll(left));
    return arena_printf(arena, "[%s]", list->str);
}

/* Marks the rows that pass one test: at least those among `wanted`. */
static void mark_test(const Sieve *sieve, const Filter *test, const uint64_t *wanted, uint64_t *bits) {
    SCOPED_ARENA(arena);
    if (is_in_memory(test))
        return mark_from_memory(sieve, test, bits);
    const char *few = wanted ? few_of(sieve, wanted, &arena) : NULL;
    if (!few)
        return (test->field_kind == FIELD_ATTRIBUTE ? mark_holders
                                                    : mark_rows)(sieve, walk(sieve, test, -1, &arena), bits);
    FilterQuery query = {
        "SELECT row FROM shapes NOT INDEXED WHERE row IN (SELECT value FROM json_each(?1)) AND ", "",
        TEXT(few), INT(0), false};
    mark_rows(sieve, filter_query(sieve->db, query, test, &arena), bits);
}

static void narrow(const Sieve *sieve, const Filter *filter, bool quick, uint64_t *bits);

static void narrow_by_all(const Sieve *sieve, const Filter *filter, bool quick, uint64_t *bits,
                          Arena *arena) {
    const Filter **slow = NULL;
    uint32_t slow_count = 0;
    for (const Filter *operand = filter->first; operand; operand = operand->next)
        if (quick || is_quick(sieve, operand, arena))
            narrow(sieve, operand, true, bits);
        else
            *APPEND(arena, slow, slow_count) = operand;
    for (uint32_t i = 0; i < slow_count; i++)
        narrow(sieve, slow[i], false, bits);
}

/* Clears the bits of the rows that fail. `quick` says that the filter is known to be. */
static void narrow(const Sieve *sieve, const Filter *filter, bool quick, uint64_t *bits) {
    SCOPED_ARENA(arena);
    if (filter->kind == FILTER_AND)
        return narrow_by_all(sieve, filter, quick, bits, &arena);
    uint64_t *found = NEW(&arena, uint64_t, sieve->words), *more = NEW_UNSET(&arena, uint64_t, sieve->words);
    if (!filter->first)
        mark_test(sieve, filter, quick ? NULL : bits, found);
    for (const Filter *operand = filter->first; operand; operand = operand->next) {
        narrow(sieve, operand, quick, memcpy(more, bits, sieve->words * sizeof *bits));
        for (size_t word = 0; word < sieve->words; word++)
            found[word] |= more[word];
    }
    for (size_t word = 0; word < sieve->words; word++)
        bits[word] &= filter->kind == FILTER_NOT ? ~found[word] : found[word];
}

RowSet filter_rows(Db *db, const Filter *filter, const Population *population, Arena *arena) {
    RowSpan span = entries_span(db, population->collection);
    Sieve sieve = {db, population, span, span.size / 64 + 1};
    uint64_t *bits = NEW_UNSET(arena, uint64_t, sieve.words);
    narrow(&sieve, filter, false, memset(bits, 0xff, sieve.words * sizeof *bits));
    return (RowSet){span, bits};
}
