#include "core/match/parts/query.h"

#include <string.h>

#include "core/base/share.h"
#include "core/match/parts/keypoints.h"
#include "core/mesh/components.h"
#include "core/mesh/edges.h"

enum {
    POOL = 3000, /* points among which keys are spread */
    MOST_RIM_POINTS = 1500,
    BOX_FACES = 12,
    CROWD = 8, /* so many plain boxes are struts and rafts */
    COMPONENT_CLOUD = 12000,
};

static const double LEAST_PIECE = 0.0003, MOST_PIECE = 0.9; /* shares of the area */
static const double SAME_AREA = 1e-4;
static const float KEYS_A_SQUARE_RADIUS = 36;
/* Stored keys are on even steps, and most queries are at their source's size. */
static const float ODD_STEP_SHARE = 0.6f;
static const float RIM_CLEARANCE = 0.7f; /* in radii */
static const float LEAST_CLEAR_SHARE = 0.1f;

/* Which keys a piece gets. Radii are in square roots of its area. */
typedef struct {
    float least_radius, most_radius;
    uint32_t keys_a_step, cloud;
} Plan;

Pieces query_pieces(const Mesh *query, Arena *arena) {
    Pieces pieces = {NEW(arena, Mesh, MOST_PIECES), 1};
    pieces.at[0] = *query;
    Components components = mesh_components(query, arena);
    uint32_t *faces = NEW(arena, uint32_t, components.count);
    for (uint32_t f = 0; f < query->face_count; f++)
        faces[components.of_face[f]]++;

    double *areas = components.areas, total = mesh_area(query);
    uint32_t boxes = 0;
    for (uint32_t c = 0; c < components.count; c++)
        boxes += faces[c] <= BOX_FACES;
    for (uint32_t c = 0; boxes >= CROWD && c < components.count; c++)
        if (faces[c] <= BOX_FACES)
            areas[c] = 0;
    while (pieces.count < MOST_PIECES) {
        uint32_t next = 0;
        for (uint32_t c = 0; c < components.count; c++)
            next = areas[c] > areas[next] ? c : next;
        double area = areas[next];
        if (area <= LEAST_PIECE * total)
            break;
        if (area < MOST_PIECE * total)
            pieces.at[pieces.count++] = mesh_subset(query, components.of_face, next, arena);
        for (uint32_t c = 0; c < components.count; c++) /* a part that is there many times is sought once */
            if (faces[c] == faces[next] && areas[c] >= area * (1 - SAME_AREA))
                areas[c] = 0;
    }
    return pieces;
}

/* Points on the edges where a surface is cut open. */
typedef struct {
    Vec3 *at;
    uint32_t count;
} Rim;

static Rim rim_of(const Mesh *mesh, Arena *arena) {
    Rim rim = {NEW_UNSET(arena, Vec3, MOST_RIM_POINTS), 0};
    ArenaMark scratch = arena_mark(arena);
    Edges edges = mesh_edges(mesh, arena);
    uint32_t *uses = NEW(arena, uint32_t, edges.count), open = 0;
    for (size_t side = 0; side < 3 * (size_t)mesh->face_count; side++)
        uses[edges.of_side[side]]++;
    for (uint32_t e = 0; e < edges.count; e++)
        open += uses[e] == 1;
    for (uint32_t e = 0, met = 0, stride = open / MOST_RIM_POINTS + 1; e < edges.count; e++)
        if (uses[e] == 1 && met++ % stride == 0) {
            Vec3 ends = vec3_add(mesh->points[edges.ends[e].low], mesh->points[edges.ends[e].high]);
            rim.at[rim.count++] = vec3_scale(ends, 0.5f);
        }
    arena_release(arena, scratch);
    return rim;
}

/* The points whose balls are nearly whole or, where there are few such, the most nearly. */
static Blocks clear_of_rim(Blocks pool, const float *gaps, float radius, Arena *arena) {
    Oriented *clear = NEW_UNSET(arena, Oriented, pool.points);
    uint32_t count = 0;
    for (float least = RIM_CLEARANCE * radius; count < LEAST_CLEAR_SHARE * pool.points;) {
        count = 0;
        for (uint32_t i = 0; i < pool.points; i++)
            if (gaps[i] >= least * least)
                clear[count++] = blocks_point(pool, i);
        least = least > 0.1f * radius ? 0.9f * least : 0;
    }
    return blocks_of(clear, count, count, arena);
}

static void quantise(const Lexicon *lexicon, const float *vector, QueryKey *key) {
    NearWords near = lexicon_near(lexicon, vector);
    float square = -2 * near.products[NEAR_WORDS - 1];
    for (int c = 0; c < KEY_DIMENSIONS; c++)
        square += vector[c] * vector[c];
    key->spacing = sqrtf(fmaxf(square, 0));
    memcpy(key->vector, vector, sizeof key->vector);
    for (int p = 0; p < PROBED_WORDS; p++) {
        key->words[p] = near.words[p];
        key->codes[p] = lexicon_code(lexicon, vector, near.words[p]);
    }
}

/* A piece, with the keys that it gets on each step. */
typedef struct {
    const Mesh *mesh;
    uint16_t piece;
    Plan plan;
    const Lexicon *lexicon;
    Cloud cloud;
    Rim rim;
    Blocks pool;
    const float *gaps; /* squared, from each point of the pool to the rim */
    int first_step, step_count;
    QueryKeys *steps;
} Survey;

static void describe_step(void *context, uint32_t index, Arena *arena) {
    const Survey *survey = context;
    Scaling scaling = survey->cloud.scaling;
    int step = survey->first_step + (int)index;
    uint32_t most = survey->plan.keys_a_step;
    QueryKey *out = NEW_UNSET(arena, QueryKey, most);

    ArenaMark scratch = arena_mark(arena);
    float radius = step_radius(step, scaling);
    Blocks clear = clear_of_rim(survey->pool, survey->gaps, radius, arena);
    uint32_t count = fminf(step % STORED_STRIDE ? ODD_STEP_SHARE * most : most,
                           KEYS_A_SQUARE_RADIUS * clear.points / survey->pool.points / (radius * radius));
    Oriented *keys = NEW_UNSET(arena, Oriented, count);
    Matrix images = matrix_new(count, SPIN_BINS, arena);
    blocks_spread(clear, count, keys, arena);
    spin_images(&survey->cloud, radius, keys, images, arena);
    Matrix vectors = lexicon_reduce(survey->lexicon, images, arena);
    for (uint32_t k = 0; k < count; k++) {
        Vec3 place = vec3_along(scaling.centre, keys[k].place, scaling.size);
        out[k] = (QueryKey){.at = {place, keys[k].normal}, .step = step, .piece = survey->piece};
        quantise(survey->lexicon, matrix_row(vectors, k), &out[k]);
    }
    arena_release(arena, scratch);
    survey->steps[index] = (QueryKeys){out, count};
}

static void find_cloud_or_rim(void *context, uint32_t index, Arena *arena) {
    Survey *survey = context;
    if (index == 0)
        survey->cloud = cloud_of(survey->mesh, survey->plan.cloud, arena);
    else
        survey->rim = rim_of(survey->mesh, arena);
}

static void describe_piece(void *surveys, uint32_t piece, Arena *arena) {
    Survey *survey = (Survey *)surveys + piece;
    share_out(2, find_cloud_or_rim, survey, arena);
    Cloud cloud = survey->cloud;
    for (uint32_t i = 0; i < survey->rim.count; i++)
        survey->rim.at[i] = scaling_enter(cloud.scaling, survey->rim.at[i]);
    survey->pool = blocks_of(cloud.points, cloud.count, POOL, arena);
    survey->gaps = blocks_gaps(survey->pool, survey->rim.at, survey->rim.count, arena);
    survey->first_step = step_reaching(survey->plan.least_radius, cloud.scaling);
    survey->step_count = step_reaching(survey->plan.most_radius, cloud.scaling) - survey->first_step;
    survey->steps = NEW(arena, QueryKeys, survey->step_count);
    share_out(survey->step_count, describe_step, survey, arena);
}

/* Large radii meet the small ones of a shape that holds the query, and small ones the reverse. A component is
 * sought as a whole shape, and components share a budget by area. */
static Plan plan_for(Pieces pieces, uint32_t piece, double whole_area) {
    enum { WHOLE_KEYS = 240, COMPONENT_KEYS = 720, FEWEST_KEYS = 40, MOST_KEYS = 120 };
    if (piece == 0)
        return (Plan){0.055f, 0.44f, WHOLE_KEYS, SPIN_CLOUD};
    double keys = COMPONENT_KEYS * mesh_area(&pieces.at[piece]) / whole_area;
    return (Plan){0.1f, 0.2f, fmin(fmax(keys, FEWEST_KEYS), MOST_KEYS), COMPONENT_CLOUD};
}

QueryKeys query_keys(Pieces pieces, const Lexicon *lexicon, Arena *arena) {
    Survey *surveys = NEW(arena, Survey, pieces.count);
    double area = mesh_area(pieces.at);
    for (uint32_t p = 0; p < pieces.count; p++)
        surveys[p] = (Survey){&pieces.at[p], p, plan_for(pieces, p, area), .lexicon = lexicon};
    share_out(pieces.count, describe_piece, surveys, arena);

    QueryKey *keys = NULL;
    uint32_t count = 0;
    for (const Survey *survey = surveys; survey < surveys + pieces.count; survey++)
        for (const QueryKeys *step = survey->steps; step < survey->steps + survey->step_count; step++)
            for (uint32_t k = 0; k < step->count; k++)
                *APPEND(arena, keys, count) = step->at[k];
    return (QueryKeys){keys, count};
}
