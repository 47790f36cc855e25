/* glTF 2.0: the default scene, in its rest pose. The scene's nodes are the root, glTF's nodes, and its
 * meshes. */
#include "core/formats/gltf.h"

#include <inttypes.h>

#include "core/formats/limits.h"
#include "core/formats/readers.h"
#include "core/formats/scene.h"

enum { MODE_TRIANGLES = 4, MODE_STRIP, MODE_FAN };

typedef struct {
    Gltf *gltf;
    Scene scene;
    uint32_t first_mesh; /* among the scene's nodes */
    uint32_t *part_of;   /* for each mesh, the first one with the same geometry */
    bool has_points;
} Import;

static bool read_numbers(const Gltf *gltf, const json_t *node, const char *name, double *out, size_t count) {
    const json_t *list = json_object_get(node, name);
    if (list && json_array_size(list) != count)
        return FAIL(gltf->error, ERROR_MESH_INVALID, "a node's %s is not %zu numbers", name, count);
    for (size_t i = 0; list && i < count; i++)
        out[i] = json_number_value(json_array_get(list, i));
    return true;
}

/* Translation, rotation (a quaternion x y z w) and scale, in the order of these names. */
typedef struct {
    double values[3][4];
} Pose;
static const Pose REST = {{{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}};
static const struct {
    const char *of_node, *of_instance;
    int width;
} POSE_MEMBERS[] = {{"translation", "TRANSLATION", 3}, {"rotation", "ROTATION", 4}, {"scale", "SCALE", 3}};

static Affine affine_of(const Pose *pose) {
    const double *q = pose->values[1];
    double x = q[0], y = q[1], z = q[2], w = q[3], square = x * x + y * y + z * z + w * w,
           s = square ? 2 / square : 0;
    Affine place = {{{1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)},
                     {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)},
                     {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y)}}};
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++)
            place.rows[i][j] *= pose->values[2][j];
        place.rows[i][3] = pose->values[0][i];
    }
    return place;
}

static bool read_place(const Gltf *gltf, const json_t *node, Affine *out) {
    Pose pose = REST;
    for (size_t m = 0; m < COUNT_OF(POSE_MEMBERS); m++)
        if (!read_numbers(gltf, node, POSE_MEMBERS[m].of_node, pose.values[m], POSE_MEMBERS[m].width))
            return false;
    *out = affine_of(&pose);
    double columns[16];
    if (!json_object_get(node, "matrix"))
        return true;
    if (!read_numbers(gltf, node, "matrix", columns, COUNT_OF(columns)))
        return false;
    for (int i = 0; i < 12; i++)
        out->rows[i / 4][i % 4] = columns[4 * (i % 4) + i / 4];
    return true;
}

static bool place_node(Import *import, uint32_t parent, const json_t *index) {
    const json_t *node = gltf_item(import->gltf, "nodes", index);
    Affine place;
    return node && read_place(import->gltf, node, &place) &&
           scene_place(&import->scene, parent, 1 + (uint32_t)json_number_value(index), place);
}

static bool place_nodes(Import *import, uint32_t parent, const json_t *indices) {
    for (size_t i = 0; i < json_array_size(indices); i++)
        if (!place_node(import, parent, json_array_get(indices, i)))
            return false;
    return true;
}

/* Once, or as often as EXT_mesh_gpu_instancing says. */
static bool place_mesh(Import *import, uint32_t parent, const json_t *node) {
    const json_t *index = json_object_get(node, "mesh");
    const json_t *instances = json_object_get(gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    if (!gltf_item(import->gltf, "meshes", index))
        return false;
    Accessor columns[COUNT_OF(POSE_MEMBERS)] = {0};
    uint32_t count = 1;
    for (size_t m = 0; m < COUNT_OF(columns); m++) {
        const json_t *accessor = json_object_get(instances, POSE_MEMBERS[m].of_instance);
        if (accessor && !gltf_accessor(import->gltf, accessor, POSE_MEMBERS[m].width, &columns[m]))
            return false;
        count = accessor ? columns[m].count : count;
    }
    for (uint32_t i = 0; i < count; i++) {
        Pose pose = REST;
        for (size_t m = 0; m < COUNT_OF(columns); m++)
            for (int k = 0; i < columns[m].count && k < POSE_MEMBERS[m].width; k++)
                pose.values[m][k] = accessor_value(&columns[m], i, k);
        if (!scene_place(&import->scene, parent,
                         import->first_mesh + import->part_of[(size_t)json_number_value(index)],
                         affine_of(&pose)))
            return false;
    }
    return true;
}

/* A file without scenes is a library: it shows the nodes that have no parent or, without nodes, its meshes.
 */
static bool place_library(Import *import) {
    Scene *scene = &import->scene;
    const bool *has_parent = scene_placed_nodes(scene);
    const json_t *nodes = json_object_get(import->gltf->root, "nodes");
    for (uint32_t n = 1; n < (import->first_mesh > 1 ? import->first_mesh : scene->node_count); n++) {
        Affine place;
        if (!has_parent[n] && !(read_place(import->gltf, json_array_get(nodes, n - 1), &place) &&
                                scene_place(scene, SCENE_ROOT, n, place)))
            return false;
    }
    return true;
}

/* Writers repeat a mesh for each material that it comes in, and Open CASCADE for each time that it is placed.
 */
static uint32_t *find_equal_meshes(const json_t *meshes, Arena *arena) {
    uint32_t *first = NEW_UNSET(arena, uint32_t, json_array_size(meshes));
    GHashTable *seen = table_new(g_str_hash, g_str_equal, g_free, arena);
    for (uint32_t m = 0; m < json_array_size(meshes); m++) {
        const json_t *primitives = json_object_get(json_array_get(meshes, m), "primitives");
        GString *key = g_string_new("");
        for (size_t p = 0; p < json_array_size(primitives); p++) {
            const json_t *primitive = json_array_get(primitives, p);
            g_string_append_printf(
                key, "%" PRIu64 " %" PRIu64 " %" PRIu64 ",",
                gltf_count(json_object_get(primitive, "attributes"), "POSITION", GLTF_BAD_COUNT),
                gltf_count(primitive, "indices", GLTF_BAD_COUNT),
                gltf_count(primitive, "mode", MODE_TRIANGLES));
        }
        const uint32_t *known = g_hash_table_lookup(seen, key->str);
        first[m] = known ? *known : m;
        g_hash_table_insert(seen, g_string_free(key, false), &first[m]);
    }
    return first;
}

static bool read_hierarchy(Import *import) {
    const json_t *root = import->gltf->root, *nodes = json_object_get(root, "nodes");
    const json_t *meshes = json_object_get(root, "meshes"), *scenes = json_object_get(root, "scenes");
    if (!scene_add_nodes(&import->scene, json_array_size(nodes) + json_array_size(meshes)))
        return false;
    import->first_mesh = 1 + json_array_size(nodes);
    import->part_of = find_equal_meshes(meshes, import->scene.arena);
    for (uint32_t m = 0; m < json_array_size(meshes); m++)
        import->scene.nodes[import->first_mesh + m].name = json_text_at(json_array_get(meshes, m), "name");
    for (uint32_t n = 1; n < import->first_mesh; n++) {
        const json_t *node = json_array_get(nodes, n - 1);
        import->scene.nodes[n].name = json_text_at(node, "name");
        if (!place_nodes(import, n, json_object_get(node, "children")) ||
            (json_object_get(node, "mesh") && !place_mesh(import, n, node)))
            return false;
    }
    if (!json_array_size(scenes))
        return place_library(import);
    const json_t *chosen = json_object_get(root, "scene");
    chosen = chosen ? gltf_item(import->gltf, "scenes", chosen) : json_array_get(scenes, 0);
    return chosen && place_nodes(import, SCENE_ROOT, json_object_get(chosen, "nodes"));
}

static uint64_t triangles_of(uint64_t mode, uint64_t corners) {
    return mode == MODE_TRIANGLES                                    ? corners / 3
           : (mode == MODE_STRIP || mode == MODE_FAN) && corners > 2 ? corners - 2
                                                                     : 0;
}

static const json_t *positions_of(const json_t *primitive) {
    return json_object_get(json_object_get(primitive, "attributes"), "POSITION");
}

static Point point_at(const Accessor *positions, size_t row) {
    return (Point){{accessor_value(positions, row, 0), accessor_value(positions, row, 1),
                    accessor_value(positions, row, 2)}};
}

/* Adds the points, and gives the number in the soup of each corner in turn. Primitives may share one long
 * list of positions, so where there are fewer corners than positions, each corner brings its own. */
static bool read_corners(Soup *soup, const Accessor *positions, const Accessor *indices, uint32_t *corners) {
    bool own_points = indices->count < positions->count;
    if (!soup_reserve(soup, own_points ? indices->count : positions->count, 0))
        return false;
    for (uint32_t c = 0; c < indices->count; c++) {
        double index = indices->data ? accessor_value(indices, c, 0) : c;
        if (!(index >= 0 && index < positions->count))
            return FAIL(soup->error, ERROR_MESH_INVALID,
                        "a mesh has the vertex index %.0f, out of range for %u vertices", index,
                        positions->count);
        corners[c] = soup->point_count + (own_points ? 0 : (uint32_t)index);
        if (own_points)
            soup->points[soup->point_count++] = point_at(positions, index);
    }
    for (uint32_t p = 0; !own_points && p < positions->count; p++)
        soup->points[soup->point_count++] = point_at(positions, p);
    return true;
}

static bool read_primitive(Import *import, const json_t *primitive, Soup *soup) {
    uint64_t mode = gltf_count(primitive, "mode", MODE_TRIANGLES);
    import->has_points |= mode == 0;
    if (!triangles_of(mode, 3) || !positions_of(primitive))
        return true;
    Accessor positions, indices;
    if (!gltf_accessor(import->gltf, positions_of(primitive), 3, &positions))
        return false;
    indices = (Accessor){.count = positions.count};
    const json_t *index = json_object_get(primitive, "indices");
    if (index && !gltf_accessor(import->gltf, index, 1, &indices))
        return false;
    uint32_t *c = NEW_UNSET(soup->arena, uint32_t, indices.count), count = triangles_of(mode, indices.count);
    if (!read_corners(soup, &positions, &indices, c) || !soup_reserve(soup, 0, count))
        return false;
    for (uint32_t t = 0; t < count; t++)
        soup->faces[soup->face_count++] =
            mode == MODE_TRIANGLES ? (Face){{c[3 * t], c[3 * t + 1], c[3 * t + 2]}}
            : mode == MODE_STRIP   ? (Face){{c[t], c[t + 1 + t % 2], c[t + 2 - t % 2]}}
                                   : (Face){{c[0], c[t + 1], c[t + 2]}};
    arena_free(soup->arena, c);
    return true;
}

/* What the accessors say, before any memory is taken: many primitives may name the same ones. */
static bool check_counts(const Gltf *gltf, bool *needs_draco) {
    const json_t *meshes = json_object_get(gltf->root, "meshes");
    uint64_t triangles = 0;
    for (size_t m = 0; m < json_array_size(meshes); m++) {
        const json_t *primitives = json_object_get(json_array_get(meshes, m), "primitives");
        for (size_t p = 0; p < json_array_size(primitives); p++) {
            const json_t *primitive = json_array_get(primitives, p),
                         *indices = json_object_get(primitive, "indices");
            const json_t *corners = gltf_item(gltf, "accessors", indices ? indices : positions_of(primitive));
            triangles +=
                triangles_of(gltf_count(primitive, "mode", MODE_TRIANGLES), gltf_count(corners, "count", 0));
            *needs_draco |= gltf_extension(primitive, "KHR_draco_mesh_compression") != NULL;
            if (!within_limits(0, triangles, gltf->error))
                return false;
        }
    }
    return true;
}

static bool read_meshes(Import *import) {
    const json_t *meshes = json_object_get(import->gltf->root, "meshes");
    uint64_t faces = 0;
    for (size_t m = 0; m < json_array_size(meshes); m++) {
        const json_t *primitives = json_object_get(json_array_get(meshes, m), "primitives");
        Soup *soup = &import->scene.nodes[import->first_mesh + m].soup;
        for (size_t p = 0; import->part_of[m] == m && p < json_array_size(primitives); p++)
            if (!read_primitive(import, json_array_get(primitives, p), soup))
                return false;
        faces += soup->face_count;
    }
    return faces || !import->has_points ||
           FAIL(import->gltf->error, ERROR_MESH_NO_SURFACE,
                "the file has only points: a point cloud must be meshed first");
}

/* assimp would look for the files of the buffers by itself, and say less when it finds none. */
static bool check_buffers(Gltf *gltf) {
    const json_t *views = json_object_get(gltf->root, "bufferViews");
    for (size_t v = 0; v < json_array_size(views); v++)
        if (!gltf_buffer(gltf, json_object_get(json_array_get(views, v), "buffer"), &(Bytes){0}))
            return false;
    return true;
}

bool gltf_read(Bytes file, ReadOptions options, Arena *arena, Reading *out, Error *error) {
    Gltf gltf;
    Import import = {.gltf = &gltf, .scene = scene_new(arena, error)};
    bool needs_draco = false;
    if (!gltf_open(file, arena, &gltf, error) || !check_counts(&gltf, &needs_draco) ||
        !read_hierarchy(&import) || !scene_check(&import.scene))
        return false;
    if (needs_draco)
        return check_buffers(&gltf) && assimp_read(file, options, arena, out, error);
    return read_meshes(&import) && scene_finish(&import.scene, options, out);
}
