/* What changed from one shape to another. */
#pragma once

#include "core/match/regions.h"
#include "core/match/verdict.h"

typedef struct {
    Alignment alignment;
    double tolerance; /* in the second shape's units; 0: 0.1% of its diagonal */
} CompareOptions;

typedef struct {
    Match match;     /* the alignment, with the coverage at the tolerance that was used */
    Regions regions; /* in the coordinates of the second mesh */
    double origin[3];
    double diagonal; /* of the second shape */
    double detail;   /* 1 for related shapes; down to a fifteenth where they share next to nothing */
} Comparison;

/* A tolerance is raised to what single precision, and the error of a simplified model, can support. */
Comparison compare_models(const Model *before, const Model *after, CompareOptions options, Arena *arena);

/* A new object, of bounded size: docs/copies.md describes it. */
json_t *comparison_show(const Comparison *comparison);
