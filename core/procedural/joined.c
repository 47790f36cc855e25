/* Fragments, and shapes joined from them like the partial queries of Lavoué 2012, section 6.4. */
#include "core/procedural/procedural.h"

#include <stdlib.h>

#include "core/mesh/components.h"
#include "core/mesh/moments.h"
#include "core/mesh/sample.h"
#include "core/procedural/sketch.h"

static const float CUT_EDGE = 0.05f; /* the longest edge along a cut, in radii of the ball */
static const float CRUMB = 0.1f;     /* of the largest piece's area */

static int ascending(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static float radius_holding(const Mesh *mesh, Vec3 centre, float share, Arena *arena) {
    enum { PROBES = 500 };
    const Sample *samples = mesh_sample(mesh, PROBES, arena);
    float distances[PROBES];
    for (int i = 0; i < PROBES; i++)
        distances[i] = vec3_length(vec3_sub(samples[i].point, centre));
    qsort(distances, PROBES, sizeof(float), ascending);
    return distances[(int)(share * (PROBES - 1))];
}

/* Adds what of a triangle lies in the ball, halving it as long as it is large and may cross the rim. */
static void add_clipped(Sketch *sketch, Vec3 a, Vec3 b, Vec3 c, Vec3 centre, float radius) {
    Vec3 corners[] = {a, b, c};
    float longest = 0, farthest = 0;
    int first = 0;
    for (int k = 0; k < 3; k++) {
        float length = vec3_length(vec3_sub(corners[k], corners[(k + 1) % 3]));
        first = length > longest ? k : first;
        longest = fmaxf(length, longest);
        farthest = fmaxf(vec3_length(vec3_sub(corners[k], centre)), farthest);
    }
    float middle = vec3_length(vec3_sub(vec3_scale(vec3_add(vec3_add(a, b), c), 1 / 3.0f), centre));
    if (farthest > radius && middle - longest < radius && longest > CUT_EDGE * radius) {
        Vec3 from = corners[first], to = corners[(first + 1) % 3], apex = corners[(first + 2) % 3];
        Vec3 half = vec3_scale(vec3_add(from, to), 0.5f);
        add_clipped(sketch, from, half, apex, centre, radius);
        add_clipped(sketch, half, to, apex, centre, radius);
    } else if (middle <= radius) {
        sketch_add(sketch, (Mesh){corners, &(Face){{0, 1, 2}}, 3, 1}, (Placing){0});
    }
}

Mesh procedural_fragment(const Mesh *mesh, Vec3 centre, float share, Arena *arena) {
    Sketch sketch = sketch_begin(0, arena);
    float radius = radius_holding(mesh, centre, share, arena);
    for (uint32_t f = 0; f < mesh->face_count; f++)
        add_clipped(&sketch, mesh_corner(mesh, f, 0), mesh_corner(mesh, f, 1), mesh_corner(mesh, f, 2),
                    centre, radius);
    Mesh cut = sketch_finish(&sketch);
    Components pieces = mesh_components(&cut, arena);
    for (uint32_t f = 0; f < cut.face_count; f++)
        pieces.of_face[f] = pieces.areas[pieces.of_face[f]] >= CRUMB * pieces.areas[pieces.largest];
    return mesh_subset(&cut, pieces.of_face, true, arena);
}

static Vec3 any_place(Sketch *sketch, const Mesh *mesh) {
    enum { PLACES = 64 };
    uint32_t chosen = sketch_count(sketch, 0, PLACES - 1);
    return mesh_sample(mesh, PLACES, sketch->arena)[chosen].point;
}

Mesh procedural_joined(uint32_t seed, Arena *arena) {
    Sketch sketch = sketch_begin((uint64_t)1 << 32 | seed, arena);
    for (uint32_t left = sketch_count(&sketch, 2, 3); left > 0; left--) {
        uint32_t source = random_bits(&sketch.random);
        Mesh whole =
            sketch_chance(&sketch, 0.4f) ? procedural_solid(source, arena) : procedural_soup(source, arena);
        Mesh half = procedural_fragment(&whole, any_place(&sketch, &whole), 0.5f, arena);
        Moments moments = mesh_moments(&whole);
        float diagonal = vec3_length(mesh_box_sides(&whole, &moments.axes));
        Mat3 turn = random_rotation(&sketch.random);
        half = mesh_transformed(&half, any_place(&sketch, &half), &turn, arena);
        sketch_add(&sketch, half, (Placing){.scale = vec3_all(2 / diagonal)});
    }
    return sketch_finish(&sketch);
}
