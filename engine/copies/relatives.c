/* mode=copy. Candidates are verified in rounds, nearest first, for as long as rounds bring results: a few
 * rounds serve a shape without relatives, and a shape with hundreds of copies gets them all. */
#include "engine/copies/relatives.h"

#include <glib.h>
#include <stdlib.h>

#include "engine/search/search.h"

enum { FIRST_ROUND = 12, LARGEST_ROUND = 96, OF_SAME_SIZE = 4, OF_SAME_PROPORTIONS = 6 };
static const double NOISY_EXTENT = 0.04; /* of the longest side */

/* Of the codes' cosines. Revisions reach the first. Noise lowers all of them alike, so the second is a share
 * of the best. */
static const float ALIKE = 0.5f, FAR_BEHIND = 0.4f;

typedef struct {
    const Call *call;
    const RelativesQuery *query;
    Selection *allowed;
    Code code;
    Relatives found;
    uint32_t copies; /* among them */
} Hunt;

/* Copies that can stand in for the query come first, and variants follow by how little they differ. */
static float score_of(const Verdict *verdict) {
    const Match *match = &verdict->match;
    if (match->relation == RELATION_VARIANT)
        return 0.9f - 100 * verdict->gap;
    return match->relation == RELATION_IDENTICAL ? 1 : match_keeps_form(match) ? 0.98f : 0.95f;
}

static bool verify(Hunt *hunt, RowList rows) {
    const Call *call = hunt->call;
    const Judged *judged = judge_rows(call, hunt->query->subject, rows, SEEK_VARIANTS);
    if (!judged)
        return false;
    Db *db = store_read(call->engine->store);
    for (const Judged *each = judged; each < judged + rows.count; each++) {
        if (each->verdict.match.relation == RELATION_NONE)
            continue;
        SCOPED_ARENA(arena);
        Signatures theirs =
            signatures_load(db, hunt->query->collection->current, AUTO_METHODS, each->row, &arena);
        *APPEND(call->arena, hunt->found.at, hunt->found.count) =
            (Relative){each->row, score_of(&each->verdict), auto_similarity(hunt->query->signatures, &theirs),
                       each->verdict.match};
        hunt->copies += each->verdict.match.relation != RELATION_VARIANT;
    }
    return store_done(db, call->error);
}

static void add_candidate(Hunt *hunt, RowList *rows, int64_t row) {
    if (selection_has(hunt->allowed, row))
        *APPEND(hunt->call->arena, rows->at, rows->count) = row;
    selection_drop(hunt->allowed, row);
}

static void add_nearest(Hunt *hunt, const Selection *selection, uint32_t count, float least, RowList *rows) {
    Nearest nearest = selection_nearest(selection, &hunt->code, count, hunt->call->arena);
    for (uint32_t i = 0; i < nearest.rows.count && nearest.values[i] >= least; i++)
        add_candidate(hunt, rows, nearest.rows.at[i]);
}

/* What the codes alone must not be trusted to find: the same file, and shapes of the same size or
 * proportions. */
static bool add_likely(Hunt *hunt, float least, RowList *rows) {
    const Call *call = hunt->call;
    const Shape *shape = hunt->query->subject->shape;
    Db *db = store_read(call->engine->store);
    RowList same = shapes_with_hash(db, hunt->query->collection->id, shape->sha256, call->arena);
    if (!store_done(db, call->error))
        return false;
    for (uint32_t i = 0; i < same.count && rows->count < MAX(hunt->query->wanted, FIRST_ROUND); i++)
        add_candidate(hunt, rows, same.at[i]);
    Selection narrow = selection_copy(hunt->allowed, call->arena);
    selection_size_within(&narrow, shape->measures.extent, SAME_EXTENT);
    add_nearest(hunt, &narrow, OF_SAME_SIZE, hunt->query->thrifty ? least : -1, rows);
    narrow = selection_copy(hunt->allowed, call->arena);
    selection_proportions_within(&narrow, shape->measures.extent, NOISY_EXTENT);
    add_nearest(hunt, &narrow, OF_SAME_PROPORTIONS, least, rows);
    return true;
}

static int by_falling_score(const void *first, const void *second) {
    const Relative *a = first, *b = second;
    if (a->score != b->score)
        return a->score < b->score ? 1 : -1;
    if (a->similarity != b->similarity)
        return a->similarity < b->similarity ? 1 : -1;
    return (a->row > b->row) - (a->row < b->row);
}

/* Whether a result lies in the latter half of a round, so that more may follow. */
static bool is_fruitful(const Hunt *hunt, RowList round) {
    for (uint32_t i = round.count / 2; i < round.count; i++)
        for (uint32_t k = 0; k < hunt->found.count; k++)
            if (hunt->found.at[k].row == round.at[i])
                return true;
    return false;
}

bool relatives_find(const Call *call, const RelativesQuery *query, Selection *allowed, Relatives *out) {
    Hunt hunt = {call, query, allowed, code_of(query->signatures), {0}, 0};
    float least = ALIKE;
    for (uint32_t size = FIRST_ROUND;; size = MIN(2 * size, LARGEST_ROUND)) {
        Nearest round = selection_nearest(allowed, &hunt.code, size, call->arena);
        if (size == FIRST_ROUND && round.rows.count > 0 && !query->thrifty)
            least = fminf(round.values[0], FAR_BEHIND * round.values[0]);
        RowList rows = {0};
        for (uint32_t i = 0; i < round.rows.count && round.values[i] >= least; i++)
            add_candidate(&hunt, &rows, round.rows.at[i]);
        bool full = rows.count == size;
        uint32_t copies_before = hunt.copies;
        if ((size == FIRST_ROUND && !add_likely(&hunt, least, &rows)) || !verify(&hunt, rows))
            return false;
        /* Once there are enough results, only a copy could still displace one. */
        bool enough = hunt.copies >= query->wanted ||
                      (hunt.found.count >= query->wanted && hunt.copies == copies_before);
        if (!full || enough || !is_fruitful(&hunt, round.rows))
            break;
    }
    if (hunt.found.count > 0)
        qsort(hunt.found.at, hunt.found.count, sizeof(Relative), by_falling_score);
    *out = hunt.found;
    return true;
}

bool find_copies(Search *search) {
    const Call *call = search->call;
    const SearchOptions *options = search->options;
    const Geometry *geometry = search_geometry(search);
    if (!geometry)
        return false;
    Subject subject = {&search->shape, *geometry};
    RelativesQuery query = {&search->collection, &subject, &search->signatures,
                            options->distinct ? LARGEST_LIMIT : options->limit, false};
    Relatives found;
    if (!relatives_find(call, &query, &search->allowed, &found))
        return false;
    Db *db = store_read(call->engine->store);
    for (const Relative *each = found.at; each && each < found.at + found.count; each++)
        if (!search_offer(search, db, each->row, each->score, each->similarity, match_show(&each->match)))
            break;
    return store_done(db, call->error);
}
