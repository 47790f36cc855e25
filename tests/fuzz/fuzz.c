/* libFuzzer targets. `run` builds one program for each, with -DTARGET=fuzz_NAME. */
#include <stdlib.h>

#include "core/formats/archive.h"
#include "core/formats/cad.h"
#include "core/formats/readers.h"
#include "core/mesh/measures.h"
#include "core/mesh/patches.h"
#include "core/mesh/working.h"
#include "tests/unit/archives.h"

#ifndef TARGET
#define TARGET fuzz_any
#endif

#define FUZZ(name) __attribute__((unused)) static bool fuzz_##name(Bytes input, Arena *arena, Error *error)

static void require(bool condition) {
    if (!condition)
        abort();
}

/* What mesh.h promises of a clean mesh. */
static void check_model(const Model *model) {
    const Mesh *mesh = &model->mesh;
    require(mesh->face_count > 0 && isfinite(model->origin[0]) && isfinite(model->origin[1]) &&
            isfinite(model->origin[2]));
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        for (int k = 0; k < 3; k++)
            require(mesh->faces[f].corner[k] < mesh->point_count);
        require(mesh_face_area(mesh, f) > 0 && isfinite(mesh_face_area(mesh, f)));
    }
}

static bool read_with(Reader *read, Bytes input, Arena *arena, Reading *out, Error *error) {
    *out = (Reading){.format = "fuzz"};
    if (!read(input, (ReadOptions){.unit = 1, .split = true}, arena, out, error))
        return false;
    check_model(&out->model);
    for (uint32_t p = 0; p < out->part_count; p++) {
        check_model(&out->parts[p].model);
        require(*out->parts[p].name && out->parts[p].count > 0);
    }
    return true;
}

static bool read_if(Detector *detect, Reader *read, Bytes input, Arena *arena, Error *error) {
    return !detect(input) || read_with(read, input, arena, &(Reading){0}, error);
}

FUZZ(stl) {
    return stl_detect_whole(input)  ? read_if(stl_detect_whole, stl_read_binary, input, arena, error)
           : stl_detect_text(input) ? read_if(stl_detect_text, stl_read_text, input, arena, error)
                                    : read_if(stl_detect_damaged, stl_read_binary, input, arena, error);
}

FUZZ(obj) {
    return read_if(obj_detect, obj_read, input, arena, error);
}

FUZZ(off) {
    return read_if(off_detect, off_read, input, arena, error);
}

FUZZ(ply) {
    return read_if(ply_detect, ply_read, input, arena, error);
}

FUZZ(gltf) {
    return read_if(glb_detect(input) ? glb_detect : gltf_detect, gltf_read, input, arena, error);
}

/* A zip's checksums would stop every mutation, so the input is the package's files, parted by NULs. */
FUZZ(3mf) {
    Member members[] = {{.name = "3D/3dmodel.model"},
                        {.name = "3D/part.model"},
                        {.name = "Metadata/Slic3r_PE_model.config"},
                        {.name = "_rels/.rels"}};
    size_t count = 0;
    while (count < COUNT_OF(members) && input.size) {
        size_t size = strnlen((const char *)input.data, input.size), passed = size + (size < input.size);
        members[count++].content = bytes_of(input.data, size);
        input = bytes_of(input.data + passed, input.size - passed);
    }
    return read_if(threemf_detect, threemf_read,
                   archive_of("a.zip", "compression=store", members, count, arena), arena, error);
}

static bool visit_entry(__attribute__((unused)) void *context, const ArchiveEntry *entry,
                        __attribute__((unused)) Error *error) {
    require(*entry->path && (!entry->error || entry->error->code));
    looks_like_model(entry->content, entry->path);
    return true;
}

/* Telling the formats apart, mistakes, compression, archives, and the glances at STEP and Collada. */
FUZZ(any) {
    if (is_archive(input))
        return archive_walk(input, visit_entry, NULL, arena, error);
    looks_like_model(input, NULL);
    return is_cad(input) ? step_check(step_normalised(input, arena), arena, error)
                         : read_with(read_model, input, arena, &(Reading){0}, error);
}

/* What follows reading: any clean mesh has finite measures, comes back from disk as it went, and is
 * still clean with its patches merged. */
FUZZ(mesh) {
    Reading reading;
    Model model;
    if (model_unpack(input, arena, &model, error) || !obj_detect(input))
        return true;
    if (!read_with(obj_read, input, arena, &reading, error))
        return false;
    const Mesh *mesh = &reading.model.mesh;
    Measures measures = mesh_measure(mesh, arena);
    require(isfinite(measures.area + measures.extent[0] + measures.extent[1] + measures.extent[2]) &&
            measures.extent[0] > 0);
    require(model_unpack(model_pack(&reading.model, arena), arena, &model, error));
    require(memcmp((void *)model.mesh.points, (void *)mesh->points, mesh->point_count * sizeof(Vec3)) == 0);
    require(memcmp(model.mesh.faces, mesh->faces, mesh->face_count * sizeof(Face)) == 0);
    check_model(&(Model){.mesh = mesh_patches_merged(mesh, 1 + mesh->face_count / 4, arena)});
    return true;
}

static bool run_target(void *input, Arena *arena, Error *error) {
    return TARGET(*(Bytes *)input, arena, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enum { BUDGET = 64 << 20 };
    Arena arena = {.budget = BUDGET};
    Error error = {0};
    require(arena_try(&arena, run_target, &(Bytes){data, size}, &error) || (error.code && *error.message));
    arena_clear(&arena);
    return 0;
}
