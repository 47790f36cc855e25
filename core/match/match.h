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

/* The same evidence with query and result exchanged. */
Match match_reversed(const Match *match);

const char *relation_name(Relation relation); /* NULL for RELATION_NONE */

/* A new {"relation", "transform", "scale", "mirrored", "tolerance", "coverage"}. */
json_t *match_show(const Match *match);
