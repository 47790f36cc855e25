/* Each family draws one of its members on an empty sketch. Their numbers are proportions, chosen by eye. */
#pragma once

#include "core/procedural/sketch.h"

typedef void Family(Sketch *sketch);

/* grown.c */
Family draw_creature, draw_solid, draw_plant, draw_lump;

/* built.c */
Family draw_furniture, draw_winged, draw_block, draw_assembly, draw_vessel, draw_tool, draw_plate, draw_wheel;
