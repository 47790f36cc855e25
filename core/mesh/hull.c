#include "core/mesh/hull.h"

enum {
    GRID = 1 << 19, /* the largest coordinate: a determinant of differences then fits 63 bits */
    SPECK = 4,      /* the corners of the first tetrahedron */
    MOST_CORNERS = SPECK + HULL_MOST_CORNERS,
    MOST_FACETS = 2 * MOST_CORNERS,
    BINS = 64, /* along the side of a cube of directions */
    MOST_SITES = 6 * BINS * BINS,
};
#define NONE UINT32_MAX

typedef struct {
    int32_t at[3];
    uint32_t point; /* of the mesh */
    uint32_t next;  /* outside the same facet */
} Site;

typedef struct {
    int64_t normal[3];
    int32_t base[3];
    uint16_t corner[3];
    uint32_t outside, farthest; /* sites */
    float distance;             /* of the farthest */
    float inverse_length;       /* of the normal */
} Facet;

typedef struct {
    Site *sites;
    Site corners[MOST_CORNERS];
    Facet facets[MOST_FACETS];
    uint32_t corner_count, facet_count;
    uint16_t seen_at[MOST_CORNERS][MOST_CORNERS]; /* the last corner that saw a directed edge's facet */
} Hull;

static Mat3 whitening(const Moments *moments) {
    const float least_spread = 1e-4f * moments->radius;
    Mat3 linear;
    for (int i = 0; i < 3; i++)
        linear.rows[i] = vec3_scale(moments->axes.rows[i], 1 / fmaxf(moments->spread.at[i], least_spread));
    return linear;
}

static uint32_t direction_bin(Vec3 p) {
    int axis = fabsf(p.y) > fabsf(p.x);
    axis = fabsf(p.z) > fabsf(p.at[axis]) ? 2 : axis;
    float scale = (BINS / 2.0f - 0.01f) / (fabsf(p.at[axis]) + 1e-20f);
    uint32_t u = BINS / 2.0f + p.at[(axis + 1) % 3] * scale, v = BINS / 2.0f + p.at[(axis + 2) % 3] * scale;
    return ((2 * axis + (p.at[axis] < 0)) * BINS + u) * BINS + v;
}

/* All the points or, of very many, the outermost in each direction. Returns their count. */
static uint32_t choose_sites(const Mesh *mesh, Vec3 centre, const Mat3 *linear, Site *sites, Arena *arena) {
    uint32_t count = 0;
    if (mesh->point_count <= MOST_SITES) {
        for (; count < mesh->point_count; count++)
            sites[count].point = count;
        return count;
    }
    float *reach = NEW(arena, float, MOST_SITES);
    for (uint32_t p = 0; p < mesh->point_count; p++) {
        Vec3 white = mat3_apply(linear, vec3_sub(mesh->points[p], centre));
        uint32_t bin = direction_bin(white);
        if (vec3_dot(white, white) > reach[bin]) {
            reach[bin] = vec3_dot(white, white);
            sites[bin].point = p;
        }
    }
    for (uint32_t bin = 0; bin < MOST_SITES; bin++)
        if (reach[bin] > 0)
            sites[count++].point = sites[bin].point;
    return count;
}

/* Returns the first of a list. */
static uint32_t make_sites(const Mesh *mesh, const Moments *moments, Site *sites, Arena *arena) {
    Mat3 linear = whitening(moments);
    uint32_t count = choose_sites(mesh, moments->centroid, &linear, sites, arena);
    Vec3 *white = NEW_UNSET(arena, Vec3, count);
    float most = 1;
    for (uint32_t s = 0; s < count; s++) {
        white[s] = mat3_apply(&linear, vec3_sub(mesh->points[sites[s].point], moments->centroid));
        most = vec3_dot(white[s], white[s]) > most ? vec3_dot(white[s], white[s]) : most;
    }
    float scale = (GRID - 1) / sqrtf(most);
    for (uint32_t s = 0; s < count; s++) {
        for (int i = 0; i < 3; i++)
            sites[s].at[i] = white[s].at[i] * scale;
        sites[s].next = s ? s - 1 : NONE;
    }
    return count - 1;
}

static int64_t height(const Facet *facet, const Site *site) {
    return facet->normal[0] * (site->at[0] - facet->base[0]) +
           facet->normal[1] * (site->at[1] - facet->base[1]) +
           facet->normal[2] * (site->at[2] - facet->base[2]);
}

static void add_facet(Hull *hull, uint16_t a, uint16_t b, uint16_t c) {
    Facet *facet = &hull->facets[hull->facet_count++];
    *facet = (Facet){.corner = {a, b, c}, .outside = NONE};
    const int32_t *p = hull->corners[a].at, *q = hull->corners[b].at, *r = hull->corners[c].at;
    for (int i = 0; i < 3; i++) {
        int u = (i + 1) % 3, v = (i + 2) % 3;
        facet->normal[i] = (int64_t)(q[u] - p[u]) * (r[v] - p[v]) - (int64_t)(q[v] - p[v]) * (r[u] - p[u]);
        facet->base[i] = p[i];
    }
    facet->inverse_length = 1 / vec3_length(vec3(facet->normal[0], facet->normal[1], facet->normal[2]));
}

/* The facet from `first` on that the site lies farthest outside of, and how far; 0 where there is none. */
static float find_facet(Hull *hull, const Site *site, Facet *first, Facet **out) {
    float most = 0;
    for (Facet *facet = first; facet < hull->facets + hull->facet_count; facet++) {
        float distance = height(facet, site) * facet->inverse_length;
        *out = distance > most ? facet : *out;
        most = distance > most ? distance : most;
    }
    return most;
}

/* Gives each site of a list to one of the new facets, or drops it. */
static void share_out(Hull *hull, uint32_t list, Facet *first_new) {
    const float rounding = 8; /* in grid steps */
    for (uint32_t s = list, next; s != NONE; s = next) {
        Site *site = &hull->sites[s];
        next = site->next;
        Facet *facet = first_new;
        float distance = find_facet(hull, site, first_new, &facet);
        if (distance > 0 && distance < rounding) /* in a new facet's plane, but maybe far beyond an old one */
            distance = find_facet(hull, site, hull->facets, &facet);
        if (distance < rounding)
            continue;
        site->next = facet->outside;
        facet->outside = s;
        if (distance > facet->distance) {
            facet->distance = distance;
            facet->farthest = s;
        }
    }
}

static void add_corner(Hull *hull, Site site, Facet *visible) {
    uint16_t apex = hull->corner_count++;
    hull->corners[apex] = site;
    uint32_t visible_count = 0;
    for (uint32_t f = hull->facet_count; f-- > 0;)
        if (height(&hull->facets[f], &site) > 0) {
            const uint16_t *corner = hull->facets[f].corner;
            for (int k = 0; k < 3; k++)
                hull->seen_at[corner[k]][corner[(k + 1) % 3]] = apex;
            visible[visible_count++] = hull->facets[f];
            hull->facets[f] = hull->facets[--hull->facet_count];
        }
    Facet *first = hull->facets + hull->facet_count;
    for (const Facet *facet = visible; facet < visible + visible_count; facet++)
        for (int k = 0; k < 3; k++)
            if (hull->seen_at[facet->corner[(k + 1) % 3]][facet->corner[k]] != apex)
                add_facet(hull, facet->corner[k], facet->corner[(k + 1) % 3], apex);
    for (const Facet *facet = visible; facet < visible + visible_count; facet++)
        share_out(hull, facet->outside, first);
}

static void grow(Hull *hull, uint32_t sites, Arena *arena) {
    static const Site FIRST[SPECK] = {
        {.at = {2, 2, 2}}, {.at = {2, -2, -2}}, {.at = {-2, 2, -2}}, {.at = {-2, -2, 2}}};
    for (; hull->corner_count < SPECK; hull->corner_count++)
        hull->corners[hull->corner_count] = FIRST[hull->corner_count];
    add_facet(hull, 0, 1, 2);
    add_facet(hull, 0, 3, 1);
    add_facet(hull, 0, 2, 3);
    add_facet(hull, 1, 3, 2);
    share_out(hull, sites, hull->facets);

    Facet *visible = NEW_UNSET(arena, Facet, MOST_FACETS);
    while (hull->corner_count < MOST_CORNERS) {
        const Facet *best = hull->facets;
        for (const Facet *facet = best; facet < hull->facets + hull->facet_count; facet++)
            best = facet->distance > best->distance ? facet : best;
        if (best->outside == NONE)
            break;
        add_corner(hull, hull->sites[best->farthest], visible);
    }
}

Mesh mesh_hull(const Mesh *mesh, const Moments *moments, Arena *arena) {
    Mesh out = {NEW_UNSET(arena, Vec3, HULL_MOST_CORNERS), NEW_UNSET(arena, Face, MOST_FACETS), 0, 0};
    ArenaMark scratch = arena_mark(arena);
    Hull *hull = NEW(arena, Hull, 1);
    hull->sites = NEW_UNSET(arena, Site, MOST_SITES);
    grow(hull, make_sites(mesh, moments, hull->sites, arena), arena);

    for (uint32_t c = SPECK; c < hull->corner_count; c++)
        out.points[out.point_count++] = mesh->points[hull->corners[c].point];
    if (!out.point_count)
        out.points[out.point_count++] = mesh->points[0];
    for (const Facet *facet = hull->facets; facet < hull->facets + hull->facet_count; facet++) {
        const uint16_t *c = facet->corner;
        if (c[0] >= SPECK && c[1] >= SPECK && c[2] >= SPECK)
            out.faces[out.face_count++] = (Face){{c[0] - SPECK, c[1] - SPECK, c[2] - SPECK}};
    }
    arena_release(arena, scratch);
    return out;
}
