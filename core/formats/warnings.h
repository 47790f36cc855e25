/* Telling what a file holds and its model lacks. */
#pragma once

#include "core/formats/formats.h"

/* Adds a sentence to the reading's warning. */
void reading_warn(Reading *reading, const char *warning, Arena *arena);

/* Notes a part that lives in another file. `reading_warn_of_missing` then adds one warning for all. */
void reading_add_missing(Reading *reading, const char *name, Arena *arena);
void reading_warn_of_missing(Reading *reading, Arena *arena);
