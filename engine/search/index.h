/* The index in memory: each shape's compact code and measures, in flat arrays.
 *
 * It is a cache of the database, and catches up with it whenever it is used. So writers know nothing of it,
 * and whatever has been committed is found. */
#pragma once

#include "core/rank/auto.h"
#include "storage/filter.h"

typedef struct Indexes Indexes; /* of all collections */
typedef struct Index Index;

Indexes *indexes_new(Store *store);
void indexes_free(Indexes *indexes);

/* Brings every collection's index up to date, and forgets those of collections that are gone. */
bool indexes_follow(Indexes *indexes, Error *error);

/* Stores what the index will hold of a shape that has its row. */
void index_enter(Db *db, int64_t collection, int64_t row, const Signatures *signatures);

/* Some of a collection's shapes, as they were when it was made. It lives as long as its arena. */
typedef struct {
    Index *index;
    uint64_t *bits; /* one for each slot of the index */
    uint32_t slots;
    Arena *arena;
} Selection;

/* All of a collection's. */
bool selection_new(Indexes *indexes, int64_t collection, Arena *arena, Selection *out, Error *error);

Selection selection_copy(const Selection *selection, Arena *arena);

/* Each of these narrows it. A NULL filter passes all. */
bool selection_filter(Selection *selection, const Filter *filter, Error *error);
void selection_size_within(Selection *selection, const double extent[3], double share);
void selection_proportions_within(Selection *selection, const double extent[3],
                                  double share); /* of the longest side */
void selection_drop(Selection *selection, int64_t row);

bool selection_has(const Selection *selection, int64_t row);
uint32_t selection_count(const Selection *selection);

/* Up to `limit` rows after `after`, rising. */
RowList selection_rows(const Selection *selection, int64_t after, uint32_t limit, Arena *arena);

typedef struct {
    RowList rows;  /* best first */
    float *values; /* how well each fits */
} Nearest;

/* As `code_table_search`, and as the re-ranked part of `auto_candidates`. */
Nearest selection_nearest(const Selection *selection, const Code *query, uint32_t count, Arena *arena);
Nearest selection_candidates(const Selection *selection, const Code *query, Arena *arena);
