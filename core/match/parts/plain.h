/* What is left of a piece of surface without the faces that all machine parts have. */
#pragma once

#include "core/match/parts/cloud.h"

/* How many places lie neither on six planes, which is as many as a box has, nor on one cylinder or cone. It
 * reorders them. */
uint32_t count_off_plain_faces(Oriented *places, uint32_t count, float tolerance);
