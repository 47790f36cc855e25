/* A progress bar on standard error, with a rate and the time left. It shows only on a terminal, and only once
 * the work has taken long enough to be waited for. Safe from any thread. */
#pragma once

#include "core/base/arena.h"

typedef struct Progress Progress;

/* `unit` is a plural, such as "files"; with NULL only the share that is done is shown. The bar goes with
 * `progress_end`, or else with the arena. */
Progress *progress_new(const char *label, double total, const char *unit, Arena *arena);

void progress_add(Progress *progress, double done);
void progress_set(Progress *progress, double done);

/* Takes the bar off the screen for good. */
void progress_end(Progress *progress);
