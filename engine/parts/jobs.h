/* The three steps of a part search that helpers take. Results live in the call's arena. */
#pragma once

#include "core/match/parts/verify.h"
#include "engine/collection.h"

typedef struct {
    const Call *call;
    Codebook codebook;
    const Geometry *geometry;
    QueryKeys keys;
} PartQuery;

/* Fills in the keys. */
bool part_query_describe(PartQuery *query);

bool part_query_shortlist(const PartQuery *query, Candidates candidates, Leads *out);

/* One finding for each lead. */
bool part_query_verify(const PartQuery *query, Leads leads, Finding *out);
