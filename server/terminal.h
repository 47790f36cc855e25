/* Writing to a terminal. */
#pragma once

#include "core/base/arena.h"

/* Any bytes as text that a terminal only shows: what is a control code, or not UTF-8, is written as an
 * escape. */
const char *printable(const char *text, Arena *arena);

/* "shapeseek: SUBJECT: MESSAGE" on standard error. The subject may be NULL. */
void complain(const char *subject, const char *message);
