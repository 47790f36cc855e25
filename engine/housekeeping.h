/* A thread that gives back space: deleted collections and generations, unused files, old tasks, free pages.
 */
#pragma once

#include "engine/engine.h"

typedef struct Housekeeper Housekeeper;

Housekeeper *housekeeper_start(Engine *engine);

/* Says that there may be work. It is done within a second or so. */
void housekeeper_nudge(Housekeeper *housekeeper);

/* Removes the files that are no longer used, and leaves the rest for the next start. */
void housekeeper_stop(Housekeeper *housekeeper);
