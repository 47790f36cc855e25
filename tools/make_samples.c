/* Writes the files of samples/. */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "core/formats/ply_write.h"
#include "core/procedural/procedural.h"
#include "tools/sample_shapes.h"
#include "tools/tool.h"

static Bytes binary_stl(const Mesh *mesh, Arena *arena) {
    enum { TITLE = 80, HEADER = TITLE + sizeof(uint32_t), RECORD = 50 };
    size_t size = HEADER + (size_t)mesh->face_count * RECORD;
    uint8_t *file = NEW(arena, uint8_t, size);
    memcpy(file, "shapeseek sample", sizeof "shapeseek sample");
    memcpy(file + TITLE, &mesh->face_count, sizeof(uint32_t));
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        Vec3 record[] = {vec3_unit(mesh_face_cross(mesh, f)), mesh_corner(mesh, f, 0),
                         mesh_corner(mesh, f, 1), mesh_corner(mesh, f, 2)};
        memcpy(file + HEADER + (size_t)f * RECORD, record, sizeof record);
    }
    return bytes_of(file, size);
}

static Mesh placed(Mesh mesh, Placing placing, Arena *arena) {
    Sketch sketch = sketch_begin(0, arena);
    sketch_add(&sketch, mesh, placing);
    return sketch.mesh;
}

int main(int argc, char **argv) {
    if (argc != 2)
        errx(EXIT_FAILURE, "usage: make-samples FOLDER");
    SCOPED_ARENA(arena);
    Mesh bracket = sample_bracket(8, &arena);
    Mesh airliner = sample_aircraft((Aircraft){0.1f, 0.95f, 0.21f, 0.42f, 1}, &arena);
    const struct {
        const char *name;
        Mesh mesh;
    } samples[] = {
        {"chair.stl", sample_chair(BACK_OF_RAILS, &arena)},
        {"chair-spindles.stl", sample_chair(BACK_OF_SPINDLES, &arena)},
        {"chair-arms.stl", sample_chair(BACK_WITH_ARMS, &arena)},
        {"vase.stl", sample_vase((float[]){28, 62, 100, 20, -2, 32}, 180, &arena)},
        {"vase-tall.ply", sample_vase((float[]){26, 40, 62, 48, -6, 27}, 220, &arena)},
        {"vase-round.ply", sample_vase((float[]){30, 85, 85, 75, 0, 34}, 150, &arena)},
        {"plane.stl", airliner},
        {"plane-jumbo.stl", sample_aircraft((Aircraft){0.115f, 1.05f, 0.24f, 0.5f, 2}, &arena)},
        {"plane-glider.stl", sample_aircraft((Aircraft){0.075f, 1.5f, 0.15f, 0.03f, 0}, &arena)},
        {"plane-fragment.stl", procedural_fragment(&airliner, vec3(0, 100, 10), 0.22f, &arena)},
        {"gear-16.stl", sample_gear(16, &arena)},
        {"gear-22.stl", sample_gear(22, &arena)},
        {"bracket.stl", bracket},
        {"bracket-moved.ply",
         placed(bracket, (Placing){.axis = vec3(2, -1, 2), .at = vec3(120, 80, 40)}, &arena)},
        {"bracket-mirrored.stl", placed(bracket, (Placing){.scale = vec3(1, -1, 1)}, &arena)},
        {"bracket-v2.stl", sample_bracket(14, &arena)},
    };
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        const Mesh *mesh = &samples[i].mesh;
        Bytes file = strstr(samples[i].name, ".ply") ? ply_write(mesh, (double[3]){0}, &arena)
                                                     : binary_stl(mesh, &arena);
        tool_write(arena_printf(&arena, "%s/%s", argv[1], samples[i].name), file);
    }
}
