#include "core/methods/spectral/lloyd.h"

#include <string.h>

#include "core/words/nearest.h"

enum { STEPS = 8 };

void nearest_points(const Vec3 *from, uint32_t from_count, const Vec3 *among, uint32_t among_count,
                    uint32_t *nearest, Arena *arena) {
    ArenaMark scratch = arena_mark(arena);
    WordIndex index = word_index((Matrix){(float *)among, among_count, 3}, arena);
    SIMD(nearest_words)(&index, (Matrix){(float *)from, from_count, 3}, nearest);
    arena_release(arena, scratch);
}

/* A third of the mass of the point that a typical place on the surface belongs to. */
static float full_mass(const Remeshed *surface) {
    double sum = 0, squares = 0;
    for (uint32_t p = 0; p < surface->mesh.point_count; p++) {
        sum += surface->masses[p];
        squares += (double)surface->masses[p] * surface->masses[p];
    }
    return squares / sum / 3;
}

static void move_to_centroids(const Remeshed *surface, const uint32_t *cells, Vec3 *sites, Voronoi *out,
                              Arena *arena) {
    Vec3 *moments = NEW(arena, Vec3, out->seed_count);
    memset(out->areas, 0, out->seed_count * sizeof(float));
    for (uint32_t p = 0; p < surface->mesh.point_count; p++) {
        moments[cells[p]] = vec3_along(moments[cells[p]], surface->mesh.points[p], surface->masses[p]);
        out->areas[cells[p]] += surface->masses[p];
    }
    for (uint32_t s = 0; s < out->seed_count; s++)
        if (out->areas[s] > 0)
            sites[s] = vec3_scale(moments[s], 1 / out->areas[s]);
    arena_free(arena, moments);
}

static void find_borders(const Edges *edges, const uint32_t *cells, Voronoi *out, Arena *arena) {
    size_t pair_count = (size_t)out->seed_count * out->seed_count;
    out->borders = NEW_UNSET(arena, Edge, edges->count < pair_count ? edges->count : pair_count);
    bool *known = NEW(arena, bool, pair_count);
    for (const Edge *edge = edges->ends; edge < edges->ends + edges->count; edge++) {
        uint32_t a = cells[edge->low], b = cells[edge->high];
        Edge border = {a < b ? a : b, a < b ? b : a};
        if (a != b && !known[border.low * out->seed_count + border.high]) {
            known[border.low * out->seed_count + border.high] = true;
            out->borders[out->border_count++] = border;
        }
    }
    arena_free(arena, known);
}

Voronoi lloyd_sample(const Remeshed *surface, uint32_t seed_count, Arena *arena) {
    const Mesh *mesh = &surface->mesh;
    uint32_t count = seed_count < mesh->point_count ? seed_count : mesh->point_count;
    Voronoi out = {.seed_count = count,
                   .seeds = NEW_UNSET(arena, uint32_t, count),
                   .areas = NEW_UNSET(arena, float, count)};
    Vec3 *sites = SIMD(farthest_points)(surface, full_mass(surface), count, arena);
    uint32_t *cells = NEW_UNSET(arena, uint32_t, mesh->point_count);
    for (int step = 0; step < STEPS; step++) {
        nearest_points(mesh->points, mesh->point_count, sites, count, cells, arena);
        move_to_centroids(surface, cells, sites, &out, arena);
    }
    nearest_points(sites, count, mesh->points, mesh->point_count, out.seeds, arena);
    find_borders(&surface->edges, cells, &out, arena);
    return out;
}
