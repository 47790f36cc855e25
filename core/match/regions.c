#include "core/match/regions.h"

#include <glib.h>
#include <stdlib.h>

#include "core/base/sets.h"
#include "core/mesh/moments.h"
#include "core/mesh/refine.h"

typedef struct {
    Spot *spots;
    uint32_t count;
    Arena *arena;
    float tolerance, spacing;
    uint32_t cuts;

    Side side; /* that is being probed, and the other: */
    Surface other;
    float outward; /* −1 where the other is wound inward */
    uint32_t hint;
    bool apart; /* at the last probe */
} Survey;

static void probe(Survey *survey, Vec3 point, float area) {
    /* Most probes fare as their neighbour did, and the quick test only pays where it passes. */
    if (!survey->apart && surface_within(&survey->other, point, survey->tolerance, &survey->hint))
        return;
    Foot foot;
    survey->apart =
        surface_closest(&survey->other, point, INFINITY, &foot) && foot.distance >= survey->tolerance;
    if (!survey->apart)
        return;
    /* New surface inside the old solid is a cut, and old surface inside the new solid was covered. */
    bool inside = survey->outward * vec3_dot(vec3_sub(point, foot.point), foot.normal) < -foot.distance / 2;
    *APPEND(survey->arena, survey->spots, survey->count) =
        (Spot){point, foot.point, foot.distance, area, survey->side, (survey->side == AFTER) != inside};
}

static float outward_sign(const Mesh *mesh) {
    Vec3 centroid = mesh_moments(mesh).centroid;
    double volume = 0;
    for (uint32_t f = 0; f < mesh->face_count; f++)
        volume += vec3_dot(vec3_sub(mesh_corner(mesh, f, 0), centroid), mesh_face_cross(mesh, f));
    return volume < 0 ? -1 : 1;
}

static void probe_side(Survey *survey, Side side, const Mesh *mesh, const Mesh *other) {
    survey->side = side;
    survey->other = surface_of(other, survey->arena);
    survey->outward = outward_sign(other);
    survey->hint = 0;
    Edges edges = mesh_edges(mesh, survey->arena);
    Mesh fine = mesh_refined(mesh, &edges, sqrt(mesh_area(mesh) / survey->cuts), survey->cuts, survey->arena);
    float longest = 0;
    for (uint32_t f = 0; f < fine.face_count; f++) {
        probe(survey, mesh_face_centre(&fine, f), mesh_face_area(&fine, f));
        for (int i = 0; i < 3; i++)
            longest = MAX(
                longest, vec3_distance_squared(mesh_corner(&fine, f, i), mesh_corner(&fine, f, (i + 1) % 3)));
    }
    survey->spacing = fmaxf(survey->spacing, sqrtf(longest));
    for (uint32_t p = 0; p < mesh->point_count; p++) /* the greatest deviation is often at a corner */
        probe(survey, mesh->points[p], 0);
}

/* Names the cube of a grid that holds `point`, or with an `offset` below 27 one of those around it. The grid
 * wraps around far beyond the size of any one shape. */
enum { GRID_BITS = 21, AROUND = 27, HERE = 13 };
static gpointer cube_at(Vec3 point, float side, int offset) {
    uint64_t name = 0;
    for (int i = 0; i < 3; i++, offset /= 3) {
        double steps = floor((double)point.at[i] / side);
        int64_t index = (fabs(steps) < 0x1p62 ? (int64_t)steps : 0) + offset % 3 - 1;
        name = name << GRID_BITS | ((uint64_t)index & ((1 << GRID_BITS) - 1));
    }
    return GSIZE_TO_POINTER(name * 0x9e3779b97f4a7c15 >> 32 ^ name * 0x9e3779b97f4a7c15); /* NOLINT: a key */
}

static void destroy_table(void *table) {
    g_hash_table_destroy(table);
}

/* For each spot, the first spot of its region. */
static uint32_t *join_spots(const Survey *survey) {
    /* What changed by less than the tolerance leaves a gap of that width between the two surfaces' spots. */
    const float side = survey->spacing + 1.5f * survey->tolerance;
    uint32_t *sets = sets_new(survey->count, survey->arena);
    GHashTable *first_in = g_hash_table_new(NULL, NULL); /* a cube → its first spot */
    arena_defer(survey->arena, destroy_table, first_in);
    for (const Spot *spot = survey->spots; spot < survey->spots + survey->count; spot++) {
        const Spot *first = g_hash_table_lookup(first_in, cube_at(spot->point, side, HERE));
        if (first) {
            sets_join(sets, spot - survey->spots, first - survey->spots);
            continue;
        }
        for (int offset = 0; offset < AROUND; offset++)
            if ((first = g_hash_table_lookup(first_in, cube_at(spot->point, side, offset))))
                sets_join(sets, spot - survey->spots, first - survey->spots);
        g_hash_table_insert(first_in, cube_at(spot->point, side, HERE), (gpointer)spot);
    }
    for (uint32_t i = 0; i < survey->count; i++) {
        const Spot *facing = g_hash_table_lookup(first_in, cube_at(survey->spots[i].foot, side, HERE));
        if (facing)
            sets_join(sets, i, facing - survey->spots);
    }
    return sets;
}

static void measure(Region *region) {
    double sums[3] = {0};
    region->low = region->high = region->spots[0]->point;
    for (uint32_t i = 0; i < region->spot_count; i++) {
        const Spot *spot = region->spots[i];
        region->areas[spot->side] += spot->area;
        region->adding_area += spot->adds ? spot->area : 0;
        region->deviation = fmaxf(region->deviation, spot->deviation);
        region->low = vec3_min(region->low, spot->point);
        region->high = vec3_max(region->high, spot->point);
        for (int axis = 0; axis < 3; axis++)
            sums[axis] += (double)spot->area * spot->point.at[axis];
    }
    double area = region->areas[BEFORE] + region->areas[AFTER];
    region->centre =
        area > 0 ? vec3(sums[0] / area, sums[1] / area, sums[2] / area) : region->spots[0]->point;
}

static int larger_first(const void *left, const void *right) {
    const Region *a = left, *b = right;
    double difference = b->areas[BEFORE] + b->areas[AFTER] - (a->areas[BEFORE] + a->areas[AFTER]);
    return difference != 0 ? (difference > 0) - (difference < 0)
                           : (a->spots > b->spots) - (a->spots < b->spots);
}

static Regions gather(const Survey *survey, uint32_t *sets) {
    Regions out = {.spacing = survey->spacing};
    uint32_t *region_of = NEW_UNSET(survey->arena, uint32_t, survey->count);
    for (uint32_t i = 0; i < survey->count; i++)
        region_of[i] = sets_find(sets, i) == i ? out.count++ : region_of[sets_find(sets, i)];
    out.regions = NEW(survey->arena, Region, out.count);
    for (uint32_t i = 0; i < survey->count; i++)
        out.regions[region_of[i]].spot_count++;
    const Spot **spots = NEW_UNSET(survey->arena, const Spot *, survey->count);
    for (Region *region = out.regions; region < out.regions + out.count; region++) {
        region->spots = spots;
        spots += region->spot_count;
        region->spot_count = 0;
    }
    for (uint32_t i = 0; i < survey->count; i++) {
        Region *region = &out.regions[region_of[i]];
        region->spots[region->spot_count++] = &survey->spots[i];
    }
    for (uint32_t r = 0; r < out.count; r++)
        measure(&out.regions[r]);
    qsort(out.regions, out.count, sizeof(Region), larger_first);
    return out;
}

Regions regions_between(const Mesh *before, const Mesh *after, float tolerance, uint32_t cuts, Arena *arena) {
    Survey survey = {.arena = arena, .tolerance = tolerance, .cuts = cuts};
    probe_side(&survey, BEFORE, before, after);
    probe_side(&survey, AFTER, after, before);
    return survey.count > 0 ? gather(&survey, join_spots(&survey)) : (Regions){.spacing = survey.spacing};
}
