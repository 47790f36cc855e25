#include "core/procedural/sketch.h"

#include <stdlib.h>

static bool is_zero(Vec3 a) {
    return vec3_dot(a, a) == 0;
}

static Vec3 placed(Vec3 point, const Placing *placing) {
    if (!is_zero(placing->scale))
        point = vec3_times(point, placing->scale);
    if (!is_zero(placing->axis)) {
        Vec3 z = vec3_unit(placing->axis);
        Vec3 y = vec3_unit(vec3_cross(z, fabsf(z.x) < 0.9f ? vec3(1, 0, 0) : vec3(0, 1, 0)));
        point = vec3_along(vec3_along(vec3_scale(vec3_cross(y, z), point.x), y, point.y), z, point.z);
    }
    return vec3_add(point, placing->at);
}

void sketch_add(Sketch *sketch, Mesh part, Placing placing) {
    Mesh *mesh = &sketch->mesh;
    uint32_t needed = mesh->point_count + part.point_count + mesh->face_count + part.face_count;
    if (needed > sketch->room) {
        sketch->room = 2 * needed;
        mesh->points = arena_resize(sketch->arena, mesh->points, sketch->room, sizeof(Vec3));
        mesh->faces = arena_resize(sketch->arena, mesh->faces, sketch->room, sizeof(Face));
    }
    bool mirrors = placing.scale.x * placing.scale.y * placing.scale.z < 0;
    for (uint32_t f = 0; f < part.face_count; f++, mesh->face_count++)
        for (int k = 0; k < 3; k++)
            mesh->faces[mesh->face_count].corner[mirrors ? 2 - k : k] =
                mesh->point_count + part.faces[f].corner[k];
    for (uint32_t p = 0; p < part.point_count; p++)
        mesh->points[mesh->point_count++] = placed(part.points[p], &placing);
}

void sketch_rod(Sketch *sketch, Mesh part, Vec3 from, Vec3 to, float radius) {
    Vec3 span = vec3_sub(to, from);
    sketch_add(sketch, part,
               (Placing){vec3(radius, radius, vec3_length(span) / 2), span, vec3_along(from, span, 0.5f)});
}

void sketch_mirror(Sketch *sketch) {
    Mesh half = sketch->mesh; /* copied, since adding moves the sketch's arrays */
    half.points = NEW_COPY(sketch->arena, Vec3, half.point_count, half.points);
    half.faces = NEW_COPY(sketch->arena, Face, half.face_count, half.faces);
    sketch_add(sketch, half, (Placing){.scale = vec3(-1, 1, 1)});
}

typedef struct {
    Vec3 point;
    uint32_t number;
} Numbered;

static int by_place_then_number(const void *left, const void *right) {
    const Numbered *a = left, *b = right;
    for (int k = 0; k < 3; k++)
        if (a->point.at[k] != b->point.at[k])
            return a->point.at[k] < b->point.at[k] ? -1 : 1;
    return a->number < b->number ? -1 : 1;
}

/* Not the readers' clean-up, which may change without the built-in vocabularies being learnt again. */
Mesh sketch_finish(Sketch *sketch) {
    Mesh *mesh = &sketch->mesh;
    Span span = mesh_span(mesh);
    Numbered *sorted = NEW_UNSET(sketch->arena, Numbered, mesh->point_count);
    for (uint32_t p = 0; p < mesh->point_count; p++) {
        mesh->points[p] = vec3_along(mesh->points[p], vec3_add(span.low, span.high), -0.5f);
        sorted[p] = (Numbered){mesh->points[p], p};
    }
    qsort(sorted, mesh->point_count, sizeof *sorted, by_place_then_number);

    uint32_t *first_equal = NEW_UNSET(sketch->arena, uint32_t, mesh->point_count);
    for (uint32_t i = 0, first = 0; i < mesh->point_count; i++) {
        first = is_zero(vec3_sub(sorted[i].point, sorted[first].point)) ? first : i;
        first_equal[sorted[i].number] = sorted[first].number;
    }
    uint32_t *has_area = NEW_UNSET(sketch->arena, uint32_t, mesh->face_count);
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        for (int k = 0; k < 3; k++)
            mesh->faces[f].corner[k] = first_equal[mesh->faces[f].corner[k]];
        has_area[f] = mesh_face_area(mesh, f) > 0;
    }
    return mesh_subset(mesh, has_area, true, sketch->arena);
}

float sketch_between(Sketch *sketch, float low, float high) {
    return random_between(&sketch->random, low, high);
}

float sketch_size(Sketch *sketch, float low, float high) {
    return expf(sketch_between(sketch, logf(low), logf(high)));
}

Vec3 sketch_sizes(Sketch *sketch, Vec3 low, Vec3 high) {
    for (int k = 0; k < 3; k++)
        low.at[k] = sketch_size(sketch, low.at[k], high.at[k]);
    return low;
}

Vec3 sketch_normal(Sketch *sketch, float deviation) {
    Vec3 drawn;
    for (int k = 0; k < 3; k++)
        drawn.at[k] = deviation * random_normal(&sketch->random);
    return drawn;
}

bool sketch_chance(Sketch *sketch, float probability) {
    return random_unit(&sketch->random) < probability;
}

uint32_t sketch_count(Sketch *sketch, uint32_t least, uint32_t most) {
    return least + random_below(&sketch->random, most - least + 1);
}

void sketch_wave(Sketch *sketch, uint32_t knots, float deviation, float *factors, uint32_t count) {
    enum { MOST_KNOTS = 8 };
    float values[MOST_KNOTS + 1] = {0};
    for (uint32_t k = 0; k < knots; k++)
        values[k] = expf(deviation * random_normal(&sketch->random));
    for (uint32_t i = 0; i < count; i++) {
        factors[i] = 0;
        for (uint32_t tap = 0; tap < 3; tap++) {
            float at = (float)((i + tap) * (knots - 1)) / (count + 1);
            int knot = (int)at;
            factors[i] += blend(values[knot], values[knot + 1], at - knot) * (tap == 1 ? 0.5f : 0.25f);
        }
    }
}
