/* Meshes placed in groups inside groups, as 3MF, glTF and the rest have them, and the one way to flatten
 * them. */
#pragma once

#include "core/base/table.h"
#include "core/formats/formats.h"
#include "core/formats/soup.h"

/* Takes the point p to rows · (p, 1). */
typedef struct {
    double rows[3][4];
} Affine;

#define AFFINE_IDENTITY ((Affine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

typedef struct {
    uint32_t node;
    Affine place;
} Placement;

/* A node with faces is a part. It may be placed in many others. */
typedef struct {
    const char *name; /* NULL: that of the nearest group that has one */
    Soup soup;
    Placement *children;
    uint32_t child_count;
    bool is_elsewhere; /* it lives in another file */
} SceneNode;

typedef struct {
    Arena *arena;
    Error *error;
    SceneNode *nodes; /* they move as more are added */
    uint32_t node_count, placement_count;
    GHashTable *ids;
} Scene;

enum { SCENE_ROOT = 0 };

/* A scene of just its root. */
Scene scene_new(Arena *arena, Error *error);

/* These fail only past a limit. New nodes are numbered on from `node_count`. */
bool scene_add_nodes(Scene *scene, uint64_t count);
bool scene_place(Scene *scene, uint32_t parent, uint32_t child, Affine place);

/* The node that a file calls `id`, which is added where it is first mentioned. */
bool scene_node_called(Scene *scene, const char *id, uint32_t *out);

/* For each node, whether it is placed in any other. */
const bool *scene_placed_nodes(const Scene *scene);

/* Refuses cycles, and what would flatten to more than the limits, in time proportional to the nodes. */
bool scene_check(const Scene *scene);

/* Checks, and fills in the model, the parts and the missing ones. This uses the scene up. */
bool scene_finish(Scene *scene, ReadOptions options, Reading *out);
