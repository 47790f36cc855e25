#include "core/match/parts/query.h"

#include <string.h>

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

/* For each point of the pool, the squared distance to where the surface is cut open. */
static float *rim_gaps(const Mesh *mesh, Scaling scaling, Blocks pool, Arena *arena) {
    Edges edges = mesh_edges(mesh, arena);
    uint32_t *uses = NEW(arena, uint32_t, edges.count), open = 0, count = 0;
    for (size_t side = 0; side < 3 * (size_t)mesh->face_count; side++)
        uses[edges.of_side[side]]++;
    for (uint32_t e = 0; e < edges.count; e++)
        open += uses[e] == 1;
    Vec3 *rim = NEW_UNSET(arena, Vec3, MOST_RIM_POINTS);
    for (uint32_t e = 0, met = 0, stride = open / MOST_RIM_POINTS + 1; e < edges.count; e++)
        if (uses[e] == 1 && met++ % stride == 0) {
            Vec3 ends = vec3_add(mesh->points[edges.ends[e].low], mesh->points[edges.ends[e].high]);
            rim[count++] = scaling_enter(scaling, vec3_scale(ends, 0.5f));
        }
    return blocks_gaps(pool, rim, count, arena);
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

/* Writes a piece's keys, and returns their number. */
static uint32_t describe(const Mesh *mesh, uint16_t piece, Plan plan, const Lexicon *lexicon, QueryKey *out,
                         Arena *arena) {
    Cloud cloud = cloud_of(mesh, plan.cloud, arena);
    Blocks pool = blocks_of(cloud.points, cloud.count, POOL, arena);
    const float *gaps = rim_gaps(mesh, cloud.scaling, pool, arena);
    uint32_t total = 0;
    for (int step = step_reaching(plan.least_radius, cloud.scaling);
         step < step_reaching(plan.most_radius, cloud.scaling); step++) {
        float radius = step_radius(step, cloud.scaling);
        Blocks clear = clear_of_rim(pool, gaps, radius, arena);
        uint32_t count = fminf(step % STORED_STRIDE ? ODD_STEP_SHARE * plan.keys_a_step : plan.keys_a_step,
                               KEYS_A_SQUARE_RADIUS * clear.points / pool.points / (radius * radius));
        Oriented *keys = NEW_UNSET(arena, Oriented, count);
        Matrix images = matrix_new(count, SPIN_BINS, arena);
        blocks_spread(clear, count, keys, arena);
        spin_images(&cloud, radius, keys, images, arena);
        Matrix vectors = lexicon_reduce(lexicon, images, arena);
        for (uint32_t k = 0; k < count; k++) {
            Vec3 place = vec3_along(cloud.scaling.centre, keys[k].place, cloud.scaling.size);
            out[total] = (QueryKey){.at = {place, keys[k].normal}, .step = step, .piece = piece};
            quantise(lexicon, matrix_row(vectors, k), &out[total++]);
        }
    }
    return total;
}

QueryKeys query_keys(Pieces pieces, const Lexicon *lexicon, Arena *arena) {
    enum { MOST_STEPS = 13, COMPONENT_KEYS = 720, FEWEST_KEYS = 40, MOST_KEYS = 120 };
    /* Large radii meet the small ones of a shape that holds the query, and small ones the reverse. */
    const Plan whole = {
        .least_radius = 0.055f, .most_radius = 0.44f, .keys_a_step = 240, .cloud = SPIN_CLOUD};
    /* A component is sought as a whole shape. They share a budget by area. */
    Plan component = {.least_radius = 0.1f, .most_radius = 0.2f, .cloud = COMPONENT_CLOUD};
    double area = mesh_area(pieces.at);
    QueryKey *keys = NULL;
    uint32_t count = 0;
    for (uint32_t p = 0; p < pieces.count; p++) {
        component.keys_a_step =
            fmin(fmax(COMPONENT_KEYS * mesh_area(&pieces.at[p]) / area, FEWEST_KEYS), MOST_KEYS);
        Plan plan = p ? component : whole;
        keys = arena_resize(arena, keys, count + MOST_STEPS * plan.keys_a_step, sizeof *keys);
        ArenaMark scratch = arena_mark(arena);
        count += describe(&pieces.at[p], p, plan, lexicon, &keys[count], arena);
        arena_release(arena, scratch);
    }
    return (QueryKeys){keys, count};
}
