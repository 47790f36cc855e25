#include "core/mesh/components.h"

#include "core/base/sets.h"
#include "core/mesh/edges.h"

/* Each face has three `joints`, numbers below `count`. Faces that share one belong together. */
static Components joined_by(const Mesh *mesh, const uint32_t *joints, uint32_t count, Arena *arena) {
    Components pieces = {.of_face = NEW_UNSET(arena, uint32_t, mesh->face_count)};
    uint32_t *parents = sets_new(count, arena);
    for (uint32_t f = 0; f < mesh->face_count; f++)
        for (int k = 1; k < 3; k++)
            sets_join(parents, joints[3 * (size_t)f], joints[3 * (size_t)f + k]);

    uint32_t *number = NEW(arena, uint32_t, count); /* from 1; 0: not yet met */
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        uint32_t root = sets_find(parents, joints[3 * (size_t)f]);
        if (!number[root])
            number[root] = ++pieces.count;
        pieces.of_face[f] = number[root] - 1;
    }
    arena_free(arena, number);
    arena_free(arena, parents);

    pieces.areas = NEW(arena, double, pieces.count);
    for (uint32_t f = 0; f < mesh->face_count; f++)
        pieces.areas[pieces.of_face[f]] += mesh_face_area(mesh, f);
    for (uint32_t c = 0; c < pieces.count; c++)
        if (pieces.areas[c] > pieces.areas[pieces.largest])
            pieces.largest = c;
    return pieces;
}

Components mesh_components(const Mesh *mesh, Arena *arena) {
    return joined_by(mesh, (const uint32_t *)mesh->faces, mesh->point_count, arena);
}

Components mesh_sheets(const Mesh *mesh, Arena *arena) {
    Edges edges = mesh_edges(mesh, arena);
    return joined_by(mesh, edges.of_side, edges.count, arena);
}
