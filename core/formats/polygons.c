/* Triangles for concave polygons, by clipping ears (Meisters 1975) in the plane of Newell's normal. */
#include "core/formats/soup.h"

/* Clipping is quadratic or worse. A file gets this many steps: a fixed sum, and more for each face. */
enum { FREE_STEPS = 100000000, STEPS_A_FACE = 100 };

typedef struct {
    double x, y;
    uint32_t point, previous, next;
    bool clipped;
} Corner;

typedef struct {
    Corner *corners;
    uint32_t *dents; /* the corners that were not convex at the start: only these can lie in an ear */
    uint32_t dent_count;
    int64_t steps_left;
} Ring;

static double turn(const Corner *a, const Corner *b, const Corner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static bool coincide(const Corner *a, const Corner *b) {
    return a->x == b->x && a->y == b->y;
}

/* Lays the fan's outline flat, anticlockwise. */
static void flatten(const Soup *soup, const Face *fan, uint32_t count, Corner *corners) {
    for (uint32_t i = 0; i < count; i++)
        corners[i] = (Corner){.point = i < 2 ? fan->corner[i] : fan[i - 2].corner[2],
                              .previous = i ? i - 1 : count - 1,
                              .next = i + 1 < count ? i + 1 : 0};
    const double *start = soup->points[corners[0].point].at;
    double normal[3] = {0};
    for (uint32_t i = 2; i < count; i++) {
        const double *a = soup->points[corners[i - 1].point].at, *b = soup->points[corners[i].point].at;
        for (int k = 0; k < 3; k++) {
            int u = (k + 1) % 3, v = (k + 2) % 3;
            normal[k] += (a[u] - start[u]) * (b[v] - start[v]) - (a[v] - start[v]) * (b[u] - start[u]);
        }
    }
    int up = fabs(normal[1]) > fabs(normal[0]);
    up = fabs(normal[2]) > fabs(normal[up]) ? 2 : up;
    int u = (up + (normal[up] < 0 ? 2 : 1)) % 3, v = 3 - up - u;
    for (uint32_t i = 0; i < count; i++) {
        corners[i].x = soup->points[corners[i].point].at[u] - start[u];
        corners[i].y = soup->points[corners[i].point].at[v] - start[v];
    }
}

static bool fan_is_right(const Corner *corners, uint32_t count) {
    for (uint32_t i = 2; i < count; i++)
        if (turn(&corners[0], &corners[i - 1], &corners[i]) <= 0)
            return false;
    return true;
}

static bool is_ear(Ring *ring, const Corner *b) {
    const Corner *a = &ring->corners[b->previous], *c = &ring->corners[b->next];
    ring->steps_left--;
    if (coincide(a, b) || coincide(b, c) || coincide(a, c))
        return true;
    if (turn(a, b, c) <= 0)
        return false;
    for (uint32_t i = 0; i < ring->dent_count; i++, ring->steps_left--) {
        /* The bridge to a hole passes its two ends twice. */
        const Corner *dent = &ring->corners[ring->dents[i]];
        if (!dent->clipped && turn(c, a, dent) >= 0 && turn(a, b, dent) >= 0 && turn(b, c, dent) >= 0 &&
            !coincide(dent, a) && !coincide(dent, b) && !coincide(dent, c))
            return false;
    }
    return true;
}

static void clip_ears(Ring *ring, uint32_t count, Face *out) {
    Corner *corners = ring->corners, *tip = corners;
    ring->dent_count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (turn(&corners[corners[i].previous], &corners[i], &corners[corners[i].next]) <= 0)
            ring->dents[ring->dent_count++] = i;
    bool tangled = false; /* an outline that crosses itself has no ear, and no right answer */
    for (uint32_t passed = 0; count > 2 && ring->steps_left > 0;) {
        tangled |= passed == count;
        if (!tangled && !is_ear(ring, tip)) {
            tip = &corners[tip->next];
            passed++;
            continue;
        }
        *out++ = (Face){{corners[tip->previous].point, tip->point, corners[tip->next].point}};
        tip->clipped = true;
        corners[tip->previous].next = tip->next;
        corners[tip->next].previous = tip->previous;
        tip = &corners[corners[tip->next].next]; /* skipping one keeps the triangles from being slivers */
        passed = 0;
        count--;
    }
}

bool soup_triangulate(Soup *soup) {
    uint32_t most = 0;
    for (uint32_t p = 0; p < soup->polygon_count; p++)
        most = soup->polygons[p].corner_count > most ? soup->polygons[p].corner_count : most;
    Ring ring = {.corners = NEW_UNSET(soup->arena, Corner, most),
                 .dents = NEW_UNSET(soup->arena, uint32_t, most),
                 .steps_left = FREE_STEPS + (int64_t)STEPS_A_FACE * soup->face_count};
    for (uint32_t p = 0; p < soup->polygon_count; p++) {
        Face *fan = soup->faces + soup->polygons[p].first_face;
        uint32_t count = soup->polygons[p].corner_count;
        flatten(soup, fan, count, ring.corners);
        if (!fan_is_right(ring.corners, count))
            clip_ears(&ring, count, fan);
        if (ring.steps_left <= 0)
            return FAIL(soup->error, ERROR_MESH_TOO_LARGE,
                        "the concave polygons, of up to %u corners, are past the limit: export triangles",
                        most);
    }
    arena_free(soup->arena, ring.dents);
    arena_free(soup->arena, ring.corners);
    arena_free(soup->arena, soup->polygons);
    soup->polygons = NULL;
    soup->polygon_count = soup->polygon_room = 0;
    return true;
}
