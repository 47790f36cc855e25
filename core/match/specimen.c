#include "core/match/specimen.h"

#include "core/match/triangles.h"

enum { PROBE_COUNT = 1024, PLANE_VOTERS = 256, FEWEST_VOTES = 2 };
static const float SLENDER = 10; /* the diagonal over the width, from which the gauge follows the width */
static const float PARALLEL = 0.99996f; /* the cosine of half a degree */

static void find_planes(Specimen *specimen) {
    Plane found[PLANE_VOTERS];
    uint32_t count = 0;
    for (uint32_t p = 0; p < PLANE_VOTERS; p++) {
        Vec3 normal = specimen->probes.samples[p].normal;
        uint32_t i = 0;
        while (i < count && fabsf(vec3_dot(found[i].normal, normal)) < PARALLEL)
            i++;
        if (i == count)
            found[count++] = (Plane){normal, 0};
        found[i].share += 1.0f / PLANE_VOTERS;
        for (; i > 0 && found[i].share > found[i - 1].share; i--) {
            Plane larger = found[i];
            found[i] = found[i - 1];
            found[i - 1] = larger;
        }
    }
    for (uint32_t i = 0; i < count && i < MOST_PLANES && found[i].share * PLANE_VOTERS >= FEWEST_VOTES; i++)
        specimen->planes[specimen->plane_count++] = found[i];
}

Specimen specimen_of(const Model *model, Arena *arena) {
    Specimen specimen = {.model = model,
                         .moments = mesh_moments(&model->mesh),
                         .probes = probes_of(&model->mesh, PROBE_COUNT, arena)};
    Vec3 sides = mesh_box_sides(&model->mesh, &specimen.moments.axes);
    specimen.diagonal = vec3_length(sides);
    specimen.thickness = fminf(sides.x, fminf(sides.y, sides.z));
    specimen.gauge = fminf(specimen.diagonal, SLENDER * fmaxf(sides.y, sides.z));
    find_planes(&specimen);
    return specimen;
}

void specimen_add_surface(Specimen *specimen, Arena *arena) {
    if (specimen->forms)
        return;
    specimen->surface = surface_of(&specimen->model->mesh, arena);
    specimen->forms = triangle_forms(&specimen->model->mesh, arena);
}
