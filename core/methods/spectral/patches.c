#include "core/methods/spectral/patches.h"

#include "core/base/sort.h"
#include "core/mesh/laplacian.h"
#include "core/methods/spectral/band.h"

/* Where sheets crowd into one ball, the patch is cut back to the points fewest edges from its seed. The
 * limits are in multiples of what a flat disc has. */
static const float MOST_POINTS = 3, MOST_WORK = 16, CUT_BACK = 0.85f;

/* A cell astride the ball's rim counts by its share inside, taken to fall from 1 to 0 across one edge length.
 */
static const float LEAST_SHARE = 0.1f;

enum { OUTSIDE = 0, UNNUMBERED = UINT32_MAX };

typedef struct {
    float share;
    float scale; /* 1 / √(mass inside) */
} Cell;

typedef struct {
    const Vec3 *points;
    Laplacian laplacian;
    Graph graph;
    PatchScale scale;
    uint32_t most_points;
    float most_work;
    uint32_t *places;  /* of each point of the surface: its row + 1, or one of the marks above */
    uint32_t *members; /* by distance from the seed in edges */
    uint32_t *ordered; /* by row */
    Cell *cells;       /* by place; that of OUTSIDE is zero */
} Grower;

static float lesser(float a, float b) {
    return a < b ? a : b;
}

static float band_work(float size, float width) {
    return size * size * width;
}

/* Lists the members, and marks them UNNUMBERED. */
static uint32_t grow(Grower *g, uint32_t seed, uint32_t most) {
    float reach = g->scale.radius + (0.5f - LEAST_SHARE) * g->scale.edge_length;
    uint32_t size = 0;
    g->members[size++] = seed;
    g->places[seed] = UNNUMBERED;
    for (uint32_t head = 0; head < size; head++)
        EACH_LINK (link, &g->graph, g->members[head]) {
            uint32_t p = link->point;
            uint32_t joins = (g->places[p] == OUTSIDE) & (size < most) &
                             (vec3_distance_squared(g->points[p], g->points[seed]) <= reach * reach);
            g->places[p] |= -joins;
            g->members[size] = p;
            size += joins;
        }
    return size;
}

/* Numbers the members breadth first from the rim (Cuthill and McKee 1969), and returns the band's width. */
static uint32_t number(Grower *g, uint32_t size, uint32_t *link_count) {
    uint32_t count = 0, width = 0;
    g->ordered[count++] = g->members[size - 1];
    g->places[g->ordered[0]] = count;
    *link_count = 0;
    for (uint32_t row = 0; row < count; row++) {
        EACH_LINK (link, &g->graph, g->ordered[row]) {
            uint32_t place = g->places[link->point], is_new = place == UNNUMBERED;
            g->ordered[count] = link->point;
            count += is_new;
            g->places[link->point] = place & (count | (is_new - 1));
            *link_count += place != OUTSIDE;
        }
        width = count - 1 - row > width ? count - 1 - row : width;
    }
    return width;
}

static void forget(Grower *g, uint32_t size) {
    for (uint32_t i = 0; i < size; i++)
        g->places[g->members[i]] = OUTSIDE;
}

/* M^−½ K M^−½, and the coordinates times M^½. */
static void assemble(const Grower *g, uint32_t seed, Band *band, Arena *arena) {
    BandRow *rows = NEW_UNSET(arena, BandRow, band->size);
    BandEntry *entries = NEW_UNSET(arena, BandEntry, band->entry_count + 1), *next = entries;
    for (uint32_t row = 0; row < band->size; row++) {
        uint32_t p = g->ordered[row];
        Vec3 offset = vec3_sub(g->points[p], g->points[seed]);
        float share = lesser(1, 0.5f + (g->scale.radius - vec3_length(offset)) / g->scale.edge_length);
        float root_mass = sqrtf(share * g->laplacian.masses[p]);
        g->cells[row + 1] = (Cell){share, 1 / root_mass};
        rows[row].signal = vec3_scale(offset, root_mass);
    }
    for (uint32_t row = 0; row < band->size; row++) {
        Cell cell = g->cells[row + 1];
        float sum = 0;
        EACH_LINK (link, &g->graph, g->ordered[row]) {
            uint32_t place = g->places[link->point];
            float weight = g->laplacian.weights[link->edge] * lesser(cell.share, g->cells[place].share);
            sum += weight;
            *next = (BandEntry){place - 1, row, -weight * cell.scale * g->cells[place].scale};
            next += place > row + 1;
        }
        rows[row].diagonal = sum * cell.scale * cell.scale;
    }
    band->rows = rows;
    band->entries = entries;
}

static Band band_about(Grower *g, uint32_t seed, Arena *arena) {
    for (uint32_t most = g->most_points;;) {
        uint32_t link_count;
        Band band = {.size = grow(g, seed, most)};
        band.width = number(g, band.size, &link_count);
        band.entry_count = link_count / 2;
        bool affordable = band_work(band.size, band.width) <= g->most_work;
        if (affordable)
            assemble(g, seed, &band, arena);
        forget(g, band.size);
        if (affordable)
            return band;
        most = CUT_BACK * band.size;
    }
}

static const Band *sorted_by_work(const Band *bands, uint32_t count, Arena *arena) {
    uint32_t *keys = NEW_UNSET(arena, uint32_t, count);
    for (uint32_t b = 0; b < count; b++)
        keys[b] = ~key_of_float(band_work(bands[b].size, bands[b].width));
    const uint32_t *order = order_by_keys(keys, count, arena);
    Band *sorted = NEW_UNSET(arena, Band, count);
    for (uint32_t b = 0; b < count; b++)
        sorted[b] = bands[order[b]];
    return sorted;
}

void patch_amplitudes(const Remeshed *surface, const uint32_t *seeds, PatchScale scale, Matrix amplitudes,
                      float *seams, Arena *arena) {
    ArenaMark scratch = arena_mark(arena);
    float across = 2 * scale.radius / scale.edge_length + 1, disc = across * across; /* in points, roughly */
    uint32_t most_points = MOST_POINTS * disc;
    Grower grower = {
        .points = surface->mesh.points,
        .laplacian = laplacian_of_remeshed(surface, arena),
        .graph = edges_graph(&surface->edges, surface->mesh.point_count, arena),
        .scale = scale,
        .most_points = most_points,
        .most_work = MOST_WORK * band_work(disc, across),
        .places = NEW(arena, uint32_t, surface->mesh.point_count),
        .members = NEW_UNSET(arena, uint32_t, most_points + 1),
        .cells = NEW(arena, Cell, most_points + 1),
        .ordered = NEW_UNSET(arena, uint32_t, most_points + 1),
    };
    Band *bands = NEW_UNSET(arena, Band, amplitudes.rows);
    for (uint32_t s = 0; s < amplitudes.rows; s++) {
        bands[s] = band_about(&grower, seeds[s], arena);
        bands[s].amplitudes = matrix_row(amplitudes, s);
        uint32_t on_seam = 0;
        for (uint32_t i = 0; i < bands[s].size; i++)
            on_seam += surface->on_seam[grower.members[i]];
        seams[s] = on_seam * scale.edge_length / scale.radius;
    }
    SIMD(band_amplitudes)
    (sorted_by_work(bands, amplitudes.rows, arena), amplitudes.rows, amplitudes.columns, arena);
    arena_release(arena, scratch);
}
