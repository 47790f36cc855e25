/* A helper: this same program, started as `shapeseek helper` with a socket for its standard input. It does
 * one job after another, and can reach nothing but what it is handed. */
#pragma once

#define HELPER_COMMAND "helper"

_Noreturn void helper_main(void);

/* Lets the server go first, for the processor and for memory. */
void helper_step_back(void);
