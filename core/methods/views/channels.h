/* The features of `views`: windows in pictures of a shape, in channels that each see it another way. */
#pragma once

#include "core/mesh/mesh.h"
#include "core/methods/views/windows.h"
#include "core/words/matrix.h"

enum { CHANNEL_COUNT = 5 };

/* Rows of WINDOW_VALUES, as many for every mesh. */
Matrix channels_describe(const Mesh *mesh, Arena *arena);

/* One channel's rows among them. */
Matrix channel_rows(Matrix features, int channel);

/* How much of the cosine of two shapes the channel decides. The shares add up to 1. */
float channel_share(int channel);
