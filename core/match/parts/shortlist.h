/* From candidates to the few shapes whose meshes are worth reading, with their poses. */
#pragma once

#include "core/match/parts/vote.h"
#include "core/match/pose.h"

enum { LEAD_POSES = 4, LEADS_A_ROUND = 10, MOST_LEADS = LEADS_A_ROUND + MOST_PIECES };

typedef struct {
    Pose pose; /* from the shape's mesh to the query's */
    bool free_scale;
    float fit; /* as in target.h */
} Placing;

/* Plain data. */
typedef struct {
    int64_t row;
    uint32_t count;
    Placing placings[LEAD_POSES]; /* best first */
} Lead;

typedef struct {
    Lead *at;
    uint32_t count;
} Leads;

/* Up to LEADS_A_ROUND leads, and one more for each component among the pieces; best first. `signatures` has
 * one for each candidate, which is empty where the shape has gone. */
Leads shortlist(Pieces pieces, QueryKeys keys, Candidates candidates, const Bytes *signatures,
                const Lexicon *lexicon, Arena *arena);
