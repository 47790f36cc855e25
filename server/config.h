/* The file given with --config: lines of NAME = VALUE, and comments that start with # or ;. */
#pragma once

#include "core/base/arena.h"

/* Takes one line's name, spelt as a flag is, and its value, which may be empty. False: there is no such name.
 */
typedef bool ConfigSetter(void *context, const char *name, const char *value);

bool config_read(const char *path, ConfigSetter *set, void *context, Error *error);
