#include "core/rank/auto.h"

Code code_of(const Signatures *signatures) {
    Code code = {0};
    Bytes views = signatures->of[METHOD_VIEWS];
    for (size_t i = 0; i < views.size && i < CODE_BYTES; i++)
        code.bytes[i] = views.data[i];
    return code;
}

float auto_similarity(const Signatures *a, const Signatures *b) {
    const Method *views = method_at(METHOD_VIEWS);
    Bytes x = a->of[METHOD_VIEWS], y = b->of[METHOD_VIEWS];
    return views && x.size && y.size ? views->measures->compare(x, y, NULL) : 0;
}

void auto_rerank(const Signatures *query, const Signatures *candidates, uint32_t count, float *scores,
                 __attribute__((unused)) Arena *arena) {
    for (uint32_t c = 0; c < count; c++)
        scores[c] = auto_similarity(query, &candidates[c]);
}
