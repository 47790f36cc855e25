#include "core/base/sort.h"

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS, PASSES = 3 };

static uint32_t digit_of(uint32_t key, int pass) {
    return (key >> pass * DIGIT_BITS) % DIGITS;
}

/* A radix sort, from the lowest digit up. */
uint32_t *order_by_keys(const uint32_t *keys, uint32_t count, Arena *arena) {
    uint32_t starts[PASSES][DIGITS + 1] = {0};
    uint32_t *order = NEW_UNSET(arena, uint32_t, count), *spare = NEW_UNSET(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = i;
        for (int pass = 0; pass < PASSES; pass++)
            starts[pass][digit_of(keys[i], pass) + 1]++;
    }
    for (int pass = 0; pass < PASSES; pass++) {
        for (int digit = 0; digit < DIGITS; digit++)
            starts[pass][digit + 1] += starts[pass][digit];
        for (uint32_t i = 0; i < count; i++)
            spare[starts[pass][digit_of(keys[order[i]], pass)]++] = order[i];
        uint32_t *emptied = order;
        order = spare;
        spare = emptied;
    }
    arena_free(arena, spare);
    return order;
}
