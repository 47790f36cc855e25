/* Help and the man page, both made from the commands' own tables. */
#pragma once

#include <stdio.h>

#include "server/command.h"

void help_overview(FILE *out);
void help_command(const Command *command, FILE *out);

/* shapeseek(1), in roff. */
void help_manual(FILE *out);
