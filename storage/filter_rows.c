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

static void mark_between(const Sieve *sieve, const Filter *test, double low, double high, RowSet found) {
    sieve->population->mark_between(sieve->population->context, test->number, low, high, found);
}

static void mark_from_memory(const Sieve *sieve, const Filter *test, RowSet found) {
    double first = test->value_count ? number_at(sieve, test, 0) : NAN;
    switch (test->kind) {
    case FILTER_LESS: return mark_between(sieve, test, -INFINITY, nextafter(first, -INFINITY), found);
    case FILTER_AT_MOST: return mark_between(sieve, test, -INFINITY, first, found);
    case FILTER_MORE: return mark_between(sieve, test, nextafter(first, INFINITY), INFINITY, found);
    case FILTER_AT_LEAST: return mark_between(sieve, test, first, INFINITY, found);
    case FILTER_BETWEEN: return mark_between(sieve, test, first, number_at(sieve, test, 1), found);
    case FILTER_EXISTS: return mark_between(sieve, test, -INFINITY, INFINITY, found);
    default: /* IN; and EMPTY, which has no values and passes no number */
        for (uint32_t i = 0; i < test->value_count; i++)
            mark_between(sieve, test, number_at(sieve, test, i), number_at(sieve, test, i), found);
    }
}

static void mark_rows(Rows rows, RowSet found) {
    while (rows_next(rows))
        row_set_add(found, row_int(rows, 0), 1);
}

/* The members are UTF-8 of one or two bytes. Most follow each other, and are gathered in a word first. */
static void mark_holders(Rows rows, RowSet found) {
    while (rows_next(rows)) {
        int64_t first = row_int(rows, 0) * ROWS_A_BLOCK;
        Bytes members = row_view(rows, 1);
        uint64_t word = 0, gathered = 0;
        for (const uint8_t *at = members.data, *end = at + members.size; at < end; at++) {
            uint32_t member = *at - 1;
            if (*at >= 0x80 && ++at < end)
                member = ((at[-1] & 0x1f) << 6 | (*at & 0x3f)) - 1;
            if (member / 64 != word) {
                row_set_add(found, first + 64 * (int64_t)word, gathered);
                word = member / 64;
                gathered = 0;
            }
            gathered |= 1ull << member % 64;
        }
        row_set_add(found, first + 64 * (int64_t)word, gathered);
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

/* The rows as a JSON list, or NULL where they are too many to look up. */
static const char *few_of(const Sieve *sieve, RowSet rows, Arena *arena) {
    size_t count = 0, most = sieve->population->shapes / STEPS_A_LOOKUP;
    for (size_t word = 0; word < rows.words; word++)
        if (rows.bits[word] && (count += __builtin_popcountll(rows.bits[word])) > most)
            return NULL;
    g_autoptr(GString) list = g_string_new("");
    for (size_t word = 0; word < rows.words; word++)
        for (uint64_t left = rows.bits[word]; left; left &= left - 1)
            g_string_append_printf(list, "%s%ld", list->len ? "," : "",
                                   rows.span.first + (int64_t)(64 * word) + __builtin_ctzll(left));
    return arena_printf(arena, "[%s]", list->str);
}

/* Adds the rows that pass one test: at least those that are `left`. */
static void mark_test(const Sieve *sieve, const Filter *test, bool quick, RowSet left, RowSet found) {
    SCOPED_ARENA(arena);
    if (is_in_memory(test))
        return mark_from_memory(sieve, test, found);
    const char *few = quick ? NULL : few_of(sieve, left, &arena);
    if (!few)
        return (test->field_kind == FIELD_ATTRIBUTE ? mark_holders : mark_rows)(walk(sieve, test, -1, &arena),
                                                                                found);
    FilterQuery query = {
        "SELECT row FROM shapes NOT INDEXED WHERE row IN (SELECT value FROM json_each(?1)) AND ", "",
        TEXT(few), INT(0), false};
    mark_rows(filter_query(sieve->db, query, test, &arena), found);
}

static void narrow(const Sieve *sieve, const Filter *filter, bool quick, RowSet left);

static void narrow_by_all(const Sieve *sieve, const Filter *filter, bool quick, RowSet left, Arena *arena) {
    const Filter **slow = NULL;
    uint32_t slow_count = 0;
    for (const Filter *operand = filter->first; operand; operand = operand->next)
        if (quick || is_quick(sieve, operand, arena))
            narrow(sieve, operand, true, left);
        else
            *APPEND(arena, slow, slow_count) = operand;
    for (uint32_t i = 0; i < slow_count; i++)
        narrow(sieve, slow[i], false, left);
}

/* Takes out the rows that fail. `quick` says that the filter is known to be. */
static void narrow(const Sieve *sieve, const Filter *filter, bool quick, RowSet left) {
    SCOPED_ARENA(arena);
    if (filter->kind == FILTER_AND)
        return narrow_by_all(sieve, filter, quick, left, &arena);
    RowSet found = row_set_new(left.span, &arena), more = row_set_new(left.span, &arena);
    if (!filter->first)
        mark_test(sieve, filter, quick, left, found);
    for (const Filter *operand = filter->first; operand; operand = operand->next) {
        memcpy(more.bits, left.bits, left.words * sizeof *left.bits);
        narrow(sieve, operand, quick, more);
        for (size_t word = 0; word < left.words; word++)
            found.bits[word] |= more.bits[word];
    }
    for (size_t word = 0; word < left.words; word++)
        left.bits[word] &= filter->kind == FILTER_NOT ? ~found.bits[word] : found.bits[word];
}

RowSet filter_rows(Db *db, const Filter *filter, const Population *population, Arena *arena) {
    RowSet rows = row_set_new(entries_span(db, population->collection), arena);
    memset(rows.bits, 0xff, rows.span.size / 64 * sizeof *rows.bits);
    rows.bits[rows.span.size / 64] = (1ull << rows.span.size % 64) - 1;
    narrow(&(Sieve){db, population}, filter, false, rows);
    return rows;
}
