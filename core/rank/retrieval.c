#include "core/rank/retrieval.h"

#include <math.h>

const char *const RETRIEVAL_NAMES[] = {"NN", "FT", "ST", "E", "DCG"};

enum { E_DEPTH = 32 };

static double hits_within(Judged judged, uint32_t depth) {
    uint32_t hits = 0;
    for (uint32_t i = 0; i < depth && i < judged.count; i++)
        hits += judged.hits[i];
    return hits;
}

static double discount(uint32_t index) {
    return index ? 1 / log2(index + 1) : 1;
}

RetrievalScores retrieval_scores(Judged judged) {
    uint32_t e_depth = judged.count < E_DEPTH ? judged.count : E_DEPTH;
    RetrievalScores scores = {
        .of = {
            [RETRIEVAL_NN] = hits_within(judged, 1),
            [RETRIEVAL_FT] = hits_within(judged, judged.relevant) / judged.relevant,
            [RETRIEVAL_ST] = hits_within(judged, 2 * judged.relevant) / judged.relevant,
            [RETRIEVAL_E] = 2 * hits_within(judged, e_depth) / (e_depth + judged.relevant),
        }};
    double ideal = 0;
    for (uint32_t i = 0; i < judged.relevant; i++)
        ideal += discount(i);
    for (uint32_t i = 0, hits = 0, level = 0; i < judged.count; i++) {
        if (!judged.hits[i])
            continue;
        hits++;
        scores.of[RETRIEVAL_DCG] += discount(i) / ideal;
        while (level < RECALL_LEVELS && (level + 1) * judged.relevant <= hits * RECALL_LEVELS)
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

void retrieval_ndcg(Judged judged, uint32_t depth, double *curve) {
    double gain = 0, ideal = 0;
    for (uint32_t i = 0; i < depth; i++) {
        gain += i < judged.count && judged.hits[i] ? discount(i) : 0;
        ideal += i < judged.relevant ? discount(i) : 0;
        curve[i] = gain / ideal;
    }
}
