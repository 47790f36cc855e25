/* STEP and IGES, meshed by Open CASCADE's `occt-draw`.
 *
 * Each conversion is a process of its own, in an empty folder. It starts as `shapeseek cad-helper` with the
 * upload for its standard input, confines itself, checks the file, and then becomes occt-draw, running
 * convert.tcl. It leaves either CAD_OUTPUT or CAD_FAILURE, which holds an error's code, a space and its
 * message. */
#pragma once

#include "engine/pool/pool.h"

#define CAD_HELPER_COMMAND "cad-helper"
#define CAD_OUTPUT "output"
#define CAD_FAILURE "failure"

/* Takes a file for which `is_cad` holds. Gives one that `read_model` reads, closed with the arena; -1 on
 * failure. */
int cad_convert(Ticket ticket, int fd, Arena *arena, Error *error);

_Noreturn void cad_helper_main(void);
