/* mode=similar */
#include <float.h>
#include <glib.h>
#include <stdlib.h>

#include "engine/search/search.h"
#include "storage/signatures.h"

enum { MOST_TWINS = 32 }; /* the most similar candidates, whose measures are looked at */
enum { MOST_TAILS = 20 }; /* of LARGEST_LIMIT shapes each, where `distinct` passes over many */

typedef struct {
    int64_t row;
    float score, similarity;
    bool same_file; /* as the query */
} Scored;

static int by_falling_similarity(const void *first, const void *second) {
    const Scored *a = first, *b = second;
    if (a->similarity != b->similarity)
        return a->similarity < b->similarity ? 1 : -1;
    return (a->row > b->row) - (a->row < b->row);
}

static int by_falling_score(const void *first, const void *second) {
    const Scored *a = first, *b = second;
    if (a->score != b->score)
        return a->score < b->score ? 1 : -1;
    return a->same_file != b->same_file ? b->same_file - a->same_file : by_falling_similarity(a, b);
}

/* Sorts them, and says whether more are wanted. */
static bool offer_all(Search *search, Db *db, Scored *scored, uint32_t count) {
    qsort(scored, count, sizeof *scored, by_falling_score);
    for (uint32_t i = 0; i < count; i++)
        if (!search_offer(search, db, scored[i].row, scored[i].score, scored[i].similarity, NULL))
            return false;
    return true;
}

static void rank_by_measure(Search *search, Db *db, Arena *arena) {
    const Codebook *codebook = &search->collection.current[search->method];
    Code code = code_of(&search->signatures);
    bool narrowed =
        search->signatures.of[METHOD_VIEWS].size && selection_count(&search->allowed) > MOST_SCANNED;
    RowList rows = narrowed ? selection_nearest(&search->allowed, &code, MOST_SCANNED, arena).rows
                            : selection_rows(&search->allowed, 0, UINT32_MAX, arena);
    Bytes query = search->signatures.of[search->method];
    Scored *scored = NEW(arena, Scored, rows.count);
    for (uint32_t i = 0; i < rows.count; i++) {
        SCOPED_ARENA(scratch);
        Bytes other = query.size ? signatures_get(db, codebook->id, rows.at[i], &scratch) : (Bytes){0};
        float similarity = other.size ? search->measure->compare(query, other, &codebook->settings) : 0;
        scored[i] = (Scored){rows.at[i], similarity, similarity, false};
    }
    offer_all(search, db, scored, rows.count);
}

/* Loads the signatures of `rows` and measures their similarity. They leave the selection. */
static Scored *take(Search *search, Db *db, RowList rows, Signatures **signatures, Arena *arena) {
    Scored *scored = NEW(arena, Scored, rows.count);
    *signatures = NEW(arena, Signatures, rows.count);
    for (uint32_t i = 0; i < rows.count; i++) {
        (*signatures)[i] = signatures_load(db, search->collection.current, AUTO_METHODS, rows.at[i], arena);
        scored[i] = (Scored){rows.at[i], 0, auto_similarity(&search->signatures, &(*signatures)[i]), false};
        selection_drop(&search->allowed, rows.at[i]);
    }
    return scored;
}

/* The shapes past the re-ranked ones follow by similarity, with scores under `ceiling`. They come in batches
 * of one size, so that their order does not depend on the limit. */
static void rank_tail(Search *search, Db *db, const Code *code, float ceiling) {
    for (int tail = 0; tail < MOST_TAILS; tail++) {
        SCOPED_ARENA(arena);
        RowList rows = selection_nearest(&search->allowed, code, LARGEST_LIMIT, &arena).rows;
        Signatures *signatures;
        Scored *scored = take(search, db, rows, &signatures, &arena);
        for (uint32_t i = 0; i < rows.count; i++)
            scored[i].score = fmaxf(ceiling, FLT_EPSILON) * scored[i].similarity;
        if (!offer_all(search, db, scored, rows.count) || rows.count < LARGEST_LIMIT ||
            scored[0].similarity < search->options->min_similarity)
            return;
        ceiling = scored[rows.count - 1].score;
    }
}

/* Nothing tells `views` how to turn a gear of 37 teeth or a coarse sphere, so a turned copy may look less
 * like the query than a sibling does. Its measures give it away. */
static void put_twins_first(const Search *search, Db *db, Scored *scored, uint32_t count) {
    SCOPED_ARENA(arena);
    float top = 0;
    for (uint32_t i = 0; i < count; i++)
        top = fmaxf(top, scored[i].score);
    qsort(scored, count, sizeof *scored, by_falling_similarity);
    Shape shape;
    for (uint32_t i = 0; i < count && i < MOST_TWINS; i++)
        if (shapes_at(db, scored[i].row, &arena, &shape) &&
            measures_agree(&search->shape.measures, &shape.measures)) {
            scored[i].score = top + (1 - top) * scored[i].similarity;
            scored[i].same_file = g_str_equal(shape.sha256, search->shape.sha256);
        }
}

static void rank_by_auto(Search *search, Db *db, Arena *arena) {
    Code code = code_of(&search->signatures);
    RowList rows = selection_candidates(&search->allowed, &code, arena).rows;
    if (!rows.count)
        return;
    Signatures *signatures;
    Scored *scored = take(search, db, rows, &signatures, arena);
    float *scores = NEW(arena, float, rows.count);
    auto_rerank(&search->signatures, signatures, rows.count, scores, arena);
    for (uint32_t i = 0; i < rows.count; i++)
        scored[i].score = scores[i];
    put_twins_first(search, db, scored, rows.count);
    if (offer_all(search, db, scored, rows.count))
        rank_tail(search, db, &code, scored[rows.count - 1].score);
}

bool find_similar(Search *search) {
    SCOPED_ARENA(arena);
    Db *db = store_read(search->call->engine->store);
    (search->measure ? rank_by_measure : rank_by_auto)(search, db, &arena);
    return store_done(db, search->call->error);
}
