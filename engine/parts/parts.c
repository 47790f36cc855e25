/* mode=part
 *
 * Whole copies come first. Then a round votes, shortlists and verifies about ten shapes. While most of them
 * prove right, another round follows among the shapes that are left. So the first results do not depend on
 * the limit. */
#include <glib.h>

#include "engine/parts/copies.h"
#include "engine/parts/inverted.h"
#include "engine/parts/jobs.h"
#include "engine/pool/crew.h"
#include "engine/search/search.h"

enum { MOST_ROUNDS = LARGEST_LIMIT / LEADS_A_ROUND, FRUITFUL = LEADS_A_ROUND * 2 / 3 };

typedef struct {
    Search *search;
    PartQuery query;
    Segments segments;
    float ceiling; /* the lowest score so far */
    bool more;
} Rounds;

/* The best finding that is left, or NULL. */
static Finding *best_of(Finding *findings, uint32_t count) {
    Finding *best = NULL;
    for (Finding *each = findings; each < findings + count; each++)
        if (each->match.relation && each->match.relation <= RELATION_OVERLAPS &&
            (!best || each->score > best->score))
            best = each;
    return best;
}

static bool offer(Rounds *rounds, Leads leads, Finding *findings) {
    Search *search = rounds->search;
    uint32_t found = 0;
    Db *db = store_read(search->call->engine->store);
    for (Finding *best; rounds->more && (best = best_of(findings, leads.count)); found++) {
        int64_t row = leads.at[best - findings].row;
        rounds->ceiling = fminf(rounds->ceiling, best->score);
        if (selection_has(&search->allowed, row))
            rounds->more =
                search_offer(search, db, row, rounds->ceiling, best->score, match_show(&best->match));
        best->match.relation = RELATION_NONE;
    }
    for (uint32_t i = 0; i < leads.count; i++)
        selection_drop(&search->allowed, leads.at[i].row);
    rounds->more &= found >= FRUITFUL;
    return store_done(db, search->call->error);
}

typedef struct {
    const Rounds *rounds;
    Arena *arena;
    Candidates candidates;
} Election;

/* The postings are mapped here, and not in the helpers. */
static bool hold_vote(void *context, Allowance allowance, G_GNUC_UNUSED Error *error) {
    Election *election = context;
    const Rounds *rounds = election->rounds;
    SCOPED_ARENA(arena);
    crew_hire(&arena, allowance.hands);
    segments_want(rounds->segments, &rounds->search->allowed, &arena);
    Candidates found = vote(rounds->query.keys, rounds->segments, &arena);
    election->candidates =
        (Candidates){NEW_COPY(election->arena, Candidate, found.count, found.at), found.count};
    return true;
}

static bool run_round(Rounds *rounds) {
    SCOPED_ARENA(arena);
    const Call *call = rounds->search->call;
    Election election = {rounds, &arena, {0}};
    if (!pool_run_outside(call->ticket, 0, hold_vote, &election, call->error))
        return false;
    Candidates candidates = election.candidates;
    Leads leads = {0};
    Finding findings[MOST_LEADS];
    return (!candidates.count || part_query_shortlist(&rounds->query, candidates, &leads)) &&
           part_query_verify(&rounds->query, leads, findings) && offer(rounds, leads, findings);
}

bool find_parts(Search *search) {
    const Call *call = search->call;
    Codebook codebook = search->collection.current[METHOD_KEYPOINTS];
    if (!codebook.id)
        return FAIL(call->error, ERROR_OVERLOADED,
                    "the keypoints of the collection %s are being rebuilt after an upgrade: see /v1/tasks",
                    search->collection.name);
    Rounds rounds = {search, {call, codebook, search_geometry(search), {0}}, .ceiling = 1};
    if (!rounds.query.geometry ||
        !offer_whole_copies(search, rounds.query.geometry, &rounds.ceiling, &rounds.more))
        return false;
    if (!rounds.more)
        return true;
    bool fine =
        part_query_describe(&rounds.query) &&
        inverted_segments(call->engine->inverted, codebook.id, call->arena, &rounds.segments, call->error);
    for (int round = 0; fine && rounds.more && round < MOST_ROUNDS; round++)
        fine = run_round(&rounds);
    return fine;
}
