#include "core/formats/soup.h"

#include <inttypes.h>

#include "core/formats/limits.h"

bool within_limits(uint64_t points, uint64_t triangles, Error *error) {
    if (triangles > MOST_TRIANGLES)
        return FAIL(error, ERROR_MESH_TOO_LARGE, "the model has more triangles than the limit of %d",
                    MOST_TRIANGLES);
    if (points > MOST_POINTS)
        return FAIL(error, ERROR_MESH_TOO_LARGE, "the model has more vertices than the limit of %d",
                    MOST_POINTS);
    return true;
}

static void *with_room(Arena *arena, void *array, uint32_t *room, uint32_t wanted, uint32_t most,
                       size_t size) {
    if (wanted <= *room)
        return array;
    uint32_t ample = *room + *room / 2 + 16;
    *room = wanted > ample ? wanted : ample < most ? ample : most;
    return arena_resize(arena, array, *room, size);
}

bool soup_reserve(Soup *soup, uint64_t points, uint64_t faces) {
    if (!within_limits(points, faces, soup->error) ||
        !within_limits(soup->point_count + points, soup->face_count + faces, soup->error))
        return false;
    soup->points = with_room(soup->arena, soup->points, &soup->point_room, soup->point_count + points,
                             MOST_POINTS, sizeof(Point));
    soup->faces = with_room(soup->arena, soup->faces, &soup->face_room, soup->face_count + faces,
                            MOST_TRIANGLES, sizeof(Face));
    return true;
}

void soup_note_polygon(Soup *soup, uint32_t corner_count) {
    soup->polygons = with_room(soup->arena, soup->polygons, &soup->polygon_room, soup->polygon_count + 1,
                               MOST_TRIANGLES, sizeof(Polygon));
    soup->polygons[soup->polygon_count++] = (Polygon){soup->face_count - (corner_count - 2), corner_count};
}

static bool fail_without_area(Error *error) {
    return FAIL(error, ERROR_MESH_NO_SURFACE, "the model has no surface: all its triangles have zero area");
}

bool find_centre(const Bounds *bounds, double unit, double centre[3], Error *error) {
    double size = 0;
    for (int i = 0; i < 3; i++) {
        centre[i] = bounds->low[i] / 2 + bounds->high[i] / 2;
        size = fmax(size, (bounds->high[i] - bounds->low[i]) * unit);
    }
    if (size == 0)
        return fail_without_area(error);
    if (size < LEAST_SIZE || size > MOST_SIZE)
        return FAIL(error, ERROR_MESH_INVALID, "the model is %g units long, outside the limits of %g and %g",
                    size, LEAST_SIZE, MOST_SIZE);
    for (int i = 0; i < 3; i++)
        if (!isfinite(centre[i] * unit))
            return FAIL(error, ERROR_MESH_INVALID, "the model's place is not a finite number in millimetres");
    return true;
}

/* Faces that the clean-up dropped may have drawn the centre away from those that it kept. */
static void recentre(Model *model) {
    Mesh *mesh = &model->mesh;
    Span span = mesh_span(mesh);
    for (int i = 0; i < 3; i++) {
        /* Only where the points are within a factor of two of the middle, so that the move is exact. */
        float middle = (span.low.at[i] + span.high.at[i]) / 2;
        if (fabsf(middle) <= span.high.at[i] - span.low.at[i])
            continue;
        model->origin[i] += middle;
        for (uint32_t p = 0; p < mesh->point_count; p++)
            mesh->points[p].at[i] -= middle;
    }
}

bool finish_model(Mesh mesh, const double centre[3], double unit, Model *out, Error *error) {
    if (!mesh.face_count)
        return fail_without_area(error);
    *out = (Model){.mesh = mesh, .origin = {centre[0] * unit, centre[1] * unit, centre[2] * unit}};
    recentre(out);
    return true;
}

/* A stray face without area, as at the origin of a surveyed site, must not cost the rest its precision.
 * Returns which points the other faces use. */
static bool *drop_flat_faces(Soup *soup) {
    bool *used = NEW(soup->arena, bool, soup->point_count);
    uint32_t count = 0;
    for (uint32_t f = 0; f < soup->face_count; f++) {
        Face face = soup->faces[f];
        const double *a = soup->points[face.corner[0]].at, *b = soup->points[face.corner[1]].at,
                     *c = soup->points[face.corner[2]].at;
        bool has_area = false;
        for (int u = 0, v = 2; u < 3 && !has_area; v = u++)
            has_area = (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u]) != 0;
        if (!has_area)
            continue;
        used[face.corner[0]] = used[face.corner[1]] = used[face.corner[2]] = true;
        soup->faces[count++] = face;
    }
    soup->face_count = count;
    return used;
}

/* A point that no face uses may be anywhere, or not a number: scanners mark holes so. */
static bool bound_used_points(const Soup *soup, const bool *used, Bounds *out) {
    Bounds bounds = bounds_empty();
    for (uint32_t p = 0; p < soup->point_count; p++) {
        if (!used[p])
            continue;
        const double *at = soup->points[p].at;
        if (!isfinite(at[0] + at[1] + at[2]))
            return FAIL(soup->error, ERROR_MESH_INVALID,
                        "vertex %" PRIu32 " has a coordinate that is not a finite number (NaN or infinity)",
                        p + 1);
        bounds_add(&bounds, at);
    }
    *out = bounds;
    return true;
}

/* Writes the floats over the doubles, so that a large soup is not in memory twice. */
static Vec3 *narrow_points(Soup *soup, const bool *used, const double centre[3], double unit) {
    char *memory = (char *)soup->points;
    for (size_t p = 0; p < soup->point_count; p++) {
        Vec3 point = {0};
        if (used[p])
            for (int i = 0; i < 3; i++)
                point.at[i] = (soup->points[p].at[i] - centre[i]) * unit;
        __builtin_memcpy(memory + p * sizeof point, &point, sizeof point);
    }
    return arena_resize(soup->arena, memory, soup->point_count, sizeof(Vec3));
}

bool soup_finish(Soup *soup, double unit, Model *out) {
    if (!soup->face_count && soup->point_count)
        return FAIL(soup->error, ERROR_MESH_NO_SURFACE,
                    "the file has %" PRIu32 " vertices and no faces: a point cloud must be meshed first",
                    soup->point_count);
    if (!soup->face_count)
        return FAIL(soup->error, ERROR_MESH_EMPTY, "the model is empty: it has no triangles");

    if (!soup_triangulate(soup))
        return false;
    bool *used = drop_flat_faces(soup);
    Bounds bounds;
    double centre[3];
    if (!bound_used_points(soup, used, &bounds) || !find_centre(&bounds, unit, centre, soup->error))
        return false;

    Mesh raw = {narrow_points(soup, used, centre, unit), soup->faces, soup->point_count, soup->face_count};
    arena_free(soup->arena, used);
    Mesh mesh = mesh_cleaned(&raw, soup->arena);
    arena_free(soup->arena, raw.points);
    return finish_model(mesh, centre, unit, out, soup->error);
}
