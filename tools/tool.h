/* What the small programs of this folder share. Each of these ends the program where it fails. */
#pragma once

#include <stdint.h>

#include "core/base/bytes.h"

/* Creates the folders above the file too. */
void tool_write(const char *path, Bytes content);

uint32_t tool_number(const char *text);
