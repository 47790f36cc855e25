/* The one clean-up behind every reader: recentre in double precision, merge equal points, and drop the faces
 * that have no area. Points and faces keep their order. */
#pragma once

#include "core/mesh/mesh.h"

/* Where a file's points lie. Start from `bounds_empty`. */
typedef struct {
    double low[3], high[3];
} Bounds;

static inline Bounds bounds_empty(void) {
    return (Bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline void bounds_add(Bounds *bounds, const double point[3]) {
    for (int i = 0; i < 3; i++) {
        bounds->low[i] = point[i] < bounds->low[i] ? point[i] : bounds->low[i];
        bounds->high[i] = point[i] > bounds->high[i] ? point[i] : bounds->high[i];
    }
}

/* Gives equal points one number. Its table is its own, and not GLib's, because it is the hot loop of reading:
 * it takes four bytes a slot, and a batch's slots are fetched ahead. */
typedef struct {
    Arena *arena;
    Vec3 *points;
    uint32_t count;
    uint32_t *slots; /* 0, or a point's number + 1 below `bits` and spare bits of its hash above */
    int bits;
} Welder;

enum { WELD_BATCH = 192 };

Welder welder_new(uint32_t expected_points, Arena *arena);

/* Takes up to WELD_BATCH finite points. */
void welder_add(Welder *welder, const Vec3 *points, uint32_t count, uint32_t *numbers);

/* Ends the welder, and gives the faces that have an area, which may be none. It takes over `faces`, an array
 * of the arena that holds the welder's numbers. */
Mesh welder_finish(Welder *welder, Face *faces, uint32_t face_count);

/* The clean form of a mesh of finite points. It takes over the faces, and leaves the points alone. */
Mesh mesh_cleaned(const Mesh *mesh, Arena *arena);
