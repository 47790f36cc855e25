/* Learning a vocabulary, in helpers. */
#pragma once

#include "engine/collection.h"
#include "engine/queue.h"

/* Fills in the words of each signing, by its codebook's origin: from an even sample of `shapes`, or from
 * procedural shapes. The run's progress rises from 0 to `share`. */
bool learn(Run *run, RowList shapes, Signing *signings, uint32_t count, float share);
