/* Search among the codes in two stages: a scan of 32 bytes a shape draws up a shortlist, whose whole codes
 * are then scored exactly.
 *
 * A scan is as fast as memory, so it reads only the signs of half of the values. It weighs them by the
 * query's own values, through tables that fit a register (André, Kermarrec and Le Scouarnec 2015): that costs
 * no more than a Hamming distance, and tells more. */
#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/sort.h"
#include "core/rank/code_kernel.h"

enum {
    SHORTLIST = 4096,
    MOST_RERANKED = 4 * RERANKED, /* near copies included */
};

/* Codes this alike nearly always belong to shapes that share a node in `auto_rerank`. */
static const float NEAR_COPY = 0.92f;

struct CodeTable {
    Code *codes;
    SignBlock *signs;
    size_t block_count, block_room;
};

CodeTable *code_table_new(void) {
    return g_new0(CodeTable, 1);
}

void code_table_free(CodeTable *table) {
    if (!table)
        return;
    g_free(table->codes);
    g_free(table->signs);
    g_free(table);
}

static void grow(CodeTable *table, size_t block_count) {
    if (block_count > table->block_room) {
        table->block_room = block_count + block_count / 4;
        table->codes = g_renew(Code, table->codes, table->block_room * BLOCK_CODES);
        table->signs = g_renew(SignBlock, table->signs, table->block_room);
    }
    size_t added = block_count - table->block_count;
    memset(table->codes + table->block_count * BLOCK_CODES, 0, added * BLOCK_CODES * sizeof(Code));
    memset(table->signs + table->block_count, 0, added * sizeof(SignBlock));
    table->block_count = block_count;
}

void code_table_set(CodeTable *table, uint32_t index, const Code *code) {
    uint32_t block = index / BLOCK_CODES;
    if (block >= table->block_count)
        grow(table, block + 1);
    table->codes[index] = *code;
    for (int row = 0; row < SIGN_BYTES; row++) {
        uint64_t eight;
        memcpy(&eight, code->bytes + 8 * row, sizeof eight);
        /* The product gathers bit 3 of each byte in the top byte. */
        table->signs[block].rows[row][sign_column(index)] =
            (eight >> 3 & 0x0101010101010101) * 0x0102040810204080 >> 56;
    }
}

static SignTables sign_tables(const Code *query) {
    SignTables tables = {0};
    for (int i = 0; i < 8 * SIGN_BYTES; i++) {
        int value = code_value(query->bytes[i] & 15);
        for (int signs = 0; signs < 16; signs++)
            tables.of[i / 4][signs] += (signs >> i % 4 & 1) == (value > 0) ? abs(value) : 0;
    }
    return tables;
}

/* Keeps the `wanted` highest sign scores in their order, the earliest among equals; returns the lowest. */
static int32_t keep_highest(Hit *hits, size_t count, uint32_t wanted) {
    uint32_t tally[MOST_SIGN_SCORE + 1] = {0}, ties = wanted;
    for (size_t h = 0; h < count; h++)
        tally[(int)hits[h].value]++;
    int32_t lowest = MOST_SIGN_SCORE;
    while (tally[lowest] < ties)
        ties -= tally[lowest--];
    for (size_t h = 0, kept = 0; h < count; h++) {
        bool tie = hits[h].value == lowest && ties;
        ties -= tie;
        hits[kept] = hits[h];
        kept += tie | (hits[kept].value > lowest);
    }
    return lowest;
}

/* A copy with the best first, and equals in their order. */
static Hit *sorted(const Hit *hits, uint32_t count, Arena *arena) {
    Hit *result = NEW_UNSET(arena, Hit, count);
    ArenaMark scratch = arena_mark(arena);
    uint32_t *keys = NEW_UNSET(arena, uint32_t, count);
    for (uint32_t h = 0; h < count; h++)
        keys[h] = key_of_float(1 - hits[h].value);
    const uint32_t *order = order_by_keys(keys, count, arena);
    for (uint32_t h = 0; h < count; h++)
        result[h] = hits[order[h]];
    arena_release(arena, scratch);
    return result;
}

/* The `wanted` allowed places that the scan puts first, in the order of their cosines. */
static Hit *shortlist(const CodeTable *table, const Code *query, const uint64_t *allowed, uint32_t wanted,
                      uint32_t *found, Arena *arena) {
    size_t count = 0, room = MIN(2 * (size_t)wanted, table->block_count * BLOCK_CODES);
    Hit *hits = NEW_UNSET(arena, Hit, room + BLOCK_CODES);
    SignTables tables = sign_tables(query);
    int32_t bar = -1;
    for (size_t block = 0; block < table->block_count; block++) {
        if (!allowed[block])
            continue;
        uint16_t scores[BLOCK_CODES];
        uint64_t above = SIMD(score_signs)(&tables, &table->signs[block], bar, scores) & allowed[block];
        for (; above; above &= above - 1)
            hits[count++] =
                (Hit){block * BLOCK_CODES + __builtin_ctzll(above), scores[__builtin_ctzll(above)]};
        if (count > room) {
            bar = keep_highest(hits, count, wanted);
            count = wanted;
        }
    }
    if (count > wanted)
        keep_highest(hits, count, wanted);
    *found = MIN(count, wanted);
    SIMD(score_codes)(query, table->codes, hits, *found);
    Hit *best = sorted(hits, *found, arena);
    arena_free(arena, hits);
    return best;
}

uint32_t code_table_search(const CodeTable *table, const Code *query, const uint64_t *allowed, uint32_t count,
                           Hit *hits, Arena *arena) {
    uint32_t found;
    Hit *best = shortlist(table, query, allowed, MAX(count, SHORTLIST), &found, arena);
    found = MIN(found, count);
    for (uint32_t h = 0; h < found; h++)
        hits[h] = best[h];
    arena_free(arena, best);
    return found;
}

/* Copies to `chosen` the first RERANKED different shapes of `hits`, with their near copies while there is
 * room. */
static uint32_t choose_different(const CodeTable *table, const Hit *hits, uint32_t count, Hit *chosen) {
    Hit leaders[RERANKED];
    uint32_t leader_count = 0, copy_count = 0, chosen_count = 0;
    for (uint32_t h = 0; h < count && leader_count < RERANKED; h++) {
        bool copy = hits[h].value >= NEAR_COPY;
        if (!copy)
            SIMD(score_codes)(&table->codes[hits[h].index], table->codes, leaders, leader_count);
        for (uint32_t l = 0; !copy && l < leader_count; l++)
            copy = leaders[l].value >= NEAR_COPY;
        if (!copy)
            leaders[leader_count++] = hits[h];
        if (!copy || copy_count++ < MOST_RERANKED - RERANKED)
            chosen[chosen_count++] = hits[h];
    }
    return chosen_count;
}

Hit *auto_candidates(const CodeTable *table, const Code *query, const uint64_t *allowed, uint32_t count,
                     uint32_t *found, uint32_t *reranked, Arena *arena) {
    uint32_t listed;
    Hit *list = shortlist(table, query, allowed, SHORTLIST, &listed, arena), first[MOST_RERANKED];
    *found = *reranked = choose_different(table, list, listed, first);
    if (count > SHORTLIST && listed == SHORTLIST) {
        arena_free(arena, list);
        list = shortlist(table, query, allowed, count, &listed, arena);
    }

    /* A longer list holds the shorter one, in the same order. */
    Hit *hits = NEW_UNSET(arena, Hit, listed);
    memcpy(hits, first, *reranked * sizeof(Hit));
    for (uint32_t h = 0, taken = 0; h < listed && *found < count; h++)
        if (taken < *reranked && list[h].index == first[taken].index)
            taken++;
        else
            hits[(*found)++] = list[h];
    arena_free(arena, list);
    return hits;
}
