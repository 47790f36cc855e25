#include "core/match/compare.h"

#include "core/base/json.h"

static const float USUAL_TOLERANCE = 0.001f, FINEST_TOLERANCE = 1e-5f; /* of the diagonal */
static const double CLEAR_MAJORITY = 0.8;
static const double LEAST_DETAIL = 1.0 / 15;
enum { MOST_CUTS = 150000 }; /* of each surface */
enum { DIGITS_SHOWN = 7 };   /* after the first of the diagonal */
enum { MOST_REGIONS_SHOWN = 200, MOST_POINTS_SHOWN = 20000, FEWEST_POINTS_OF_REGION = 32 };

static Mesh carried(const Mesh *mesh, const Pose *pose, Arena *arena) {
    Mesh moved = *mesh;
    moved.points = NEW_UNSET(arena, Vec3, mesh->point_count);
    for (uint32_t p = 0; p < mesh->point_count; p++)
        moved.points[p] = pose_apply(pose, mesh->points[p]);
    return moved;
}

static double changed_area(const Regions *regions, Side side) {
    double area = 0;
    for (uint32_t r = 0; r < regions->count; r++)
        area += regions->regions[r].areas[side];
    return area;
}

/* The verdict has tolerances of its own, and must claim no more than this comparison shows. */
static Relation relation_shown(const Comparison *comparison) {
    const Match *match = &comparison->match;
    if (match->relation != RELATION_COPY && match->relation != RELATION_VARIANT)
        return match->relation;
    if (fminf(match->coverage.query, match->coverage.result) < VARIANT_COVERAGE)
        return RELATION_NONE;
    return comparison->regions.count > 0 ? RELATION_VARIANT : match->relation;
}

/* Close probes serve to find small changes in what is otherwise kept. Where little is kept, they would only
 * measure the same large regions again, and a probe that is far from the other surface costs the most. */
static double detail_for(const Specimen *before, Specimen *after, const Verdict *verdict, float tolerance,
                         Arena *arena) {
    if (verdict->match.relation != RELATION_NONE)
        return 1;
    specimen_add_surface(after, arena);
    Pose back = pose_inverse(&verdict->pose);
    double kept =
        fmaxf(probes_coverage(before->probes, &verdict->pose, &after->surface, tolerance),
              probes_coverage(after->probes, &back, &before->surface, tolerance * pose_scale(&back)));
    return fmax(LEAST_DETAIL, fmin(pow(kept / VARIANT_COVERAGE, 2), 1));
}

Comparison compare_models(const Model *before, const Model *after, CompareOptions options, Arena *arena) {
    ArenaMark mark = arena_mark(arena);
    Specimen first = specimen_of(before, arena), second = specimen_of(after, arena);
    specimen_add_surface(&first, arena);
    Verdict verdict = verdict_on(&first, &second, (VerdictOptions){options.alignment, SEEK_POSE}, arena);
    double scale = verdict.match.scale;
    double tolerance = options.tolerance > 0 ? options.tolerance : USUAL_TOLERANCE * second.diagonal;
    tolerance = fmax(tolerance, FINEST_TOLERANCE * second.diagonal + scale * before->error + after->error);
    double detail = detail_for(&first, &second, &verdict, tolerance, arena);
    arena_release(arena, mark);

    Mesh moved = carried(&before->mesh, &verdict.pose, arena);
    Comparison comparison = {verdict.match,
                             regions_between(&moved, &after->mesh, tolerance, detail * MOST_CUTS, arena),
                             {after->origin[0], after->origin[1], after->origin[2]},
                             second.diagonal,
                             detail};
    comparison.match.tolerance = tolerance;
    comparison.match.coverage = (Coverage){
        fmax(0, 1 - changed_area(&comparison.regions, BEFORE) / (scale * scale * first.moments.area)),
        fmax(0, 1 - changed_area(&comparison.regions, AFTER) / second.moments.area)};
    comparison.match.relation = relation_shown(&comparison);
    return comparison;
}

/* Without the digits that single precision never held: they would double the size of a reply. */
static json_t *show_length(const Comparison *comparison, double length) {
    double per_unit = pow(10, DIGITS_SHOWN - floor(log10(comparison->diagonal)));
    return json_finite(round(length * per_unit) / per_unit);
}

static json_t *show_point(const Comparison *comparison, Vec3 point) {
    json_t *array = json_array();
    for (int i = 0; i < 3; i++)
        json_array_append_new(array, show_length(comparison, comparison->origin[i] + point.at[i]));
    return array;
}

/* One side of a region, with a point for about each `step` of its area. */
static json_t *show_side(const Comparison *comparison, const Region *region, Side side, double step) {
    json_t *points = json_array();
    double owed = step;
    for (uint32_t i = 0; i < region->spot_count; i++) {
        const Spot *spot = region->spots[i];
        if (spot->side != side || (owed += spot->area) < step)
            continue;
        owed = isfinite(step) ? fmod(owed, step) : 0;
        json_t *point = show_point(comparison, spot->point);
        json_array_append_new(point, show_length(comparison, spot->deviation));
        json_array_append_new(points, point);
    }
    return json_pack("{s:o, s:o}", "area", json_finite(region->areas[side]), "points", points);
}

static json_t *show_region(const Comparison *comparison, const Region *region, double step) {
    double area = region->areas[BEFORE] + region->areas[AFTER];
    bool adds = area > 0 ? region->adding_area >= CLEAR_MAJORITY * area : region->spots[0]->adds;
    const char *change = adds                                                 ? "added"
                         : region->adding_area <= (1 - CLEAR_MAJORITY) * area ? "removed"
                                                                              : "changed";
    step = area > 0 ? fmin(step, area / FEWEST_POINTS_OF_REGION) : INFINITY;
    return json_pack("{s:s, s:o, s:o, s:o, s:{s:o, s:o}, s:o, s:o}", "change", change, "area",
                     json_finite(area), "deviation", show_length(comparison, region->deviation), "centre",
                     show_point(comparison, region->centre), "box", "min",
                     show_point(comparison, region->low), "max", show_point(comparison, region->high),
                     "removed", show_side(comparison, region, BEFORE, step), "added",
                     show_side(comparison, region, AFTER, step));
}

json_t *comparison_show(const Comparison *comparison) {
    const Regions *regions = &comparison->regions;
    double removed = changed_area(regions, BEFORE), added = changed_area(regions, AFTER), deviation = 0;
    double step = (removed + added) / (MOST_POINTS_SHOWN * sqrt(comparison->detail));
    json_t *shown = json_array();
    for (uint32_t r = 0; r < regions->count; r++) {
        deviation = fmax(deviation, regions->regions[r].deviation);
        if (r < MOST_REGIONS_SHOWN)
            json_array_append_new(shown, show_region(comparison, &regions->regions[r], step));
    }
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:I, s:o}", "match", match_show(&comparison->match),
                     "removed_area", json_finite(removed), "added_area", json_finite(added), "deviation",
                     show_length(comparison, deviation), "spacing",
                     json_finite(fmax(regions->spacing, sqrt(step))), "region_count",
                     (json_int_t)regions->count, "regions", shown);
}
