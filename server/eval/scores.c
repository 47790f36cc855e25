#include "server/eval/scores.h"

#include <math.h>

#include "core/rank/retrieval.h"

static json_t *percent(double share) {
    return json_real(round(1e4 * share) / 100);
}

static json_t *percents(const double *shares, uint32_t count) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++)
        json_array_append_new(list, percent(shares[i]));
    return list;
}

/* Each step writes only its own query's scores, so that the sums do not depend on the threads. */
typedef struct {
    const Bench *bench;
    const char *method;
    RetrievalScores *of_member;
} ClassTrial;

static bool is_query(const Bench *bench, uint32_t member) {
    return bench->stored[member] && bench->set->classes[bench->set->members[member].class].size > 1;
}

static bool rank_member(void *context, uint32_t member, Arena *arena, Error *error) {
    const ClassTrial *trial = context;
    const EvalSet *set = trial->bench->set;
    Ranking ranking;
    if (!is_query(trial->bench, member))
        return true;
    if (!bench_rank_member(trial->bench, member, trial->method, arena, &ranking, error))
        return false;
    uint32_t class = set->members[member].class;
    bool *hits = NEW(arena, bool, ranking.count);
    for (uint32_t i = 0; i < ranking.count; i++)
        hits[i] = set->members[ranking.members[i]].class == class;
    trial->of_member[member] =
        retrieval_scores((Relevance){hits, ranking.count, set->classes[class].size - 1});
    return true;
}

static json_t *row_of(const char *key, const char *name, uint32_t queries, const RetrievalScores *scores) {
    json_t *row = json_pack("{so si}", key, json_text(name), "queries", queries);
    for (int m = 0; m < RETRIEVAL_MEASURES; m++)
        json_object_set_new(row, RETRIEVAL_NAMES[m], percent(scores->of[m]));
    json_object_set_new(row, "precision", percents(scores->precision, RECALL_LEVELS));
    return row;
}

bool score_classes(const Bench *bench, const char *method, json_t *results, Error *error) {
    SCOPED_ARENA(arena);
    const EvalSet *set = bench->set;
    uint32_t queries = 0;
    for (uint32_t m = 0; m < set->member_count; m++)
        queries += is_query(bench, m);
    if (!queries)
        return FAIL(error, ERROR_TOO_FEW_SHAPES, "no class has two meshes, so there is nothing to find");
    ClassTrial trial = {bench, method, NEW(&arena, RetrievalScores, set->member_count)};
    if (!bench_each(bench, arena_printf(&arena, "Searching by %s", method), set->member_count, rank_member,
                    &trial, error))
        return false;

    RetrievalScores overall = {0}, *of_class = NEW(&arena, RetrievalScores, set->class_count);
    for (uint32_t m = 0; m < set->member_count; m++) {
        uint32_t class = set->members[m].class;
        if (is_query(bench, m)) {
            retrieval_add(&overall, &trial.of_member[m], 1.0 / queries);
            retrieval_add(&of_class[class], &trial.of_member[m], 1.0 / set->classes[class].size);
        }
    }
    json_t *row = row_of("method", method, queries, &overall), *classes = json_array();
    for (uint32_t c = 0; c < set->class_count; c++)
        if (set->classes[c].size > 1)
            json_array_append_new(classes,
                                  row_of("class", set->classes[c].name, set->classes[c].size, &of_class[c]));
    json_object_set_new(row, "classes", classes);
    json_array_append_new(results, row);
    return true;
}

typedef struct {
    const Bench *bench;
    const char *method;
    uint32_t depth;
    double *curves; /* query after query */
    bool *source_first;
} QueryTrial;

static bool rank_query(void *context, uint32_t index, Arena *arena, Error *error) {
    const QueryTrial *trial = context;
    const EvalSet *set = trial->bench->set;
    const Query *query = &set->queries[index];
    Ranking ranking;
    if (!bench_rank_file(trial->bench, query->path, trial->method, trial->depth, arena, &ranking, error))
        return false;
    bool *is_relevant = NEW(arena, bool, set->class_count), *hits = NEW(arena, bool, ranking.count);
    uint32_t relevant = 0;
    for (const uint32_t *source = query->sources; source < query->sources + query->source_count; source++) {
        if (!trial->bench->stored[*source])
            return FAIL(error, ERROR_NOT_A_MESH, "%s, a source of %s, is not a mesh",
                        set->members[*source].path, query->path);
        uint32_t class = set->members[*source].class;
        relevant += is_relevant[class] ? 0 : set->classes[class].size;
        is_relevant[class] = true;
        trial->source_first[index] |= ranking.count && ranking.members[0] == *source;
    }
    for (uint32_t i = 0; i < ranking.count; i++)
        hits[i] = is_relevant[set->members[ranking.members[i]].class];
    retrieval_ndcg((Relevance){hits, ranking.count, relevant}, trial->depth,
                   trial->curves + (size_t)index * trial->depth);
    return true;
}

bool score_queries(const Bench *bench, const char *method, uint32_t depth, json_t *results, Error *error) {
    SCOPED_ARENA(arena);
    const EvalSet *set = bench->set;
    QueryTrial trial = {bench, method, depth, NEW(&arena, double, (size_t)depth * set->query_count),
                        NEW(&arena, bool, set->query_count)};
    if (!bench_each(bench, arena_printf(&arena, "Searching by %s", method), set->query_count, rank_query,
                    &trial, error))
        return false;
    for (uint32_t kind = 0; kind < set->kind_count; kind++) {
        double *curve = NEW(&arena, double, depth), source_first = 0, weight = 1.0 / set->kinds[kind].size;
        for (size_t q = 0; q < set->query_count; q++) {
            if (set->queries[q].kind != kind)
                continue;
            source_first += weight * trial.source_first[q];
            for (uint32_t i = 0; i < depth; i++)
                curve[i] += weight * trial.curves[q * depth + i];
        }
        json_array_append_new(results, json_pack("{ss ss si so so so}", "method", method, "kind",
                                                 set->kinds[kind].name, "queries", set->kinds[kind].size,
                                                 "NDCG", percent(curve[depth - 1]), "source_first",
                                                 percent(source_first), "curve", percents(curve, depth)));
    }
    return true;
}
