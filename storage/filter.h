/* Filters on shapes, in the manner of Meilisearch:
 *
 *     either     both (OR both)*
 *     both       single (AND single)*
 *     single     NOT single | ( either ) | field test
 *     test       (= | != | < | <= | > | >=) value | value TO value | IS [NOT] (NULL | EMPTY)
 *                | [NOT] (EXISTS | IN [ value, … ] | STARTS WITH value | CONTAINS value)
 */
#pragma once

#include "storage/row_set.h"

/* The fields that are numbers. None changes while its shape lasts, so the index keeps them in memory. */
typedef enum {
    NUMBER_CREATED_AT, /* in milliseconds */
    NUMBER_BYTES,
    NUMBER_COUNT,
    NUMBER_VERTICES,
    NUMBER_TRIANGLES,
    NUMBER_AREA,
    NUMBER_VOLUME,
    NUMBER_SIZE,
    NUMBER_EXTENT = NUMBER_SIZE + 3,
    NUMBERS = NUMBER_EXTENT + 3,
} Number;

typedef enum {
    FIELD_TEXT,
    FIELD_NUMBER,
    FIELD_TIME,
    FIELD_ATTRIBUTE,
} FieldKind;

typedef enum {
    FILTER_OR,
    FILTER_AND,
    FILTER_NOT,
    FILTER_IN, /* equal to one of the values */
    FILTER_LESS,
    FILTER_AT_MOST,
    FILTER_MORE,
    FILTER_AT_LEAST,
    FILTER_BETWEEN,
    FILTER_STARTS_WITH,
    FILTER_CONTAINS,
    FILTER_EXISTS,
    FILTER_NULL,
    FILTER_EMPTY,
} FilterKind;

/* A value as written. One that reads as a number stands for both the text and the number. */
typedef struct {
    const char *text;
    bool is_number, is_integer;
    double number;
    int64_t integer;
} Literal;

typedef struct Filter Filter;
struct Filter {
    FilterKind kind;
    const Filter *first, *next; /* the operands of OR, AND and NOT are `first` and its `next`s */
    FieldKind field_kind;
    const char *field; /* a column, or the path of an attribute */
    Number number;     /* of a number or a time */
    Literal *values;
    uint32_t value_count;
    const char *text; /* at the root, and in the operands of OR: as it was written */
};

/* NULL on failure, with a message that points at the place. */
const Filter *filter_parse(const char *text, Arena *arena, Error *error);

/* A date or time of ISO 8601 in the form that records hold, or NULL. Without a zone it is in UTC. */
const char *time_parse(const char *text, Arena *arena);

/* A NULL filter passes every shape. */
bool filter_passes(Db *db, const Filter *filter, int64_t row);

/* One shape's. What it lacks is NAN. */
void filter_numbers(Db *db, int64_t row, double out[NUMBERS]);

/* What memory knows of a collection. */
typedef struct {
    int64_t collection;
    uint32_t shapes; /* about how many it has */
    /* Adds each row whose number is from `low` to `high`. */
    void (*mark_between)(const void *context, Number number, double low, double high, RowSet found);
    const void *context;
} Population;

/* Tells which of a collection's rows pass, and nothing about other rows. */
RowSet filter_rows(Db *db, const Filter *filter, const Population *population, Arena *arena);

/* Those that changed after `serial`: the row where it passes, and its negative where not. */
RowList filter_changed_rows(Db *db, const Filter *filter, int64_t collection, int64_t serial, Arena *arena);
