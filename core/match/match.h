/* The evidence that two shapes are related. */
#pragma once

#include <jansson.h>

#include "core/match/pose.h"
#include "core/mesh/mesh.h"

/* Read as "the query is … the result". The strongest claim comes first. */
typedef enum {
    RELATION_NONE,
    RELATION_IDENTICAL,
    RELATION_COPY,
    RELATION_VARIANT,
    RELATION_PART_OF,
    RELATION_CONTAINS,
    RELATION_OVERLAPS,
} Relation;

/* The share of each surface that lies within a tolerance of the other. */
typedef struct {
    float query, result;
} Coverage;

/* Plain data, so that it can be copied between processes. The zero value says "unrelated". */
typedef struct {
    Relation relation;
    bool mirrored;
    double transform[4][4]; /* from the coordinates of the query's file to those of the result's */
    double scale;           /* exactly 1 where the size is the same */
    double tolerance;       /* in the result's units */
    Coverage coverage;
} Match;

/* `pose` carries the query's mesh onto the result's. */
Match match_of(Relation relation, const Model *query, const Model *result, const Pose *pose, float tolerance,
               Coverage coverage);

/* Of two files with the same triangles. */
Match match_identical(double tolerance);

/* Whether the one can stand in for the other: a copy of the same size and hand. */
static inline bool match_keeps_form(const Match *match) {
    return (match->relation == RELATION_IDENTICAL || match->relation == RELATION_COPY) && match->scale == 1 &&
           !match->mirrored;
}

/* The evidence of `match` for another query, which `stand_in` carries onto its own. That must keep the form.
 */
Match match_through(const Match *stand_in, const Match *match);

/* The same evidence with query and result exchanged. */
Match match_reversed(const Match *match);

const char *relation_name(Relation relation); /* NULL for RELATION_NONE */

/* A new {"relation", "transform", "scale", "mirrored", "tolerance", "coverage"}. */
json_t *match_show(const Match *match);
