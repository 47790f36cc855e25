/* The things that people upload in place of a model, and what to tell them. */
#pragma once

#include "core/base/bytes.h"
#include "core/base/error.h"

/* Whether the file is a known kind of something else. If so, the error names it. */
bool is_mistake(Bytes file, Error *error);

/* The twin that macOS leaves beside each file in a zip, under the same extension. */
bool is_apple_double(Bytes file);
