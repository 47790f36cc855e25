/* Points and polygons as a file gives them, on their way to a clean model. */
#pragma once

#include "core/mesh/clean.h"

typedef struct {
    double at[3];
} Point;

/* A polygon of more than three corners. Until the soup is finished, it stands among the faces as a fan. */
typedef struct {
    uint32_t first_face, corner_count;
} Polygon;

/* Start from `{.arena = arena, .error = error}`. Adding fails only past a limit. */
typedef struct {
    Arena *arena;
    Error *error;
    Point *points;
    Face *faces;
    Polygon *polygons;
    uint32_t point_count, face_count, polygon_count;
    uint32_t point_room, face_room, polygon_room;
} Soup;

bool within_limits(uint64_t points, uint64_t triangles, Error *error);

/* Makes room for so many more. */
bool soup_reserve(Soup *soup, uint64_t points, uint64_t faces);

static inline bool soup_point(Soup *soup, Point point) {
    if (soup->point_count == soup->point_room && !soup_reserve(soup, 1, 0))
        return false;
    soup->points[soup->point_count++] = point;
    return true;
}

/* The reader sees to it that, by the end, each corner is one of the points. */
static inline bool soup_triangle(Soup *soup, uint32_t a, uint32_t b, uint32_t c) {
    if (soup->face_count == soup->face_room && !soup_reserve(soup, 0, 1))
        return false;
    soup->faces[soup->face_count++] = (Face){{a, b, c}};
    return true;
}

/* A polygon that is being read, corner by corner. Start from zero. One of under three corners adds nothing.
 */
typedef struct {
    uint32_t count, first, last;
} Outline;

static inline bool soup_corner(Soup *soup, Outline *outline, uint32_t point) {
    uint32_t previous = outline->last;
    outline->last = point;
    if (outline->count++ == 0)
        outline->first = point;
    return outline->count < 3 || soup_triangle(soup, outline->first, previous, point);
}

void soup_note_polygon(Soup *soup, uint32_t corner_count);

static inline void soup_close(Soup *soup, const Outline *outline) {
    if (outline->count > 3)
        soup_note_polygon(soup, outline->count);
}

/* Cuts anew the polygons that a fan gets wrong (polygons.c). */
bool soup_triangulate(Soup *soup);

/* The clean model, enlarged by `unit`. This uses the soup up. */
bool soup_finish(Soup *soup, double unit, Model *out);

/* The two ends of `soup_finish`, for a reader that feeds a welder by itself. */
bool find_centre(const Bounds *bounds, double unit, double centre[3], Error *error);
bool finish_model(Mesh mesh, const double centre[3], double unit, Model *out, Error *error);
