/* Text and JSON that others wrote: bodies, fields, flags, files and replies. `what` names the text in an
 * error, which has the `code` given. */
#pragma once

#include "core/base/json.h"

/* A copy without the byte order mark that Windows puts first. NULL where it holds a NUL, as UTF-16 does. */
char *input_text(Bytes given, const char *what, ErrorCode code, Arena *arena, Error *error);

/* NULL, with the place of the mistake, where it is no JSON or repeats a member. */
json_t *input_json(Bytes given, const char *what, ErrorCode code, Arena *arena, Error *error);

/* Takes the "error" of a reply, a task or a file's outcome, and says whether there is one. */
bool input_error(const json_t *holder, Error *out);
