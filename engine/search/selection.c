#include <stdlib.h>
#include <string.h>

#include "core/rank/between.h"
#include "engine/search/index_state.h"
#include "engine/threads.h"
#include "storage/signatures.h"

/* A flat shape's thinnest side is rounding noise: sides may always differ by this share of the longest. */
static const double SIZE_NOISE = 1e-4;

enum { MOST_KEPT_APART = 4 }; /* operands of one OR */

static void unlock(Index **index) {
    pthread_rwlock_unlock(&(*index)->lock);
}

/* Declares `index`, held for reading to the end of the scope. */
#define READING(index, selection)                                       \
    __attribute__((cleanup(unlock))) Index *index = (selection)->index; \
    pthread_rwlock_rdlock(&(index)->lock)

/* A copy of a bitmap, cut or padded with zeros to `wanted` slots. */
static uint64_t *resized(const uint64_t *bits, uint32_t slots, uint32_t wanted, Arena *arena) {
    uint64_t *copy = NEW(arena, uint64_t, words_for(wanted));
    if (slots)
        memcpy(copy, bits, words_for(MIN(slots, wanted)) * sizeof *bits);
    return copy;
}

static bool slot_of(const Index *index, int64_t row, uint32_t slots, uint32_t *slot) {
    *slot = index_slot_from(index, row);
    return *slot < slots && index->rows[*slot] == row;
}

static void select_all(Selection *selection) {
    READING(index, selection);
    selection->slots = index->slots;
    selection->bits = resized(index->live, index->slots, index->slots, selection->arena);
}

bool selection_new(Indexes *indexes, int64_t collection, Arena *arena, Selection *out, Error *error) {
    *out = (Selection){.index = index_open(indexes, collection, arena, error), .arena = arena};
    if (out->index)
        select_all(out);
    return out->index;
}

Selection selection_copy(const Selection *selection, Arena *arena) {
    return (Selection){selection->index, resized(selection->bits, selection->slots, selection->slots, arena),
                       selection->slots, arena};
}

/* The place that keeps this filter or, failing that, the one least lately used. */
static KeptFilter *kept_place(Index *index, const char *text) {
    KeptFilter *oldest = index->filters;
    for (KeptFilter *each = index->filters; each < index->filters + FILTERS_KEPT; each++) {
        if (g_strcmp0(each->text, text) == 0)
            return each;
        oldest = each->used < oldest->used ? each : oldest;
    }
    return oldest;
}

/* Fills in what is kept of the filter, for `slots` slots; its serial is -1 where nothing is. */
static KeptFilter recall(Index *index, const char *text, uint32_t slots, Arena *arena) {
    LOCKED(&index->filters_lock);
    KeptFilter *kept = kept_place(index, text);
    if (g_strcmp0(kept->text, text) != 0 || kept->slots > slots)
        return (KeptFilter){.bits = NEW(arena, uint64_t, words_for(slots)), .slots = slots, .serial = -1};
    kept->used = ++index->filters_clock;
    return (KeptFilter){
        .bits = resized(kept->bits, kept->slots, slots, arena), .slots = slots, .serial = kept->serial};
}

static void remember(Index *index, const char *text, KeptFilter passed) {
    LOCKED(&index->filters_lock);
    KeptFilter *kept = kept_place(index, text);
    g_free(kept->text);
    g_free(kept->bits);
    *kept = (KeptFilter){g_strdup(text), g_memdup2(passed.bits, words_for(passed.slots) * sizeof(uint64_t)),
                         passed.slots, passed.serial, ++index->filters_clock};
}

static KeptFilter state_of(const Selection *selection) {
    READING(index, selection);
    return (KeptFilter){.slots = index->slots, .serial = index->serial};
}

static void mark(const Selection *selection, KeptFilter *passed, RowList rows) {
    READING(index, selection);
    for (uint32_t i = 0, slot; i < rows.count; i++)
        if (slot_of(index, llabs(rows.at[i]), passed->slots, &slot))
            bit_set(passed->bits, slot, rows.at[i] > 0);
}

/* Whether the 64 slots from `first` on hold rows without a gap, as most do. */
static bool is_run(const Index *index, uint32_t first, uint32_t slots) {
    return first + 64 <= slots && index->rows[first + 63] == index->rows[first] + 63;
}

static void mark_all(const Selection *selection, KeptFilter *passed, RowSet rows) {
    READING(index, selection);
    for (uint32_t first = 0; first < passed->slots; first += 64)
        if (is_run(index, first, passed->slots))
            passed->bits[first / 64] = row_set_get(rows, index->rows[first]);
        else
            for (uint32_t slot = first; slot < MIN(first + 64, passed->slots); slot++)
                bit_set(passed->bits, slot, row_set_get(rows, index->rows[slot]) & 1);
}

static void keep_between(Selection *selection, int column, double low, double high) {
    READING(index, selection);
    SIMD(keep_between)(index->columns[column], low, high, selection->bits, words_for(selection->slots));
}

static void mark_between(const void *selection, Number number, double low, double high, RowSet found) {
    SCOPED_ARENA(arena);
    Selection all = {.index = ((const Selection *)selection)->index, .arena = &arena};
    select_all(&all);
    keep_between(&all, number, low, high);
    READING(index, &all);
    for (uint32_t first = 0; first < all.slots; first += 64)
        if (is_run(index, first, all.slots))
            row_set_add(found, index->rows[first], all.bits[first / 64]);
        else
            for (uint64_t left = all.bits[first / 64]; left; left &= left - 1)
                row_set_add(found, index->rows[first + __builtin_ctzll(left)], 1);
}

/* The database answers a filter once. After that it is asked only about the shapes that have changed. */
static bool add_passing(const Selection *selection, const Filter *filter, uint64_t *bits, Error *error) {
    SCOPED_ARENA(arena);
    Index *index = selection->index;
    KeptFilter now = state_of(selection), passed = recall(index, filter->text, now.slots, &arena);
    if (passed.serial < now.serial) {
        Db *db = store_read(index->store);
        Population population = {index->collection, now.slots, mark_between, selection};
        if (passed.serial < 0 || !changes_reach(db, passed.serial))
            mark_all(selection, &passed, filter_rows(db, filter, &population, &arena));
        else
            mark(selection, &passed,
                 filter_changed_rows(db, filter, index->collection, passed.serial, &arena));
        if (!store_done(db, error))
            return false;
        passed.serial = now.serial;
        remember(index, filter->text, passed);
    }
    for (uint32_t word = 0; word < words_for(selection->slots); word++)
        bits[word] |= passed.bits[word];
    return true;
}

/* The operands of a short OR are kept apart, so that all users' "public OR mine" share the costly half. */
bool selection_filter(Selection *selection, const Filter *filter, Error *error) {
    if (!filter)
        return true;
    SCOPED_ARENA(arena);
    uint64_t *passed = NEW(&arena, uint64_t, words_for(selection->slots));
    uint32_t operands = 0;
    for (const Filter *operand = filter->first; operand; operand = operand->next)
        operands++;
    bool apart = filter->kind == FILTER_OR && operands <= MOST_KEPT_APART;
    for (const Filter *each = apart ? filter->first : filter; each; each = each->next)
        if (!add_passing(selection, each, passed, error))
            return false;
    for (uint32_t word = 0; word < words_for(selection->slots); word++)
        selection->bits[word] &= passed[word];
    return true;
}

void selection_size_within(Selection *selection, const double extent[3], double share) {
    for (int side = 0; side < 3; side++) {
        double slack = fmax(share * extent[side], SIZE_NOISE * extent[0]);
        keep_between(selection, NUMBER_EXTENT + side, extent[side] - slack, extent[side] + slack);
    }
}

void selection_proportions_within(Selection *selection, const double extent[3], double share) {
    for (int side = 1; side < 3; side++) {
        double proportion = extent[side] / extent[0];
        keep_between(selection, COLUMN_PROPORTIONS + side - 1, proportion - share, proportion + share);
    }
}

void selection_drop(Selection *selection, int64_t row) {
    READING(index, selection);
    uint32_t slot;
    if (slot_of(index, row, selection->slots, &slot))
        bit_set(selection->bits, slot, false);
}

bool selection_has(const Selection *selection, int64_t row) {
    READING(index, selection);
    uint32_t slot;
    return slot_of(index, row, selection->slots, &slot) && bit_at(selection->bits, slot);
}

uint32_t selection_count(const Selection *selection) {
    uint32_t count = 0;
    for (uint32_t word = 0; word < words_for(selection->slots); word++)
        count += __builtin_popcountll(selection->bits[word]);
    return count;
}

RowList selection_rows(const Selection *selection, int64_t after, uint32_t limit, Arena *arena) {
    READING(index, selection);
    RowList list = {0};
    for (uint32_t slot = index_slot_from(index, after + 1); slot < selection->slots && list.count < limit;
         slot++)
        if (!selection->bits[slot / 64])
            slot |= 63;
        else if (bit_at(selection->bits, slot))
            *APPEND(arena, list.at, list.count) = index->rows[slot];
    return list;
}

static Nearest nearest_of(const Index *index, const Hit *hits, uint32_t count, Arena *arena) {
    Nearest nearest = {{NEW(arena, int64_t, count), count}, NEW(arena, float, count)};
    for (uint32_t i = 0; i < count; i++) {
        nearest.rows.at[i] = index->rows[hits[i].index];
        nearest.values[i] = hits[i].value;
    }
    return nearest;
}

Nearest selection_nearest(const Selection *selection, const Code *query, uint32_t count, Arena *arena) {
    SCOPED_ARENA(scratch);
    READING(index, selection);
    Hit *hits = NEW_UNSET(&scratch, Hit, count);
    const uint64_t *allowed = resized(selection->bits, selection->slots, index->slots, &scratch);
    return nearest_of(index, hits, code_table_search(index->codes, query, allowed, count, hits, &scratch),
                      arena);
}

Nearest selection_candidates(const Selection *selection, const Code *query, Arena *arena) {
    SCOPED_ARENA(scratch);
    READING(index, selection);
    const uint64_t *allowed = resized(selection->bits, selection->slots, index->slots, &scratch);
    uint32_t found, reranked;
    const Hit *hits = auto_candidates(index->codes, query, allowed, 1, &found, &reranked, &scratch);
    return nearest_of(index, hits, reranked, arena);
}
