#include "core/match/match.h"

#include "core/base/json.h"

Match match_of(Relation relation, const Model *query, const Model *result, const Pose *pose, float tolerance,
               Coverage coverage) {
    Match match = {.relation = relation,
                   .mirrored = pose_mirrors(pose),
                   .scale = pose_keeps_size(pose) ? 1 : pose_scale(pose),
                   .tolerance = tolerance,
                   .coverage = coverage};
    for (int i = 0; i < 3; i++) {
        match.transform[i][3] = result->origin[i] + pose->shift.at[i];
        for (int j = 0; j < 3; j++) {
            match.transform[i][j] = pose->linear.rows[i].at[j];
            match.transform[i][3] -= match.transform[i][j] * query->origin[j];
        }
    }
    match.transform[3][3] = 1;
    return match;
}

Match match_identical(double tolerance) {
    Pose pose = pose_identity();
    return match_of(RELATION_IDENTICAL, &(Model){0}, &(Model){0}, &pose, tolerance, (Coverage){1, 1});
}

Match match_through(const Match *stand_in, const Match *match) {
    Match through = *match;
    through.relation = match->relation > stand_in->relation ? match->relation : stand_in->relation;
    through.tolerance += match->scale * stand_in->tolerance;
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) {
            through.transform[i][j] = 0;
            for (int k = 0; k < 4; k++)
                through.transform[i][j] += match->transform[i][k] * stand_in->transform[k][j];
        }
    return through;
}

Match match_reversed(const Match *match) {
    Match back = *match;
    if (match->relation == RELATION_PART_OF || match->relation == RELATION_CONTAINS)
        back.relation = match->relation == RELATION_PART_OF ? RELATION_CONTAINS : RELATION_PART_OF;
    back.scale = 1 / match->scale;
    back.tolerance = match->tolerance / match->scale;
    back.coverage = (Coverage){match->coverage.result, match->coverage.query};
    /* By cofactors: far from the origin, the transpose would not be exact enough. */
    const double(*m)[4] = match->transform;
    double cofactors[3][3], determinant = 0;
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++)
            cofactors[i][j] = m[(i + 1) % 3][(j + 1) % 3] * m[(i + 2) % 3][(j + 2) % 3] -
                              m[(i + 1) % 3][(j + 2) % 3] * m[(i + 2) % 3][(j + 1) % 3];
        determinant += m[i][0] * cofactors[i][0];
    }
    for (int i = 0; i < 3; i++) {
        back.transform[i][3] = 0;
        for (int j = 0; j < 3; j++) {
            back.transform[i][j] = cofactors[j][i] / determinant;
            back.transform[i][3] -= back.transform[i][j] * m[j][3];
        }
    }
    return back;
}

const char *relation_name(Relation relation) {
    static const char *const NAMES[] = {
        [RELATION_IDENTICAL] = "identical", [RELATION_COPY] = "copy",
        [RELATION_VARIANT] = "variant",     [RELATION_PART_OF] = "part-of",
        [RELATION_CONTAINS] = "contains",   [RELATION_OVERLAPS] = "overlaps",
    };
    return NAMES[relation];
}

json_t *match_show(const Match *match) {
    json_t *transform = json_array();
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            json_array_append_new(transform, json_finite(match->transform[i][j]));
    return json_pack("{s:s?, s:o, s:o, s:b, s:o, s:{s:o, s:o}}", "relation", relation_name(match->relation),
                     "transform", transform, "scale", json_finite(match->scale), "mirrored", match->mirrored,
                     "tolerance", json_finite(match->tolerance), "coverage", "query",
                     json_finite(match->coverage.query), "result", json_finite(match->coverage.result));
}
