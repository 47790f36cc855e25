/* From first guesses to poses that fit. Each stage costs more than the one before, and sees fewer poses. */
#pragma once

#include "core/match/specimen.h"

typedef struct {
    const Specimen *moving;
    const Specimen *fixed; /* with its surface */
    bool scaled;           /* the size may differ */
} Pair;

typedef struct {
    Pose pose;
    float gap;     /* the mean distance of the probes, each clipped, over the fixed shape's diagonal */
    uint32_t rank; /* among the guesses: it decides between fits that are equally good */
} Fit;

typedef struct {
    Fit *fits;
    uint32_t count;
    bool hopeless; /* they were kept only because `any` was asked for */
} Fits;

/* The guesses that are worth a closer look, roughly aligned, best first. There are many where the shape is
 * symmetric. With `any` there is at least one, and otherwise none where the shapes are plainly unrelated. */
Fits align_roughly(const Pair *pair, bool any, Arena *arena);

/* The best pose near `pose`, with a scale of 1 if `rigid`. */
Fit align_finely(const Pair *pair, Pose pose, bool rigid);
