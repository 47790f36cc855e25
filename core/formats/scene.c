#include "core/formats/scene.h"

#include "core/formats/limits.h"
#include "core/formats/warnings.h"

/* What a node flattens to, and how it is used. */
typedef struct {
    enum { UNSEEN, OPEN, COUNTED } state;
    uint32_t height;
    uint64_t points, faces, placements;
    uint32_t uses;
    const char *name;  /* where it is first used */
    double stretch[3]; /* of its axes, there */
} Tally;

/* `inner`, and then `outer`. */
static Affine affine_product(const Affine *outer, const Affine *inner) {
    Affine product = {0};
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 4; j++)
            for (int k = 0; k < 3; k++)
                product.rows[i][j] += outer->rows[i][k] * inner->rows[k][j];
        product.rows[i][3] += outer->rows[i][3];
    }
    return product;
}

static bool mirrors(const Affine *place) {
    const double(*m)[4] = place->rows;
    return m[0][0] * (m[1][1] * m[2][2] - m[1][2] * m[2][1]) +
               m[0][1] * (m[1][2] * m[2][0] - m[1][0] * m[2][2]) +
               m[0][2] * (m[1][0] * m[2][1] - m[1][1] * m[2][0]) <
           0;
}

static bool within_placements(uint64_t count, Error *error) {
    return count <= MOST_PLACEMENTS ||
           FAIL(error, ERROR_MESH_TOO_LARGE,
                "the model has more objects and placed copies than the limit of %d", MOST_PLACEMENTS);
}

Scene scene_new(Arena *arena, Error *error) {
    Scene scene = {.arena = arena, .error = error, .ids = table_new(g_str_hash, g_str_equal, NULL, arena)};
    scene_add_nodes(&scene, 1);
    return scene;
}

bool scene_add_nodes(Scene *scene, uint64_t count) {
    if (!within_placements(scene->node_count + count, scene->error))
        return false;
    for (; count > 0; count--)
        *APPEND(scene->arena, scene->nodes, scene->node_count) =
            (SceneNode){.soup = {.arena = scene->arena, .error = scene->error}};
    return true;
}

bool scene_place(Scene *scene, uint32_t parent, uint32_t child, Affine place) {
    SceneNode *node = &scene->nodes[parent];
    *APPEND(scene->arena, node->children, node->child_count) = (Placement){child, place};
    return within_placements(++scene->placement_count, scene->error);
}

bool scene_node_called(Scene *scene, const char *id, uint32_t *out) {
    const uint32_t *known = g_hash_table_lookup(scene->ids, id);
    *out = known ? *known : scene->node_count;
    if (!known)
        g_hash_table_insert(scene->ids, arena_printf(scene->arena, "%s", id),
                            NEW_COPY(scene->arena, uint32_t, 1, out));
    return known || scene_add_nodes(scene, 1);
}

const bool *scene_placed_nodes(const Scene *scene) {
    bool *is_placed = NEW(scene->arena, bool, scene->node_count);
    for (uint32_t n = 0; n < scene->node_count; n++)
        for (uint32_t c = 0; c < scene->nodes[n].child_count; c++)
            is_placed[scene->nodes[n].children[c].node] = true;
    return is_placed;
}

static bool count_node(const Scene *scene, Tally *tallies, uint32_t index, uint32_t depth) {
    const SceneNode *node = &scene->nodes[index];
    Tally *tally = &tallies[index];
    if (tally->state == OPEN)
        return FAIL(scene->error, ERROR_MESH_INVALID,
                    "an object contains itself: its components form a cycle");
    if (depth + tally->height > MOST_SCENE_DEPTH)
        return FAIL(scene->error, ERROR_MESH_TOO_LARGE, "objects are nested deeper than the limit of %d",
                    MOST_SCENE_DEPTH);
    if (tally->state == COUNTED)
        return true;
    *tally = (Tally){.state = OPEN, .points = node->soup.point_count, .faces = node->soup.face_count};
    for (uint32_t c = 0; c < node->child_count; c++) {
        if (!count_node(scene, tallies, node->children[c].node, depth + 1))
            return false;
        const Tally *below = &tallies[node->children[c].node];
        tally->points += below->points;
        tally->faces += below->faces;
        tally->placements += below->placements + 1;
        tally->height = below->height >= tally->height ? below->height + 1 : tally->height;
    }
    tally->state = COUNTED;
    return within_limits(tally->points, tally->faces, scene->error) &&
           within_placements(tally->placements, scene->error);
}

bool scene_check(const Scene *scene) {
    return count_node(scene, NEW(scene->arena, Tally, scene->node_count), SCENE_ROOT, 0);
}

/* Writes the placed soup from the given point and face of `to` on. The two may be the same. */
static void place_soup(const Soup *from, const Affine *place, Soup *to, uint32_t first_point,
                       uint32_t first_face) {
    const Affine m = *place;
    for (uint32_t p = 0; p < from->point_count; p++) {
        Point point = from->points[p];
        for (int i = 0; i < 3; i++)
            to->points[first_point + p].at[i] = m.rows[i][0] * point.at[0] + m.rows[i][1] * point.at[1] +
                                                m.rows[i][2] * point.at[2] + m.rows[i][3];
    }
    int turn = mirrors(place); /* a mirror image is wound the other way */
    for (uint32_t f = 0; f < from->face_count; f++) {
        const uint32_t *c = from->faces[f].corner;
        to->faces[first_face + f] =
            (Face){{first_point + c[0], first_point + c[1 + turn], first_point + c[2 - turn]}};
    }
}

/* `whole` has room for all, or else there is one mesh, which it takes over. */
static void flatten(Scene *scene, Tally *tallies, uint32_t index, const Affine *place, const char *name,
                    Soup *whole) {
    SceneNode *node = &scene->nodes[index];
    Tally *tally = &tallies[index];
    name = node->name && *node->name ? node->name : name;
    if (tally->uses++ == 0) {
        tally->name = name;
        for (int i = 0; i < 3; i++)
            tally->stretch[i] = hypot(hypot(place->rows[0][i], place->rows[1][i]), place->rows[2][i]);
    }
    if (node->soup.point_count && !whole->point_room) {
        *whole = node->soup;
        place_soup(whole, place, whole, 0, 0);
    } else if (node->soup.point_count) {
        place_soup(&node->soup, place, whole, whole->point_count, whole->face_count);
        whole->point_count += node->soup.point_count;
        whole->face_count += node->soup.face_count;
    }
    for (uint32_t c = 0; c < node->child_count; c++) {
        Affine inner = affine_product(place, &node->children[c].place);
        flatten(scene, tallies, node->children[c].node, &inner, name, whole);
    }
}

static const char *name_of(const Tally *tally, uint32_t number, Arena *arena) {
    return tally->name ? arena_printf(arena, "%.*s", MOST_PATH_BYTES, tally->name)
                       : arena_printf(arena, "part %u", number);
}

static bool list_parts(Scene *scene, const Tally *tallies, double unit, Reading *out) {
    for (uint32_t n = 0; n < scene->node_count; n++) {
        Soup *soup = &scene->nodes[n].soup;
        const double *s = tallies[n].stretch;
        if (!tallies[n].uses || !soup->face_count)
            continue;
        if (out->part_count == MOST_PARTS)
            return FAIL(scene->error, ERROR_MESH_TOO_LARGE,
                        "the model has more distinct parts than the limit of %d", MOST_PARTS);
        place_soup(soup, &(Affine){{{s[0]}, {0, s[1]}, {0, 0, s[2]}}}, soup, 0, 0);
        ModelPart part = {.name = name_of(&tallies[n], out->part_count + 1, scene->arena),
                          .count = tallies[n].uses};
        if (soup_finish(soup, unit, &part.model)) /* one without area is no part, and no fault of the whole */
            *APPEND(scene->arena, out->parts, out->part_count) = part;
    }
    return true;
}

bool scene_finish(Scene *scene, ReadOptions options, Reading *out) {
    Tally *tallies = NEW(scene->arena, Tally, scene->node_count), *all = &tallies[SCENE_ROOT];
    if (!count_node(scene, tallies, SCENE_ROOT, 0))
        return false;
    bool is_single = false;
    for (uint32_t n = 0; n < scene->node_count; n++) {
        SceneNode *node = &scene->nodes[n];
        if (tallies[n].state == UNSEEN)
            continue;
        if (node->soup.polygon_count && !soup_triangulate(&node->soup))
            return false;
        if (node->is_elsewhere)
            reading_add_missing(out, node->name, scene->arena);
        is_single |= node->soup.point_count == all->points;
    }
    reading_warn_of_missing(out, scene->arena);
    if (out->missing_count && !all->faces)
        return FAIL(scene->error, ERROR_MESH_INCOMPLETE, "the file has no geometry of its own; %s",
                    out->warning);

    Soup whole = {.arena = scene->arena, .error = scene->error};
    if (!is_single && !soup_reserve(&whole, all->points, all->faces))
        return false;
    flatten(scene, tallies, SCENE_ROOT, &AFFINE_IDENTITY, NULL, &whole);
    bool splits = options.split && !is_single;
    for (uint32_t n = 0; n < scene->node_count && !is_single && !splits; n++) {
        arena_free(scene->arena, scene->nodes[n].soup.points);
        arena_free(scene->arena, scene->nodes[n].soup.faces);
    }
    return soup_finish(&whole, options.unit, &out->model) &&
           (!splits || list_parts(scene, tallies, options.unit, out));
}
