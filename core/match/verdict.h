/* Whether two whole shapes are identical, copies or variants of each other. */
#pragma once

#include "core/match/match.h"
#include "core/match/specimen.h"

#define VARIANT_COVERAGE 0.7f /* the least, of both surfaces */

typedef enum {
    ALIGN_SCALED, /* turned, moved, mirrored and resized */
    ALIGN_RIGID,  /* turned, moved and mirrored */
    ALIGN_NONE,   /* as the files have them */
} Alignment;

typedef enum {
    SEEK_VARIANTS, /* and copies */
    SEEK_COPIES,   /* alone, which is quicker */
    SEEK_POSE,     /* the best one, even for unrelated shapes, and with more care */
} Seeking;

typedef struct {
    Alignment alignment;
    Seeking seeking;
} VerdictOptions;

typedef struct {
    Match match;   /* its relation is RELATION_NONE where they are unrelated */
    Pose pose;     /* carries the query's mesh onto the result's; set for a relation, and by SEEK_POSE */
    float gap;     /* the mean distance between the surfaces, over the diagonal: it orders variants */
    bool coincide; /* any two shapes that coincide with a third are copies of each other */
    bool doubtful; /* a model is simplified, and its original may deserve a stronger verdict */
} Verdict;

/* For two files that are known to hold the same triangles, and have this diagonal. */
Verdict verdict_identical(double diagonal);

/* `query` has its surface; `result` gets its own, in `arena`, if the verdict needs it. A rotation is
 * preferred to a mirror image, and the same size to another. A simplified model is `identical` only by its
 * fingerprint, and a `copy` only where its error leaves no doubt. */
Verdict verdict_on(const Specimen *query, Specimen *result, VerdictOptions options, Arena *arena);
