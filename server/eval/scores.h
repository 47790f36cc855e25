/* The two experiments of `eval`. Each appends rows of scores, in percent, to `results`. */
#pragma once

#include "server/eval/bench.h"

/* Leave-one-out: each shape with a classmate is a query. One row, with the mean over all queries:
 * {"method", "queries", "NN", "FT", "ST", "E", "DCG", "precision": [at each recall], "classes": [the same
 * with "class" for "method"]}. */
bool score_classes(const Bench *bench, const char *method, json_t *results, Error *error);

/* The set's queries, for which the classes of their sources are relevant. A row for each kind:
 * {"method", "kind", "queries", "NDCG", "source_first", "curve": [NDCG at each depth]}. */
bool score_queries(const Bench *bench, const char *method, uint32_t depth, json_t *results, Error *error);
