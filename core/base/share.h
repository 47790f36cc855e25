/* Work that several threads may share. core/ starts none: whoever runs a job may lend it a crew, through its
 * arena. Chores write only what is their own, so no result depends on who did which, or on there being a
 * crew. */
#pragma once

#include "core/base/arena.h"

/* A chore has an arena to itself, and leaves the arrays of any other where they are. What it has not released
 * passes to the arena of `share_out`. */
typedef void Chore(void *context, uint32_t index, Arena *arena);

/* Does the chores 0 … count − 1, and begins them in that order, so the longest should come first. A chore may
 * share out its own work. */
void share_out(uint32_t count, Chore *chore, void *context, Arena *arena);

/* How many chores can run at once. */
uint32_t share_hands(const Arena *arena);

typedef void CrewStep(void *context, uint32_t index);

struct Crew {
    uint32_t hands; /* the caller's included */
    void (*run)(Crew *crew, uint32_t count, CrewStep *step, void *context);
};
