/* Verdicts on stored shapes, from the helpers. */
#pragma once

#include "core/match/verdict.h"
#include "engine/digest.h"
#include "engine/engine.h"

/* The shape that others are judged against. Of a file, `shape` needs only its hash and measures. */
typedef struct {
    const Shape *shape;
    Geometry geometry; /* a stored shape's original is fetched when it is needed */
} Subject;

bool subject_load(const Call *call, const Shape *shape, Subject *out);

/* Two shapes of the same content hold the same triangles, as their records alone show. */
const char *content_of(const Shape *shape, Arena *arena);

typedef struct {
    int64_t row;
    Verdict verdict; /* carries the subject onto this shape; "unrelated" where the shape has gone */
} Judged;

/* One for each row. Working meshes decide, and originals where those were simplified and leave a doubt. */
Judged *judge_rows(const Call *call, const Subject *subject, RowList rows, Seeking seeking);
