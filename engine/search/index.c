#include <string.h>

#include "engine/search/index_state.h"
#include "engine/threads.h"
#include "storage/collections.h"
#include "storage/signatures.h"

enum {
    EMPTY_SLOTS_BORNE = 1024,
    FETCHERS = 16,
    ROWS_A_FETCH = 8192,
};

typedef struct {
    Code code;
    double numbers[NUMBERS];
} Entry;

/* A collection's place. It outlasts the indexes that take turns in it. */
typedef struct {
    int64_t collection;
    _Atomic uint32_t users;
    pthread_mutex_t lock; /* held while its index catches up */
    Index *index;
} Place;

struct Indexes {
    Store *store;
    pthread_mutex_t lock;
    GHashTable *places;
};

void index_enter(Db *db, int64_t collection, int64_t row, const Signatures *signatures) {
    Entry entry = {.code = code_of(signatures)};
    filter_numbers(db, row, entry.numbers);
    entries_put(db, collection, row, bytes_of(&entry, sizeof entry));
}

uint32_t index_slot_from(const Index *index, int64_t row) {
    uint32_t low = 0, high = index->slots;
    if (high && index->rows[high - 1] < row)
        return high;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (index->rows[middle] < row)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_slot(Index *index, int64_t row) {
    if (index->slots == index->capacity) {
        index->capacity = MAX(2 * index->capacity, 64);
        index->rows = g_renew(int64_t, index->rows, index->capacity);
        for (int column = 0; column < COLUMNS; column++)
            index->columns[column] = g_renew(double, index->columns[column], index->capacity);
        index->live = g_renew(uint64_t, index->live, words_for(index->capacity));
    }
    if (index->slots % 64 == 0)
        index->live[index->slots / 64] = 0;
    index->rows[index->slots++] = row;
}

static void apply(void *context, int64_t row, Bytes bytes) {
    Index *index = context;
    uint32_t slot = index_slot_from(index, row);
    bool present = bytes.size == sizeof(Entry);
    if (present && slot == index->slots)
        add_slot(index, row);
    if (slot == index->slots || index->rows[slot] != row)
        return;
    index->live_count += present - bit_at(index->live, slot);
    bit_set(index->live, slot, present);
    if (present) {
        Entry entry;
        memcpy(&entry, bytes.data, sizeof entry);
        const double *extent = &entry.numbers[NUMBER_EXTENT];
        for (int number = 0; number < NUMBERS; number++)
            index->columns[number][slot] = entry.numbers[number];
        for (int side = 1; side < 3; side++)
            index->columns[COLUMN_PROPORTIONS + side - 1][slot] = extent[side] / extent[0];
        code_table_set(index->codes, slot, &entry.code);
    }
}

static void index_release(void *resource) {
    Index *index = resource;
    if (!index || --index->users)
        return;
    for (int i = 0; i < FILTERS_KEPT; i++) {
        g_free(index->filters[i].text);
        g_free(index->filters[i].bits);
    }
    code_table_free(index->codes);
    g_free(index->rows);
    for (int column = 0; column < COLUMNS; column++)
        g_free(index->columns[column]);
    g_free(index->live);
    g_free(index);
}

static void place_release(void *resource) {
    Place *place = resource;
    if (--place->users)
        return;
    index_release(place->index);
    g_free(place);
}

static Index *index_new(Store *store, int64_t collection) {
    Index *index = g_new(Index, 1);
    *index = (Index){.store = store,
                     .collection = collection,
                     .users = 1,
                     .lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP,
                     .codes = code_table_new(),
                     .filters_lock = PTHREAD_MUTEX_INITIALIZER};
    return index;
}

typedef struct {
    const Index *index;
    RowSpan span;
} Fetch;

static bool fetch_some(void *context, uint32_t step, Arena *arena, Error *error) {
    (void)arena;
    const Fetch *fetch = context;
    Db *db = store_read(fetch->index->store);
    entries_fetch(db, fetch->index->collection,
                  (RowSpan){fetch->span.first + (int64_t)step * ROWS_A_FETCH, ROWS_A_FETCH});
    return store_done(db, error);
}

/* The entries' pages lie scattered among those of the signatures. Where the system has not cached them, the
 * disk delivers them several times faster to many readers than to one. */
static void load(Index *index, Db *db) {
    Fetch fetch = {index, entries_span(db, index->collection)};
    parallel_each(fetch.span.size / ROWS_A_FETCH, FETCHERS, fetch_some, &fetch, NULL, &(Error){0});
    entries_each(db, index->collection, apply, index);
}

/* The caller holds the place's lock, so nobody else writes to its index. */
static bool catch_up(Store *store, Place *place, Error *error) {
    Index *index = place->index;
    Db *db = store_read(store);
    int64_t latest = changes_latest(db);
    if (index && index->serial == latest)
        return store_done(db, error);

    bool afresh = !index || !changes_reach(db, index->serial) ||
                  index->slots > 2 * index->live_count + EMPTY_SLOTS_BORNE;
    if (afresh)
        index = index_new(store, place->collection);
    pthread_rwlock_wrlock(&index->lock);
    if (afresh)
        load(index, db);
    else
        entries_changed(db, place->collection, index->serial, apply, index);
    bool done = store_done(db, error);
    if (done)
        index->serial = latest;
    pthread_rwlock_unlock(&index->lock);
    if (afresh)
        index_release(done ? place->index : index);
    if (done)
        place->index = index;
    return done;
}

static Place *place_of(Indexes *indexes, int64_t collection) {
    LOCKED(&indexes->lock);
    Place *place = g_hash_table_lookup(indexes->places, &collection);
    if (!place) {
        place = g_new(Place, 1);
        *place = (Place){.collection = collection, .users = 1, .lock = PTHREAD_MUTEX_INITIALIZER};
        g_hash_table_insert(indexes->places, &place->collection, place);
    }
    place->users++;
    return place;
}

Index *index_open(Indexes *indexes, int64_t collection, Arena *arena, Error *error) {
    Place *place = place_of(indexes, collection);
    pthread_mutex_lock(&place->lock);
    Index *index = catch_up(indexes->store, place, error) ? place->index : NULL;
    if (index)
        index->users++;
    pthread_mutex_unlock(&place->lock);
    place_release(place);
    arena_defer(arena, index_release, index);
    return index;
}

static gboolean is_gone(void *collection, void *place, void *present) {
    (void)place;
    return !g_hash_table_contains(present, collection);
}

bool indexes_follow(Indexes *indexes, Error *error) {
    SCOPED_ARENA(arena);
    uint32_t count;
    Db *db = store_read(indexes->store);
    CollectionRecord *collections = collections_list(db, &arena, &count);
    if (!store_done(db, error))
        return false;
    g_autoptr(GHashTable) present = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (uint32_t i = 0; i < count; i++) {
        g_hash_table_add(present, &collections[i].id);
        if (!index_open(indexes, collections[i].id, &arena, error))
            return false;
    }
    LOCKED(&indexes->lock);
    g_hash_table_foreach_remove(indexes->places, is_gone, present);
    return true;
}

Indexes *indexes_new(Store *store) {
    Indexes *indexes = g_new(Indexes, 1);
    *indexes = (Indexes){store, PTHREAD_MUTEX_INITIALIZER,
                         g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, place_release)};
    return indexes;
}

void indexes_free(Indexes *indexes) {
    g_hash_table_unref(indexes->places);
    g_free(indexes);
}
