/* Keypoints cannot place a shape that is scattered in small pieces, and leads are verified on working meshes,
 * which cannot show two large files to be copies. So shapes with the query's hash or measures are first
 * judged as the copy search judges. Its own candidates would need the query's code, which costs nearly an
 * upload. */
#include "engine/parts/copies.h"

#include "core/match/parts/verify.h"
#include "engine/copies/judging.h"

enum { MOST_BY_MEASURES = 12, MOST_RECORDS_READ = 2000 };
static const double SAME_MEASURE = 0.005; /* a share of the longest side */

/* A measure that no change of size alters. */
static double fullness_of(const Measures *measures) {
    return sqrt(measures->area) / measures->extent[0];
}

static void add_by_measures(const Search *search, Db *db, const Selection *alike, Selection *left,
                            RowList *rows) {
    SCOPED_ARENA(arena);
    double fullness = fullness_of(&search->shape.measures);
    RowList listed = selection_rows(alike, 0, MOST_RECORDS_READ, &arena);
    for (uint32_t i = 0; i < listed.count && rows->count < MOST_BY_MEASURES; i++) {
        Shape shape;
        if (selection_has(left, listed.at[i]) && shapes_at(db, listed.at[i], &arena, &shape) &&
            fabs(fullness_of(&shape.measures) / fullness - 1) < SAME_MEASURE) {
            *APPEND(search->call->arena, rows->at, rows->count) = listed.at[i];
            selection_drop(left, listed.at[i]);
        }
    }
}

/* The same file, then shapes of the same size, then of the same proportions. */
static bool list_suspects(const Search *search, RowList *rows) {
    const Call *call = search->call;
    const double *extent = search->shape.measures.extent;
    Selection left = selection_copy(&search->allowed, call->arena);
    selection_proportions_within(&left, extent, SAME_MEASURE);
    Db *db = store_read(call->engine->store);
    RowList same = shapes_with_hash(db, search->collection.id, search->shape.sha256, call->arena);
    for (uint32_t i = 0; i < same.count && rows->count < LARGEST_LIMIT; i++) {
        if (selection_has(&search->allowed, same.at[i]))
            *APPEND(call->arena, rows->at, rows->count) = same.at[i];
        selection_drop(&left, same.at[i]);
    }
    Selection sized = selection_copy(&left, call->arena);
    selection_size_within(&sized, extent, SAME_MEASURE);
    add_by_measures(search, db, &sized, &left, rows);
    add_by_measures(search, db, &left, &left, rows);
    return store_done(db, call->error);
}

bool offer_whole_copies(Search *search, const Geometry *geometry, float *ceiling, bool *more) {
    const Call *call = search->call;
    RowList rows = {0};
    *more = true;
    if (!list_suspects(search, &rows))
        return false;
    if (rows.count == 0)
        return true;
    const Judged *judged = judge_rows(call, &(Subject){&search->shape, *geometry}, rows, SEEK_VARIANTS);
    if (!judged)
        return false;
    Db *db = store_read(call->engine->store);
    for (Relation relation = RELATION_IDENTICAL; relation <= RELATION_VARIANT; relation++)
        for (const Judged *each = judged; *more && each < judged + rows.count; each++)
            if (each->verdict.match.relation == relation && is_whole(&each->verdict.match)) {
                *ceiling = score_of_whole(&each->verdict.match);
                *more =
                    search_offer(search, db, each->row, *ceiling, *ceiling, match_show(&each->verdict.match));
                selection_drop(&search->allowed, each->row);
            }
    return store_done(db, call->error);
}
