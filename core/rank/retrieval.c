#include "core/rank/retrieval.h"

#include <math.h>

const char *const RETRIEVAL_NAMES[] = {"NN", "FT", "ST", "E", "DCG"};

enum { E_DEPTH = 32 };

static double hits_within(Relevance results, uint32_t depth) {
    uint32_t hits = 0;
    for (uint32_t i = 0; i < depth && i < results.count; i++)
        hits += results.hits[i];
    return hits;
}

static double discount(uint32_t index) {
    return index ? 1 / log2(index + 1) : 1;
}

RetrievalScores retrieval_scores(Relevance results) {
    uint32_t e_depth = results.count < E_DEPTH ? results.count : E_DEPTH;
    RetrievalScores scores = {
        .of = {
            [RETRIEVAL_NN] = hits_within(results, 1),
            [RETRIEVAL_FT] = hits_within(results, results.relevant) / results.relevant,
            [RETRIEVAL_ST] = hits_within(results, 2 * results.relevant) / results.relevant,
            [RETRIEVAL_E] = 2 * hits_within(results, e_depth) / (e_depth + results.relevant),
        }};
    double ideal = 0;
    for (uint32_t i = 0; i < results.relevant; i++)
        ideal += discount(i);
    for (uint32_t i = 0, hits = 0, level = 0; i < results.count; i++) {
        if (!results.hits[i])
            continue;
        hits++;
        scores.of[RETRIEVAL_DCG] += discount(i) / ideal;
        while (level < RECALL_LEVELS && (level + 1) * results.relevant <= hits * RECALL_LEVELS)
            scores.precision[level++] = hits / (i + 1.0);
    }
    return scores;
}

void retrieval_add(RetrievalScores *sum, const RetrievalScores *scores, double weight) {
    for (int m = 0; m < RETRIEVAL_MEASURES; m++)
        sum->of[m] += weight * scores->of[m];
    for (int level = 0; level < RECALL_LEVELS; level++)
        sum->precision[level] += weight * scores->precision[level];
}

void retrieval_ndcg(Relevance results, uint32_t depth, double *curve) {
    double gain = 0, ideal = 0;
    for (uint32_t i = 0; i < depth; i++) {
        gain += i < results.count && results.hits[i] ? discount(i) : 0;
        ideal += i < results.relevant ? discount(i) : 0;
        curve[i] = gain / ideal;
    }
}
