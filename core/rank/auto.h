/* The default ranking: one compact code a shape finds the candidates, and their signatures re-rank them. */
#pragma once

#include "core/methods/method.h"

enum {
    CODE_BYTES = 256,
    RERANKED = 200, /* candidates that `auto_rerank` wants, near copies counting once */
};

/* The methods that a code is made from, and those that re-ranking reads. */
#define CODE_METHODS (METHOD_BIT(METHOD_VIEWS) | METHOD_BIT(METHOD_INTRINSIC))
#define AUTO_METHODS CODE_METHODS

typedef struct {
    uint8_t bytes[CODE_BYTES];
} Code;

/* Any of the signatures may be empty. */
Code code_of(const Signatures *signatures);

/* A place in an array of codes, and how well it fits a query. */
typedef struct {
    uint32_t index;
    float value;
} Hit;

/* Codes in flat arrays. It grows at its end, and its places may be written again. */
typedef struct CodeTable CodeTable;
CodeTable *code_table_new(void);
void code_table_free(CodeTable *table);
void code_table_set(CodeTable *table, uint32_t index, const Code *code);

/* Writes the best `count` of the places whose bit is set in `allowed`, best first, and returns how many.
 * Their values are cosines. Among up to 4,096 allowed places the search is exact; up to that `count`, the
 * first hits do not depend on it. `allowed` has a bit for each place of the table. */
uint32_t code_table_search(const CodeTable *table, const Code *query, const uint64_t *allowed, uint32_t count,
                           Hit *hits, Arena *arena);

/* The candidates of `auto`: as `code_table_search`, but near copies of one shape do not crowd others out. The
 * first `*reranked` hits are for `auto_rerank`, whatever `count` is; others follow them, up to `count` in
 * all. */
Hit *auto_candidates(const CodeTable *table, const Code *query, const uint64_t *allowed, uint32_t count,
                     uint32_t *found, uint32_t *reranked, Arena *arena);

/* From 0 to 1, by the two shapes alone. */
float auto_similarity(const Signatures *a, const Signatures *b);

/* Writes a score from 0 to 1 for each candidate, weighing its neighbours too. A copy of the query scores
 * highest. */
void auto_rerank(const Signatures *query, const Signatures *candidates, uint32_t count, float *scores,
                 Arena *arena);
