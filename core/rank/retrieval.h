/* How good a ranking is, by the measures of the Princeton Shape Benchmark (Shilane, Min, Kazhdan and
 * Funkhouser 2004). All run from 0 to 1. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The results of one query, best first, without the query itself. */
typedef struct {
    const bool *hits; /* whether each is relevant */
    uint32_t count;
    uint32_t relevant; /* in the whole collection; one at least */
} Relevance;

typedef enum {
    RETRIEVAL_NN,  /* nearest neighbour: whether the first is relevant */
    RETRIEVAL_FT,  /* first tier: the recall in as many results as there are relevant shapes */
    RETRIEVAL_ST,  /* second tier: the recall in twice as many */
    RETRIEVAL_E,   /* the harmonic mean of precision and recall in the first 32 */
    RETRIEVAL_DCG, /* the normalised discounted cumulative gain of the whole list */
    RETRIEVAL_MEASURES,
} RetrievalMeasure;

extern const char *const RETRIEVAL_NAMES[RETRIEVAL_MEASURES];

enum { RECALL_LEVELS = 20 };

typedef struct {
    double of[RETRIEVAL_MEASURES];
    /* The precision where the recall first reaches 1/20, 2/20, …; 0 where it never does. */
    double precision[RECALL_LEVELS];
} RetrievalScores;

RetrievalScores retrieval_scores(Relevance results);

/* Adds `weight` times `scores`, for a mean. */
void retrieval_add(RetrievalScores *sum, const RetrievalScores *scores, double weight);

/* Writes the normalised discounted cumulative gain of the first 1, 2, … `depth` results. A gain is divided by
 * log₂ of its rank from the second on; equation 15 of Lavoué 2012 multiplies, by a misprint. */
void retrieval_ndcg(Relevance results, uint32_t depth, double *curve);
