#include "core/methods/spectral/lloyd.h"

#include "core/words/nearest.h"

enum { STEPS = 15 };

static Matrix rows_of(const Vec3 *points, uint32_t count) {
    return (Matrix){(float *)points, count, 3};
}

static void find_nearest(Matrix from, Matrix among, uint32_t *nearest, Arena *arena) {
    ArenaMark scratch = arena_mark(arena);
    WordIndex index = word_index(among, arena);
    SIMD(nearest_words)(&index, from, nearest);
    arena_release(arena, scratch);
}

/* At even steps along the running mass. */
static Vec3 *first_sites(const Vec3 *points, const Laplacian *surface, uint32_t count, Arena *arena) {
    uint32_t *order = NEW_UNSET(arena, uint32_t, surface->point_count);
    random_permutation(&(Random){1}, order, surface->point_count);
    double total = 0, passed = 0;
    for (uint32_t p = 0; p < surface->point_count; p++)
        total += surface->masses[p];
    Vec3 *sites = NEW(arena, Vec3, count);
    for (uint32_t i = 0, s = 0; i < surface->point_count; i++)
        for (passed += surface->masses[order[i]]; s < count && (s + 0.5) * total < passed * count; s++)
            sites[s] = points[order[i]];
    return sites;
}

static void move_to_centroids(const Vec3 *points, const Laplacian *surface, const uint32_t *cells,
                              Vec3 *sites, uint32_t count, Arena *arena) {
    Vec3 *moments = NEW(arena, Vec3, count);
    float *masses = NEW(arena, float, count);
    for (uint32_t p = 0; p < surface->point_count; p++) {
        moments[cells[p]] = vec3_along(moments[cells[p]], points[p], surface->masses[p]);
        masses[cells[p]] += surface->masses[p];
    }
    for (uint32_t s = 0; s < count; s++)
        if (masses[s] > 0)
            sites[s] = vec3_scale(moments[s], 1 / masses[s]);
    arena_free(arena, moments);
    arena_free(arena, masses);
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

Voronoi lloyd_sample(const Vec3 *points, const Laplacian *surface, uint32_t seed_count, Arena *arena) {
    Vec3 *sites = first_sites(points, surface, seed_count, arena);
    Matrix point_rows = rows_of(points, surface->point_count), site_rows = rows_of(sites, seed_count);
    uint32_t *cells = NEW_UNSET(arena, uint32_t, surface->point_count);
    for (int step = 0; step < STEPS; step++) {
        find_nearest(point_rows, site_rows, cells, arena);
        move_to_centroids(points, surface, cells, sites, seed_count, arena);
    }
    Voronoi out = {.seed_count = seed_count, .seeds = NEW_UNSET(arena, uint32_t, seed_count)};
    find_nearest(site_rows, point_rows, out.seeds, arena);
    find_borders(&surface->edges, cells, &out, arena);
    return out;
}
