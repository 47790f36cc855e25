/* The settings that slicers keep beside a 3MF's model. Both kinds list <object id> with a <metadata
 * key="name">, and say which of its volumes only steer the slicing: PrusaSlicer's in <volume firstid lastid>,
 * a run of the object's triangles; Bambu Studio's and OrcaSlicer's in <part subtype>, one for each of its
 * components. */
#include "core/formats/threemf.h"

#include "core/formats/binary.h"

typedef struct {
    ThreeMf *model;
    SceneNode *object;
    uint32_t first, end; /* the triangles of the latest volume that have not been dropped */
    GHashTable *seen;    /* objects */
    uint32_t component;  /* the next */
    uint32_t nothing;    /* a node without faces */
} Settings;

enum { OBJECT_DEPTH = 1 };

static void enter_volume(Settings *settings, const XmlElement *element) {
    uint32_t first, last;
    /* Volumes come in order, so no triangle is visited twice. */
    bool is_sound = threemf_number(xml_attribute(element, "firstid"), &first) &&
                    threemf_number(xml_attribute(element, "lastid"), &last) && first >= settings->end &&
                    first <= last && last < settings->object->soup.face_count;
    settings->first = is_sound ? first : settings->end;
    settings->end = is_sound ? last + 1 : settings->end;
}

static void enter_part(Settings *settings, const XmlElement *element) {
    const char *kind = xml_attribute(element, "subtype");
    SceneNode *object = settings->object;
    if (settings->component == object->child_count)
        return;
    if (kind && !equals(kind, "normal_part"))
        object->children[settings->component].node = settings->nothing;
    settings->component++;
}

static void enter_object(Settings *settings, const XmlElement *element) {
    const char *id = equals(element->name, "object") ? xml_attribute(element, "id") : NULL;
    SceneNode *object = threemf_root_object(settings->model, id);
    settings->object = object && g_hash_table_add(settings->seen, object) ? object : NULL;
    settings->first = settings->end = settings->component = 0;
}

static bool visit_setting(void *context, const XmlElement *element, __attribute__((unused)) Error *error) {
    Settings *settings = context;
    if (element->depth == OBJECT_DEPTH)
        enter_object(settings, element);
    if (!settings->object)
        return true;
    const char *key = xml_attribute(element, "key"), *value = xml_attribute(element, "value");
    if (equals(element->name, "volume"))
        enter_volume(settings, element);
    else if (equals(element->name, "part"))
        enter_part(settings, element);
    else if (element->depth == OBJECT_DEPTH + 1 && equals(key, "name") && value)
        settings->object->name = arena_printf(settings->model->scene.arena, "%s", value);
    else if ((equals(key, "volume_type") && !equals(value, "ModelPart")) ||
             (equals(key, "modifier") && equals(value, "1")))
        for (; settings->first < settings->end; settings->first++)
            settings->object->soup.faces[settings->first] = (Face){0}; /* no area, so the clean-up drops it */
    return true;
}

void threemf_apply_slicer_settings(ThreeMf *model) {
    static const char *const FILES[] = {"Metadata/Slic3r_PE_model.config", "Metadata/model_settings.config"};
    uint32_t nothing = model->scene.node_count;
    if (!scene_add_nodes(&model->scene, 1))
        return;
    for (size_t f = 0; f < COUNT_OF(FILES); f++) {
        int64_t entry = package_find(&model->package, FILES[f]);
        Settings settings = {
            .model = model, .nothing = nothing, .seen = table_new(NULL, NULL, NULL, model->scene.arena)};
        if (entry != NO_ENTRY) /* the model stands without them, so a fault here is passed over */
            package_parse(&model->package, entry, (XmlVisitor){.visit = visit_setting, .context = &settings});
    }
}
