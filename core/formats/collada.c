/* What is checked of a Collada file before assimp gets it: assimp copies each instance of a node as it goes,
 * so a cycle, or nodes that double at each level, would end only with its memory. */
#include "core/formats/limits.h"
#include "core/formats/readers.h"
#include "core/formats/scene.h"
#include "core/formats/text.h"
#include "core/formats/xml.h"

typedef struct {
    Scene scene;
    uint32_t parents[MOST_XML_DEPTH + 1]; /* the node that an element at each depth lies in */
    uint64_t file_size;
} Survey;

bool collada_detect(Bytes file) {
    enum { LOOKED_AT = 4096 };
    Text text = text_of(bytes_head(file, LOOKED_AT));
    return text_more(&text) && *text.at == '<' && bytes_contain(bytes_head(file, LOOKED_AT), "<COLLADA");
}

static bool visit_element(void *context, const XmlElement *element, Error *error) {
    Survey *survey = context;
    uint32_t parent = survey->parents[element->depth], *inner = &survey->parents[element->depth + 1], target;
    *inner = parent;
    const char *count = xml_attribute(element, "count"), *url = xml_attribute(element, "url");
    if (count && g_ascii_strtoull(count, NULL, 10) > survey->file_size)
        return FAIL(error, ERROR_MESH_INVALID, "the count %.20s is false: the file is too short for it",
                    count);
    Scene *scene = &survey->scene;
    const char *id = xml_attribute(element, "id");
    if (id && strcmp(element->name, "node") == 0)
        return scene_node_called(scene, id, inner) &&
               (*inner == parent || scene_place(scene, parent, *inner, AFFINE_IDENTITY));
    if (url && *url == '#' && strcmp(element->name, "instance_node") == 0)
        return scene_node_called(scene, url + 1, &target) &&
               scene_place(scene, parent, target, AFFINE_IDENTITY);
    return true;
}

bool collada_read(Bytes file, ReadOptions options, Arena *arena, Reading *out, Error *error) {
    ArenaMark before = arena_mark(arena);
    Survey survey = {.scene = scene_new(arena, error), .file_size = file.size};
    if (!xml_parse(file, "the Collada file", (XmlVisitor){.visit = visit_element, .context = &survey}, arena,
                   error) ||
        !scene_check(&survey.scene))
        return false;
    arena_release(arena, before);
    return assimp_read(file, options, arena, out, error);
}
