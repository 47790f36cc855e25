#include "core/match/sag.h"

#include "core/mesh/edges.h"

static const float CREASE = 40 * M_PI / 180, FLAT = 1e-3f;

/* Side 3 f + i of a mesh runs from corner i of face f to the next. */
static uint32_t side_end(const Mesh *mesh, uint32_t side, int end) {
    return mesh->faces[side / 3].corner[(side + end) % 3];
}

static Bend bend_between(const Mesh *mesh, uint32_t one, uint32_t other) {
    Vec3 start = mesh->points[side_end(mesh, one, 0)];
    Vec3 along = vec3_unit(vec3_sub(mesh->points[side_end(mesh, one, 1)], start));
    Vec3 left = vec3_cross(along, vec3_sub(mesh->points[side_end(mesh, one, 2)], start));
    Vec3 right = vec3_cross(vec3_sub(mesh->points[side_end(mesh, other, 2)], start), along);
    float chord = vec3_length(vec3_sub(vec3_unit(left), vec3_unit(right))),
          angle = 2 * asinf(fminf(chord / 2, 1));
    float width = fminf(vec3_length(left), vec3_length(right));
    Vec3 bulge = vec3_cross(along, vec3_sub(vec3_unit(left), vec3_unit(right)));
    return angle > FLAT && angle < CREASE ? (Bend){width * angle / 8, width, bulge} : (Bend){0};
}

static Bend *bends_of(const Mesh *mesh, Arena *arena) {
    Bend *bends = NEW(arena, Bend, 3 * (size_t)mesh->face_count);
    ArenaMark mark = arena_mark(arena);
    Edges edges = mesh_edges(mesh, arena);
    uint32_t *after_last = NEW(arena, uint32_t, edges.count); /* 1 + the last side seen of each edge */
    for (uint32_t side = 0; side < 3 * mesh->face_count; side++) {
        uint32_t *twin = &after_last[edges.of_side[side]];
        if (*twin > 0)
            bends[side] = bends[*twin - 1] = bend_between(mesh, side, *twin - 1);
        *twin = side + 1;
    }
    arena_release(arena, mark);
    return bends;
}

Sag sag_of(const Mesh *mesh, const Surface *surface, Arena *arena) {
    return (Sag){mesh, surface, bends_of(mesh, arena)};
}

typedef struct {
    const Sag *sag;
    Vec3 point, towards;
    float reach, least;
} Question;

static bool face_sags(void *context, uint32_t face) {
    const Question *question = context;
    const Mesh *mesh = question->sag->mesh;
    for (int i = 0; i < 3; i++) {
        Bend bend = question->sag->bends[3 * (size_t)face + i];
        if (bend.sag < question->least || vec3_dot(bend.bulge, question->towards) < 0)
            continue;
        Vec3 start = mesh_corner(mesh, face, i),
             along = vec3_unit(vec3_sub(mesh_corner(mesh, face, (i + 1) % 3), start));
        if (vec3_length(vec3_cross(along, vec3_sub(question->point, start))) <= bend.width + question->reach)
            return true;
    }
    return false;
}

bool sag_reaches(const Sag *sag, Vec3 point, float reach, float least, Vec3 towards) {
    return surface_any(sag->surface, point, reach, face_sags, &(Question){sag, point, towards, reach, least});
}
