#include "core/mesh/clean.h"

#include <string.h>

enum { LEAST_BITS = 10 };

/* The top bits choose the slot, and the bottom ones tell most strangers apart without a look at the point. */
static uint64_t hash_of(const Vec3 *point) {
    uint64_t xy;
    uint32_t z;
    memcpy(&xy, &point->x, sizeof xy);
    memcpy(&z, &point->z, sizeof z);
    uint64_t mixed = xy * 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 32 ^ (uint64_t)z << 16) * 0xbf58476d1ce4e5b9;
    return (mixed ^ mixed >> 29) * 0x94d049bb133111eb;
}

static bool same_point(Vec3 a, Vec3 b) {
    return (a.x == b.x) & (a.y == b.y) & (a.z == b.z);
}

/* The table stays under three quarters full. */
static uint32_t room_of(int bits) {
    return 3u << (bits - 2);
}

static void add_batch(Welder *welder, const Vec3 *points, uint32_t count, uint32_t *numbers) {
    uint32_t *slots = welder->slots, mask = (1u << welder->bits) - 1, known = welder->count;
    Vec3 *kept = welder->points, batch[WELD_BATCH];
    uint32_t homes[WELD_BATCH], tags[WELD_BATCH];
    for (uint32_t i = 0; i < count; i++) {
        batch[i] = vec3_add(points[i], vec3(0, 0, 0)); /* −0 becomes 0 */
        uint64_t hash = hash_of(&batch[i]);
        homes[i] = hash >> (64 - welder->bits);
        tags[i] = (uint32_t)hash & ~mask;
        __builtin_prefetch(&slots[homes[i]]);
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = homes[i];
        while (slots[at] &&
               !((slots[at] & ~mask) == tags[i] && same_point(kept[(slots[at] & mask) - 1], batch[i])))
            at = (at + 1) & mask;
        if (!slots[at]) {
            kept[known++] = batch[i];
            slots[at] = tags[i] | known;
        }
        numbers[i] = (slots[at] & mask) - 1;
    }
    welder->count = known;
}

static void make_room(Welder *welder, uint32_t wanted) {
    while (room_of(welder->bits) < wanted)
        welder->bits++;
    arena_free(welder->arena, welder->slots);
    welder->slots = NEW(welder->arena, uint32_t, (size_t)1 << welder->bits);
    welder->points = arena_resize(welder->arena, welder->points, room_of(welder->bits), sizeof(Vec3));

    uint32_t known = welder->count, numbers[WELD_BATCH];
    welder->count = 0;
    for (uint32_t p = 0; p < known; p += WELD_BATCH)
        add_batch(welder, welder->points + p, known - p < WELD_BATCH ? known - p : WELD_BATCH, numbers);
}

Welder welder_new(uint32_t expected_points, Arena *arena) {
    Welder welder = {.arena = arena, .bits = LEAST_BITS};
    make_room(&welder, expected_points + WELD_BATCH);
    return welder;
}

void welder_add(Welder *welder, const Vec3 *points, uint32_t count, uint32_t *numbers) {
    if (welder->count + count > room_of(welder->bits))
        make_room(welder, welder->count + count);
    add_batch(welder, points, count, numbers);
}

static void drop_unused_points(Mesh *mesh, const bool *used, Arena *arena) {
    uint32_t *number = NEW_UNSET(arena, uint32_t, mesh->point_count), count = 0;
    for (uint32_t p = 0; p < mesh->point_count; p++)
        if (used[p]) {
            mesh->points[count] = mesh->points[p];
            number[p] = count++;
        }
    mesh->point_count = count;
    for (uint32_t f = 0; f < mesh->face_count; f++)
        for (int k = 0; k < 3; k++)
            mesh->faces[f].corner[k] = number[mesh->faces[f].corner[k]];
    arena_free(arena, number);
}

Mesh welder_finish(Welder *welder, Face *faces, uint32_t face_count) {
    Arena *arena = welder->arena;
    arena_free(arena, welder->slots);
    Mesh mesh = {welder->points, faces, welder->count, 0};
    bool *used = NEW(arena, bool, mesh.point_count);
    for (uint32_t f = 0; f < face_count; f++) {
        if (same_point(mesh_face_cross(&mesh, f), vec3(0, 0, 0)))
            continue;
        for (int k = 0; k < 3; k++)
            used[faces[f].corner[k]] = true;
        faces[mesh.face_count++] = faces[f];
    }
    if (memchr(used, false, mesh.point_count))
        drop_unused_points(&mesh, used, arena);
    arena_free(arena, used);
    mesh.points = arena_resize(arena, mesh.points, mesh.point_count, sizeof(Vec3));
    mesh.faces = arena_resize(arena, mesh.faces, mesh.face_count, sizeof(Face));
    return mesh;
}

Mesh mesh_cleaned(const Mesh *mesh, Arena *arena) {
    Welder welder = welder_new(mesh->point_count, arena);
    uint32_t *number = NEW_UNSET(arena, uint32_t, mesh->point_count);
    for (uint32_t p = 0; p < mesh->point_count; p += WELD_BATCH) {
        uint32_t left = mesh->point_count - p;
        welder_add(&welder, mesh->points + p, left < WELD_BATCH ? left : WELD_BATCH, number + p);
    }
    if (welder.count < mesh->point_count)
        for (uint32_t f = 0; f < mesh->face_count; f++)
            for (int k = 0; k < 3; k++)
                mesh->faces[f].corner[k] = number[mesh->faces[f].corner[k]];
    arena_free(arena, number);
    return welder_finish(&welder, mesh->faces, mesh->face_count);
}
