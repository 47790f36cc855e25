/* Disjoint sets of the numbers below a count, as an array of parents (union–find with path halving). */
#pragma once

#include "core/base/arena.h"

static inline uint32_t *sets_new(uint32_t count, Arena *arena) {
    uint32_t *parents = NEW_UNSET(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        parents[i] = i;
    return parents;
}

/* The least member of the set. */
static inline uint32_t sets_find(uint32_t *parents, uint32_t member) {
    while (parents[member] != member)
        member = parents[member] = parents[parents[member]];
    return member;
}

static inline void sets_join(uint32_t *parents, uint32_t a, uint32_t b) {
    a = sets_find(parents, a);
    b = sets_find(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}
