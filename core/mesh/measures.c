#include "core/mesh/measures.h"

#include <float.h>

#include "core/base/random.h"
#include "core/base/sets.h"
#include "core/mesh/edges.h"
#include "core/mesh/extent.h"

/* Of the cone from the origin to the face, signed by the winding. */
static double cone_volume(const Mesh *mesh, uint32_t face) {
    Vec3 a = mesh_corner(mesh, face, 0), b = mesh_corner(mesh, face, 1), c = mesh_corner(mesh, face, 2);
    return (a.x * ((double)b.y * c.z - (double)b.z * c.y) + a.y * ((double)b.z * c.x - (double)b.x * c.z) +
            a.z * ((double)b.x * c.y - (double)b.y * c.x)) /
           6;
}

/* Whether the surface is closed and wound one way. Each side of a face carries a flow that depends only on
 * its slope, so the flows cancel at every point unless a rim turns there. That needs no table of edges, and
 * passes the T-junctions that are left where clean-up dropped a sliver. */
static bool is_watertight(const Mesh *mesh, float radius, Arena *arena) {
    const Vec3 slant = vec3(0.4319f, 0.7307f, 0.5287f), other_slant = vec3(0.8713f, -0.1531f, -0.4663f);
    const float least_leak = 1e-3f, rounding = 8 * FLT_EPSILON * radius;
    struct {
        float flow, doubt; /* rounding blurs the slope of a short side */
    } *sums = arena_zeroed(arena, mesh->point_count, sizeof *sums);
    for (const Face *face = mesh->faces; face < mesh->faces + mesh->face_count; face++)
        for (int k = 0; k < 3; k++) {
            uint32_t from = face->corner[k], to = face->corner[(k + 1) % 3];
            Vec3 side = vec3_sub(mesh->points[to], mesh->points[from]);
            float inverse = 1 / sqrtf(vec3_dot(side, side) + FLT_MIN),
                  along = vec3_dot(side, slant) * inverse;
            float flow = along * (along + vec3_dot(side, other_slant) * inverse);
            sums[from].flow -= flow;
            sums[to].flow += flow;
            sums[from].doubt += rounding * inverse;
            sums[to].doubt += rounding * inverse;
        }
    bool leaks = false;
    for (uint32_t p = 0; p < mesh->point_count; p++)
        leaks |= fabsf(sums[p].flow) > least_leak + sums[p].doubt;
    arena_free(arena, sums);
    return !leaks;
}

/* Whether each edge has an even number of faces: then the hashes of the sides cancel. */
static bool edges_pair_up(const Mesh *mesh) {
    uint64_t parity = 0;
    for (const Face *face = mesh->faces; face < mesh->faces + mesh->face_count; face++)
        for (int k = 0; k < 3; k++) {
            uint64_t a = face->corner[k], b = face->corner[(k + 1) % 3];
            parity ^= random_bits(&(Random){a < b ? a << 32 | b : b << 32 | a});
        }
    return parity == 0;
}

static bool side_rises(const Mesh *mesh, uint32_t side) {
    const uint32_t *corner = mesh->faces[side / 3].corner;
    return corner[side % 3] < corner[(side + 1) % 3];
}

/* For a closed surface with some faces turned over. Member 2 f of the sets is face f as it is, and 2 f + 1 is
 * the face turned. Each piece is wound as most of its faces are, so that a cavity stays one. */
static double rewound_volume(const Mesh *mesh, Arena *arena) {
    Edges edges = mesh_edges(mesh, arena);
    uint32_t *windings = sets_new(2 * mesh->face_count, arena);
    uint32_t *waiting = NEW(arena, uint32_t, edges.count); /* a side + 1 */
    for (uint32_t side = 0; side < 3 * mesh->face_count; side++) {
        uint32_t *slot = &waiting[edges.of_side[side]], other = *slot - 1;
        *slot = *slot ? 0 : side + 1;
        if (*slot)
            continue;
        uint32_t clash = side_rises(mesh, side) == side_rises(mesh, other);
        sets_join(windings, side / 3 * 2, other / 3 * 2 + clash);
        sets_join(windings, side / 3 * 2 + 1, other / 3 * 2 + !clash);
    }
    uint32_t *votes = NEW(arena, uint32_t, 2 * (size_t)mesh->face_count);
    for (uint32_t f = 0; f < mesh->face_count; f++)
        votes[sets_find(windings, 2 * f)]++;
    double volume = 0;
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        uint32_t kept = sets_find(windings, 2 * f), turned = sets_find(windings, 2 * f + 1);
        if (kept == turned)
            return NAN; /* one-sided */
        bool keep = votes[kept] != votes[turned] ? votes[kept] > votes[turned] : kept < turned;
        volume += keep ? cone_volume(mesh, f) : -cone_volume(mesh, f);
    }
    return volume;
}

static double signed_volume(const Mesh *mesh, float radius, Arena *arena) {
    if (!is_watertight(mesh, radius, arena))
        return edges_pair_up(mesh) ? rewound_volume(mesh, arena) : NAN;
    double volume = 0;
    for (uint32_t f = 0; f < mesh->face_count; f++)
        volume += cone_volume(mesh, f);
    return volume;
}

static Measures measure(const Mesh *mesh, bool with_extent, Arena *arena) {
    ArenaMark scratch = arena_mark(arena);
    Moments moments = mesh_moments(mesh);
    Measures measures = {.vertices = mesh->point_count,
                         .triangles = mesh->face_count,
                         .area = moments.area,
                         .volume = fabs(signed_volume(mesh, moments.radius, arena))};
    Vec3 size = mesh_size(mesh), extent = with_extent ? mesh_extent(mesh, &moments, arena) : (Vec3){0};
    for (int i = 0; i < 3; i++) {
        measures.size[i] = size.at[i];
        measures.extent[i] = extent.at[i];
    }
    arena_release(arena, scratch);
    return measures;
}

Measures mesh_measure(const Mesh *mesh, Arena *arena) {
    return measure(mesh, true, arena);
}

Measures mesh_measure_quickly(const Mesh *mesh, Arena *arena) {
    return measure(mesh, false, arena);
}

bool measures_agree(const Measures *a, const Measures *b) {
    static const double ROUNDING = 2e-5;
    double areas = a->area / b->area;
    return a->triangles == b->triangles && a->vertices == b->vertices &&
           fabs((isnan(a->volume) ? areas : a->volume / b->volume / pow(areas, 1.5)) - 1) <= ROUNDING;
}
