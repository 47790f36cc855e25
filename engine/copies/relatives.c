/* mode=copy. Candidates are verified in rounds, nearest first, for as long as rounds bring results: a few
 * rounds serve a shape without relatives, and a shape with hundreds of copies gets them all. */
#include "engine/copies/relatives.h"

#include <glib.h>
#include <stdlib.h>

#include "engine/search.h"

enum { FIRST_ROUND = 12, LARGEST_ROUND = 96, OF_SAME_SIZE = 4 };

/* Cosines of codes. Noise aside, no relative was seen under the first. */
static const float UNLIKE = 0.3f, MUCH_ALIKE = 0.7f;

typedef struct {
    const Call *call;
    const RelativesQuery *query;
    Selection *allowed;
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
        selection_drop(hunt->allowed, each->row);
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

Nearest take_nearest(Selection *selection, const Code *code, uint32_t count, Arena *arena) {
    Nearest nearest = selection_nearest(selection, code, count, arena);
    for (uint32_t i = 0; i < nearest.rows.count; i++)
        selection_drop(selection, nearest.rows.at[i]);
    return nearest;
}

static void add_candidate(Hunt *hunt, RowList *rows, int64_t row) {
    if (selection_has(hunt->allowed, row))
        *APPEND(hunt->call->arena, rows->at, rows->count) = row;
    selection_drop(hunt->allowed, row);
}

/* What the codes must not be trusted to find: the same file, and shapes of the same size. */
static bool add_obvious(Hunt *hunt, const Code *code, RowList *rows) {
    const Call *call = hunt->call;
    const Shape *shape = hunt->query->subject->shape;
    Db *db = store_read(call->engine->store);
    RowList same = shapes_with_hash(db, hunt->query->collection->id, shape->sha256, call->arena);
    for (uint32_t i = 0; i < same.count && rows->count < MAX(hunt->query->wanted, FIRST_ROUND); i++)
        add_candidate(hunt, rows, same.at[i]);
    Selection sized = selection_copy(hunt->allowed, call->arena);
    selection_size_within(&sized, shape->measures.extent, SAME_EXTENT);
    same = selection_nearest(&sized, code, OF_SAME_SIZE, call->arena).rows;
    for (uint32_t i = 0; i < same.count; i++)
        add_candidate(hunt, rows, same.at[i]);
    return store_done(db, call->error);
}

static int by_falling_score(const void *first, const void *second) {
    const Relative *a = first, *b = second;
    if (a->score != b->score)
        return a->score < b->score ? 1 : -1;
    if (a->similarity != b->similarity)
        return a->similarity < b->similarity ? 1 : -1;
    return (a->row > b->row) - (a->row < b->row);
}

bool relatives_find(const Call *call, const RelativesQuery *query, Selection *allowed, Relatives *out) {
    Hunt hunt = {call, query, allowed, {0}, 0};
    Code code = code_of(query->signatures);
    RowList rows = {0};
    if (!add_obvious(&hunt, &code, &rows))
        return false;
    for (uint32_t size = FIRST_ROUND;; size = MIN(2 * size, LARGEST_ROUND), rows = (RowList){0}) {
        Nearest nearest = selection_nearest(allowed, &code, size, call->arena);
        uint32_t taken = 0, before = hunt.found.count, copies_before = hunt.copies;
        float least = query->thrifty ? MUCH_ALIKE : before > 0 ? UNLIKE : -1;
        while (taken < nearest.rows.count && nearest.values[taken] >= least)
            add_candidate(&hunt, &rows, nearest.rows.at[taken++]);
        if (!verify(&hunt, rows))
            return false;
        /* A round is fruitful where its latter half brought a result. Once there are enough, only a copy
         * could still displace one. */
        bool fruitful = false;
        for (uint32_t i = taken / 2; i < taken && hunt.found.count > before; i++)
            fruitful |= nearest.rows.at[i] == hunt.found.at[hunt.found.count - 1].row;
        bool enough = hunt.copies >= query->wanted ||
                      (hunt.found.count >= query->wanted && hunt.copies == copies_before);
        if (taken < size || !fruitful || enough)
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
    const Geometry *geometry = search_geometry(search, false);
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
