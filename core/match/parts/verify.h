/* A lead, tried on the two surfaces: the query's and the stored model's. */
#pragma once

#include "core/match/match.h"
#include "core/match/parts/shortlist.h"
#include "core/match/specimen.h"

/* Plain data. */
typedef struct {
    Match match; /* RELATION_NONE where the lead fails */
    float score; /* from 0 to 1: whole copies, then parts by how closely they fit, then overlaps by their size
                  */
} Finding;

/* Of a match from verdict.h: whether so much of both shapes is covered that neither is a part of the other.
 */
bool is_whole(const Match *match);
float score_of_whole(const Match *match);

/* `query` has its surface. A rotation is preferred to a mirror image, and the same size to another. */
Finding verify_lead(const Specimen *query, Specimen result, const Lead *lead, Arena *arena);
