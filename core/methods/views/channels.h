/* The features of `views`: windows in pictures of a shape, in channels that each see it another way. */
#pragma once

#include "core/mesh/mesh.h"
#include "core/methods/views/windows.h"
#include "core/words/matrix.h"

enum {
    CHANNEL_COUNT = 5,
    SHOT_COUNT = 35,
    MOST_CHANNEL_ROWS = 4096, /* from all shots together */
};

/* Rows of WINDOW_VALUES, as many for every mesh. */
typedef struct {
    Matrix of[CHANNEL_COUNT];
} ChannelRows;

/* A mesh that stands before the camera. Its shots, each from one direction, may be taken in any order. */
typedef struct Studio Studio;
Studio *studio_of(const Mesh *mesh, Arena *arena);

/* What one thread needs to take shots. */
typedef struct Camera Camera;
Camera *camera_new(Arena *arena);

/* The rows are good until the camera's next shot. */
ChannelRows studio_shoot(const Studio *studio, uint32_t shot, Camera *camera);

/* The rows of all shots. */
ChannelRows channels_describe(const Mesh *mesh, Arena *arena);

/* How much of the cosine of two shapes the channel decides. The shares add up to 1. */
float channel_share(int channel);
