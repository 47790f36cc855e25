/* Some of the rows of a span, as a bitmap. */
#pragma once

#include "storage/store.h"

typedef struct {
    RowSpan span;
    uint64_t *bits;
    size_t words; /* with a spare one, so that 64 bits can be read from any row on */
} RowSet;

static inline RowSet row_set_new(RowSpan span, Arena *arena) {
    size_t words = span.size / 64 + 2;
    return (RowSet){span, NEW(arena, uint64_t, words), words};
}

/* The next two take the 64 rows from `first` on, a bit for each. Those before the span are never in the set.
 */

static inline uint64_t row_set_get(RowSet set, int64_t first) {
    int64_t place = first - set.span.first;
    if (place < 0)
        return place > -64 ? set.bits[0] << -place : 0;
    if ((uint64_t)place >= set.span.size)
        return 0;
    return set.bits[place / 64] >> place % 64 | set.bits[place / 64 + 1] << 1 << (63 - place % 64);
}

static inline void row_set_add(RowSet set, int64_t first, uint64_t rows) {
    int64_t place = first - set.span.first;
    if (place < 0) {
        set.bits[0] |= place > -64 ? rows >> -place : 0;
    } else if ((uint64_t)place < set.span.size) {
        set.bits[place / 64] |= rows << place % 64;
        set.bits[place / 64 + 1] |= rows >> 1 >> (63 - place % 64);
    }
}
