/* Thumbnails and previews. A helper draws them from the working mesh when they are asked for. */
#pragma once

#include "engine/engine.h"
#include "storage/shapes.h"
#include "storage/spool.h"

typedef struct {
    enum { PICTURE_THUMBNAIL, PICTURE_PREVIEW } kind;
    uint32_t size; /* of a thumbnail, as core/picture/thumbnail.h takes it */
} Picture;

/* Text that changes whenever the picture does. */
const char *picture_tag(const Shape *shape, Picture picture, Arena *arena);

bool picture_of_shape(const Call *call, const Shape *shape, Picture picture, Bytes *out);
bool picture_of_file(const Call *call, const Spool *file, double unit, Picture picture, Bytes *out);
