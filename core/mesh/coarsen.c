#include "core/mesh/coarsen.h"

#include <string.h>

#include "core/mesh/clean.h"
#include "core/mesh/sample.h"

/* Keeps the first of the faces that have the same corners. The welder finds them, as if they were points. */
static void drop_repeated_faces(Mesh *mesh, Arena *arena) {
    enum { ONE = 0x3f800000 }; /* added to a number's bits, it makes a finite float */
    Welder welder = welder_new(mesh->face_count, arena);
    uint32_t count = 0;
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        const uint32_t *c = mesh->faces[f].corner;
        uint32_t low = c[0] < c[1] ? c[0] : c[1], high = c[0] < c[1] ? c[1] : c[0], number;
        low = c[2] < low ? c[2] : low;
        high = c[2] > high ? c[2] : high;
        Vec3 key;
        memcpy(&key, (uint32_t[]){ONE + low, ONE + (c[0] ^ c[1] ^ c[2] ^ low ^ high), ONE + high},
               sizeof key);
        welder_add(&welder, &key, 1, &number);
        if (number == count)
            mesh->faces[count++] = mesh->faces[f];
    }
    mesh->face_count = count;
    arena_free(arena, welder.slots);
    arena_free(arena, welder.points);
}

/* The points of each cell become one, at their mean. The result may have no faces. */
static Mesh clustered(const Mesh *mesh, float cell, Arena *arena) {
    Welder cells = welder_new(0, arena);
    uint32_t *cell_of = NEW_UNSET(arena, uint32_t, mesh->point_count);
    for (uint32_t first = 0; first < mesh->point_count; first += WELD_BATCH) {
        uint32_t count = mesh->point_count - first < WELD_BATCH ? mesh->point_count - first : WELD_BATCH;
        Vec3 centres[WELD_BATCH];
        for (uint32_t p = 0; p < count; p++)
            centres[p] = vec3_snapped(mesh->points[first + p], cell);
        welder_add(&cells, centres, count, cell_of + first);
    }
    arena_free(arena, cells.slots);

    Mesh merged = {cells.points, NULL, cells.count, 0};
    uint32_t *members = NEW(arena, uint32_t, cells.count);
    for (uint32_t p = 0; p < mesh->point_count; p++) {
        Vec3 *mean = &merged.points[cell_of[p]];
        *mean = vec3_along(*mean, vec3_sub(mesh->points[p], *mean), 1.0f / ++members[cell_of[p]]);
    }
    merged.faces = mesh_renumbered_faces(mesh, cell_of, &merged.face_count, arena);
    arena_free(arena, members);
    arena_free(arena, cell_of);
    drop_repeated_faces(&merged, arena);
    Mesh clean = mesh_cleaned(&merged, arena);
    arena_free(arena, merged.points);
    return clean;
}

Mesh mesh_thinned(const Mesh *mesh, uint32_t limit, Arena *arena) {
    Sample *samples = mesh_sample(mesh, limit, arena);
    uint32_t *hit = NEW(arena, uint32_t, mesh->face_count);
    for (uint32_t s = 0; s < limit; s++)
        hit[samples[s].face] = true;
    Mesh kept = mesh_subset(mesh, hit, true, arena);
    arena_free(arena, hit);
    arena_free(arena, samples);
    return kept;
}

Mesh mesh_coarsened(const Mesh *mesh, Coarsening goal, Arena *arena) {
    enum { FACES_A_CELL = 4 }; /* a generous count, for each square of a cell's side in the area */
    const double least_area_kept = 1e-3;
    const float least_growth = 1.4f;
    double area = mesh_area(mesh);
    float cell = fmax(sqrt(FACES_A_CELL * area / goal.aim), vec3_length(mesh_size(mesh)) / goal.aim);
    Mesh coarse = clustered(mesh, cell, arena);
    while (goal.will_do ? !goal.will_do(&coarse, arena) : coarse.face_count > goal.limit) {
        cell *= fmaxf(least_growth, sqrtf((float)coarse.face_count / goal.aim));
        Mesh coarser = clustered(&coarse, cell, arena);
        mesh_free(&coarse, arena);
        coarse = coarser;
    }
    if (mesh_area(&coarse) > least_area_kept * area)
        return coarse;
    mesh_free(&coarse, arena);
    return mesh_thinned(mesh, goal.limit, arena);
}
