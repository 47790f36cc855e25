/* What --help prints. */
#pragma once

#include <stdio.h>

#include "server/command.h"

void help_overview(FILE *out);
void help_command(const Command *command, FILE *out);
