/* 3MF: the core specification, and the production extension, whose `path` puts objects in other model files
 * of the same package. */
#include "core/formats/threemf.h"

#include "core/base/table.h"
#include "core/formats/readers.h"
#include "core/formats/text.h"

typedef struct {
    int64_t key; /* the entry above the id */
    uint32_t node;
    bool is_defined, is_aid;
} Object;

typedef struct {
    ThreeMf model;
    Object **objects;
    int64_t *entries; /* the model files that have been named, in the order in which they are read */
    bool *is_named;   /* for each entry of the package */
    uint32_t object_count, entry_count;
    GHashTable *absent; /* from a path that the package lacks to its node */
    uint64_t points, faces;
    bool has_beams;

    int64_t entry;  /* being read */
    Object *object; /* being read, or NULL */
    int object_depth;
    double unit;
} Reading3mf;

bool threemf_detect(Bytes file) {
    if (!STARTS_WITH(file, "PK\3\4"))
        return false;
    SCOPED_ARENA(arena);
    Package package;
    if (package_open(file, &arena, &package, &(Error){0}))
        return package_find(&package, "3D/3dmodel.model") != NO_ENTRY ||
               (package_find(&package, "_rels/.rels") != NO_ENTRY && package_has_suffix(&package, ".model"));
    /* Of a file that is cut off, only the first entry is surely its own, and not one of a 3MF stored inside
     * it. */
    enum { NAME_AT = 30 };
    static const char *const FIRST_NAMES[] = {"3D/", "_rels/", "[Content_Types].xml", "Metadata/"};
    for (size_t i = 0; i < COUNT_OF(FIRST_NAMES); i++)
        if (bytes_have_at(file, NAME_AT, FIRST_NAMES[i], strlen(FIRST_NAMES[i])))
            return bytes_contain(file, ".model"); /* office documents start alike */
    return false;
}

SceneNode *threemf_root_object(const ThreeMf *model, const char *id) {
    uint32_t number;
    const Object *object = threemf_number(id, &number)
                               ? g_hash_table_lookup(model->objects, &(int64_t){model->root << 32 | number})
                               : NULL;
    return object ? &model->scene.nodes[object->node] : NULL;
}

/* An object is made where it is first mentioned, which may be before it is defined. */
static Object *mention(Reading3mf *reading, int64_t entry, const char *id, Error *error) {
    Scene *scene = &reading->model.scene;
    uint32_t number;
    if (!threemf_number(id, &number)) {
        error_set(error, ERROR_MESH_INVALID, "an object's id is missing, or not a whole number");
        return NULL;
    }
    Object wanted = {.key = entry << 32 | number, .node = scene->node_count};
    Object *object = g_hash_table_lookup(reading->model.objects, &wanted.key);
    if (object || !scene_add_nodes(scene, 1))
        return object;
    object = *APPEND(scene->arena, reading->objects, reading->object_count) =
        NEW_COPY(scene->arena, Object, 1, &wanted);
    g_hash_table_insert(reading->model.objects, &object->key, object);
    if (!reading->is_named[entry])
        *APPEND(scene->arena, reading->entries, reading->entry_count) = entry;
    reading->is_named[entry] = true;
    return object;
}

static bool read_unit(Reading3mf *reading, const char *name, Error *error) {
    static const struct {
        const char *name;
        double millimetres;
    } UNITS[] = {{"micron", 1e-3}, {"millimeter", 1}, {"centimeter", 10},
                 {"inch", 25.4},   {"foot", 304.8},   {"meter", 1000}};
    for (size_t u = 0; u < COUNT_OF(UNITS); u++)
        if (g_ascii_strcasecmp(name ? name : "millimeter", UNITS[u].name) == 0) {
            reading->unit = UNITS[u].millimetres;
            return true;
        }
    return FAIL(error, ERROR_MESH_INVALID, "the unit \"%.40s\" is not one of 3MF's", name);
}

static bool read_object(Reading3mf *reading, const XmlElement *element, Error *error) {
    Object *object = reading->object = mention(reading, reading->entry, xml_attribute(element, "id"), error);
    if (!object)
        return false;
    if (object->is_defined)
        return FAIL(error, ERROR_MESH_INVALID, "two objects have the id %u", (uint32_t)object->key);
    const char *name = xml_attribute(element, "name"), *type = xml_attribute(element, "type");
    object->is_defined = true;
    object->is_aid = equals(type, "other");
    reading->object_depth = element->depth;
    if (name)
        reading->model.scene.nodes[object->node].name = arena_printf(reading->model.scene.arena, "%s", name);
    return true;
}

/* Twelve numbers: the images of the three axes, and then the shift. */
static bool read_transform(const char *numbers, Affine *out, Error *error) {
    *out = AFFINE_IDENTITY;
    Text text = text_of_string(numbers ? numbers : "");
    if (!text_more(&text))
        return true;
    for (int i = 0; i < 12; i++)
        if (!text_more(&text) || !text_number(&text, &out->rows[i % 3][i / 3]))
            return FAIL(error, ERROR_MESH_INVALID, "a transform is not twelve numbers");
    return true;
}

static bool place_absent(Reading3mf *reading, uint32_t parent, const char *path) {
    Scene *scene = &reading->model.scene;
    if (g_hash_table_contains(reading->absent, path))
        return true;
    if (!scene_add_nodes(scene, 1))
        return false;
    char *name = arena_printf(scene->arena, "%s", path);
    g_hash_table_add(reading->absent, name);
    scene->nodes[scene->node_count - 1].name = name;
    scene->nodes[scene->node_count - 1].is_elsewhere = true;
    return scene_place(scene, parent, scene->node_count - 1, AFFINE_IDENTITY);
}

static bool read_placement(Reading3mf *reading, uint32_t parent, const XmlElement *element, Error *error) {
    const char *path = xml_attribute(element, "path");
    int64_t entry = path && *path ? package_find(&reading->model.package, path) : reading->entry;
    if (entry == NO_ENTRY)
        return place_absent(reading, parent, path);
    const Object *object = mention(reading, entry, xml_attribute(element, "objectid"), error);
    Affine place;
    return object && read_transform(xml_attribute(element, "transform"), &place, error) &&
           scene_place(&reading->model.scene, parent, object->node, place);
}

static bool visit_element(void *context, const XmlElement *element, Error *error) {
    Reading3mf *reading = context;
    if (reading->object && element->depth > reading->object_depth) {
        Soup *soup = &reading->model.scene.nodes[reading->object->node].soup;
        if (strcmp(element->name, "triangle") == 0)
            return within_limits(0, ++reading->faces, error) && threemf_triangle(soup, element, error);
        if (strcmp(element->name, "vertex") == 0)
            return within_limits(++reading->points, 0, error) && threemf_vertex(soup, element, error);
        reading->has_beams |= strcmp(element->name, "beam") == 0;
        return strcmp(element->name, "component") != 0 ||
               read_placement(reading, reading->object->node, element, error);
    }
    reading->object = NULL;
    if (strcmp(element->name, "object") == 0)
        return read_object(reading, element, error);
    if (reading->entry != reading->model.root)
        return true;
    if (element->depth == 0)
        return read_unit(reading, xml_attribute(element, "unit"), error);
    return strcmp(element->name, "item") != 0 || read_placement(reading, SCENE_ROOT, element, error);
}

static size_t take_plain(void *context, Bytes rest, int depth) {
    Reading3mf *reading = context;
    if (!reading->object || depth <= reading->object_depth)
        return 0;
    Soup *soup = &reading->model.scene.nodes[reading->object->node].soup;
    uint32_t points = soup->point_count, faces = soup->face_count;
    size_t taken = threemf_take_plain(soup, rest);
    reading->points += soup->point_count - points;
    reading->faces += soup->face_count - faces;
    return taken;
}

/* An object of the type "other" is not to be built. A few writers give that type to all. */
static void drop_aids(Reading3mf *reading) {
    SceneNode *nodes = reading->model.scene.nodes;
    bool has_model = false;
    for (uint32_t o = 0; o < reading->object_count; o++)
        has_model |= !reading->objects[o]->is_aid && nodes[reading->objects[o]->node].soup.face_count;
    for (uint32_t o = 0; o < reading->object_count && has_model; o++) {
        Soup *soup = &nodes[reading->objects[o]->node].soup;
        if (reading->objects[o]->is_aid)
            soup->point_count = soup->face_count = 0;
    }
}

static bool read_models(Reading3mf *reading, Error *error) {
    ThreeMf *model = &reading->model;
    reading->is_named = NEW(model->scene.arena, bool, zip_get_num_entries(model->package.zip, 0));
    reading->is_named[model->root] = true;
    *APPEND(model->scene.arena, reading->entries, reading->entry_count) = model->root;
    for (uint32_t e = 0; e < reading->entry_count; e++) {
        reading->entry = reading->entries[e];
        reading->object = NULL;
        if (!package_parse(&model->package, reading->entry, (XmlVisitor){visit_element, take_plain, reading}))
            return false;
    }
    for (uint32_t o = 0; o < reading->object_count; o++)
        if (!reading->objects[o]->is_defined)
            return FAIL(error, ERROR_MESH_INVALID, "the 3MF places object %u, which it does not define",
                        (uint32_t)reading->objects[o]->key);
    return true;
}

bool threemf_read(Bytes file, ReadOptions options, Arena *arena, Reading *out, Error *error) {
    Reading3mf reading = {.model = {.scene = scene_new(arena, error),
                                    .objects = table_new(g_int64_hash, g_int64_equal, NULL, arena)},
                          .absent = table_new(g_str_hash, g_str_equal, NULL, arena)};
    ThreeMf *model = &reading.model;
    if (!package_open(file, arena, &model->package, error))
        return false;
    if ((model->root = package_root(&model->package)) == NO_ENTRY)
        return FAIL(error, ERROR_MESH_INVALID, "the 3MF does not say which of its files is the model");
    if (!read_models(&reading, error) || !scene_check(&model->scene))
        return false;
    if (!reading.faces && package_has_suffix(&model->package, ".gcode"))
        return FAIL(error, ERROR_MESH_NO_SURFACE,
                    "this 3MF is a sliced plate, with G-code and no mesh: send the project or the model");
    if (!model->scene.nodes[SCENE_ROOT].child_count)
        return FAIL(error, ERROR_MESH_EMPTY, "the 3MF has an empty build: it places no objects");
    if (reading.has_beams && !reading.faces)
        return FAIL(error, ERROR_UNSUPPORTED, "the 3MF has only a beam lattice: export it as a mesh");
    if (reading.has_beams)
        out->warning = "a beam lattice was left out";
    drop_aids(&reading);
    threemf_apply_slicer_settings(model);
    options.unit = reading.unit;
    return scene_finish(&model->scene, options, out);
}
