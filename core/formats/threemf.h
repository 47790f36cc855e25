/* What the files of the 3MF reader share. */
#pragma once

#include "core/formats/package.h"
#include "core/formats/scene.h"

/* The objects of all the package's model files, as nodes of a scene. */
typedef struct {
    Package package;
    Scene scene;
    int64_t root;        /* the entry of the root model */
    GHashTable *objects; /* from an entry and an id to an Object */
} ThreeMf;

/* The node of an object of the root model, or NULL. `id` may be NULL. */
SceneNode *threemf_root_object(const ThreeMf *model, const char *id);

/* Reads a count or an index. `text` may be NULL. */
bool threemf_number(const char *text, uint32_t *out);

bool threemf_vertex(Soup *soup, const XmlElement *element, Error *error);
bool threemf_triangle(Soup *soup, const XmlElement *element, Error *error);

/* The fast path: a run of vertices and triangles spelt as nearly all writers do. It stops before anything
 * else, and before any fault, which the two above then meet. Returns the bytes that it took. */
size_t threemf_take_plain(Soup *soup, Bytes rest);

/* Takes the objects' names from a slicer's own settings, and drops the volumes that these say are not
 * printed. */
void threemf_apply_slicer_settings(ThreeMf *model);
