/* For index.c and selection.c alone. */
#pragma once

#include <glib.h>
#include <pthread.h>

#include "engine/search/index.h"

enum { FILTERS_KEPT = 64 };

/* The numbers of filter.h, and then the extent's two shorter sides over its longest. */
enum { COLUMN_PROPORTIONS = NUMBERS, COLUMNS = COLUMN_PROPORTIONS + 2 };

/* The slots that passed a filter after the change `serial`. */
typedef struct {
    char *text;
    uint64_t *bits;
    uint32_t slots;
    int64_t serial;
    uint64_t used;
} KeptFilter;

/* Slots are in the order of their rows, and are never used again. When most have fallen empty, a fresh index
 * takes this one's place, so a selection's slots keep their meaning. */
struct Index {
    Store *store;
    int64_t collection;
    _Atomic uint32_t users;

    pthread_rwlock_t lock;
    int64_t serial; /* the latest change that it has seen */
    uint32_t slots, capacity, live_count;
    int64_t *rows;
    double *columns[COLUMNS];
    uint64_t *live;
    CodeTable *codes;

    pthread_mutex_t filters_lock;
    KeptFilter filters[FILTERS_KEPT];
    uint64_t filters_clock;
};

static inline uint32_t words_for(uint32_t slots) {
    return (slots + 63) / 64;
}

static inline bool bit_at(const uint64_t *bits, uint32_t slot) {
    return bits[slot / 64] >> slot % 64 & 1;
}

static inline void bit_set(uint64_t *bits, uint32_t slot, bool value) {
    bits[slot / 64] = (bits[slot / 64] & ~(1ull << slot % 64)) | (uint64_t)value << slot % 64;
}

/* The first slot whose row is at least `row`. The caller holds the lock. */
uint32_t index_slot_from(const Index *index, int64_t row);

/* Up to date, and held until `arena` is released. NULL on failure. */
Index *index_open(Indexes *indexes, int64_t collection, Arena *arena, Error *error);
