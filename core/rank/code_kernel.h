/* The inner loops of the code table. */
#pragma once

#include "core/base/simd.h"
#include "core/rank/auto.h"

enum {
    CODE_VALUES = 2 * CODE_BYTES,
    SIGN_BYTES = CODE_BYTES / 8, /* a code's share of the scan: the signs of its first half */
    BLOCK_CODES = 64,
};

/* Byte i of a code holds value i in its low half and value CODE_BYTES + i in its high half. */
static inline int code_value(unsigned nibble) {
    return 2 * (int)nibble - 15;
}

/* The signs of 64 codes, a byte of each to a row. */
typedef struct {
    uint8_t rows[SIGN_BYTES][BLOCK_CODES];
} SignBlock;

/* Codes i and 32 + i share a 16-bit lane, so that widening the bytes leaves their scores in order. */
static inline uint32_t sign_column(uint32_t index) {
    return index % 32 * 2 + index / 32 % 2;
}

/* For each four signs, and each way that they may fall: the sizes of the query's values that agree, summed.
 */
typedef struct {
    uint8_t of[2 * SIGN_BYTES][16];
} SignTables;

enum { MOST_SIGN_SCORE = 8 * SIGN_BYTES * 15 };

/* Writes the block's 64 scores, and returns a bit for each that is above `bar`. */
SIMD_DECLARE(uint64_t, score_signs, const SignTables *tables, const SignBlock *block, int32_t bar,
             uint16_t *scores);

/* Sets the value of each hit to the cosine of its code and the query. */
SIMD_DECLARE(void, score_codes, const Code *query, const Code *codes, Hit *hits, uint32_t count);
