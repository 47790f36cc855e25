/* Reading stored shapes. */
#pragma once

#include "engine/engine.h"
#include "storage/shapes.h"

/* A new object: the shape as users see it. */
json_t *shape_show(const Shape *shape);

/* The record of a shape in the call's collection and scope. */
bool shape_open(const Call *call, const char *id, Shape *out);

/* A descriptor of its upload, closed with the call's arena; -1 on failure. */
int shape_file(const Call *call, const Shape *shape);

/* A member for each method. */
json_t *shape_signatures(const Call *call, const char *id);

typedef struct {
    const Filter *filter;
    int64_t after; /* a cursor, or 0 */
    uint32_t limit;
    json_t *(*show)(const Shape *shape);
} ShapeListing;

/* {"shapes", "next", "total"}, in the order of their uploads. */
json_t *shape_list(const Call *call, ShapeListing listing);
