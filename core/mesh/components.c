#include "core/mesh/components.h"

#include "core/base/sets.h"

Components mesh_components(const Mesh *mesh, Arena *arena) {
    Components pieces = {.of_face = NEW_UNSET(arena, uint32_t, mesh->face_count)};
    uint32_t *parents = sets_new(mesh->point_count, arena);
    for (uint32_t f = 0; f < mesh->face_count; f++)
        for (int k = 1; k < 3; k++)
            sets_join(parents, mesh->faces[f].corner[0], mesh->faces[f].corner[k]);

    uint32_t *number = NEW(arena, uint32_t, mesh->point_count); /* from 1; 0: not yet met */
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        uint32_t root = sets_find(parents, mesh->faces[f].corner[0]);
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
