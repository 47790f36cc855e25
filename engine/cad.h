/* STEP and IGES, meshed by Open CASCADE's `occt-draw` in a confined process of its own. */
#pragma once

#include <stdatomic.h>
#include <stddef.h>

#include "core/base/error.h"

typedef struct {
    const char *scratch;       /* a folder in which each conversion makes one of its own, and removes it */
    size_t memory;             /* in bytes; 0: no limit */
    unsigned seconds;          /* 0: no limit */
    const atomic_bool *cancel; /* or NULL */
} CadOptions;

/* For a file for which `is_cad` holds; its offset is left alone. The output has no name, and is the caller's
 * to close. `read_model` reads it, in millimetres and with its parts. Any number of threads may call this at
 * once. */
bool cad_convert(int input_fd, const CadOptions *options, int *output_fd, Error *error);
