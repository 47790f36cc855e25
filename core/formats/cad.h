/* STEP and IGES. `read_model` cannot read these themselves: it reads what engine/cad/ has made of them. */
#pragma once

#include "core/base/arena.h"

/* Also where it is compressed. The first MODEL_HEAD_SIZE bytes will do, but for bzip2. */
bool is_cad(Bytes file);

/* "step", "iges" or NULL, for a file that is not compressed. */
const char *cad_format(Bytes file);

/* A STEP file as Open CASCADE wants it: without a byte-order mark, and in capitals outside its strings. */
Bytes step_normalised(Bytes file, Arena *arena);

/* What is checked of such a file before Open CASCADE gets it: that it is whole, and that its assemblies
 * neither contain themselves nor place more copies than the limit. */
bool step_check(Bytes file, Arena *arena, Error *error);
