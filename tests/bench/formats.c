/* bench-formats [TRIANGLES]        reading and clean-up beside assimp's, in CPU time, for each format
 * bench-formats TRIANGLES NAME     writes that format's file to standard output
 *
 * The mesh is a bumpy torus. Both readers get the same bytes in memory, and both merge equal points. assimp
 * drops normals first, or it would merge none of an STL's. */
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "core/formats/formats.h"
#include "core/formats/ply_write.h"
#include "tests/unit/archives.h"

#define EACH_POINT(p, mesh) \
    for (const Vec3 *(p) = (mesh)->points; (p) < (mesh)->points + (mesh)->point_count; (p)++)
#define EACH_FACE(c, mesh)                            \
    for (const uint32_t *(c) = (mesh)->faces->corner; \
         (c) < (const uint32_t *)((mesh)->faces + (mesh)->face_count); (c) += 3)

static Mesh torus(uint32_t triangles, Arena *arena) {
    uint32_t side = sqrt(triangles / 2.0);
    Mesh mesh = {NEW(arena, Vec3, side * side), NEW(arena, Face, 2 * side * side), side * side,
                 2 * side * side};
    for (uint32_t i = 0; i < side; i++)
        for (uint32_t j = 0; j < side; j++) {
            double u = 2 * M_PI * i / side, v = 2 * M_PI * j / side, r = 12 + sin(9 * u) * sin(7 * v);
            uint32_t here = i * side + j, right = i * side + (j + 1) % side;
            uint32_t up = (here + side) % mesh.point_count, across = (right + side) % mesh.point_count;
            mesh.points[here] = vec3((40 + r * cos(v)) * cos(u), (40 + r * cos(v)) * sin(u), r * sin(v));
            mesh.faces[2 * here] = (Face){{here, up, across}};
            mesh.faces[2 * here + 1] = (Face){{here, across, right}};
        }
    return mesh;
}

static void write_stl(const Mesh *mesh, FILE *out) {
    fwrite((char[80]){0}, 80, 1, out);
    fwrite(&mesh->face_count, sizeof mesh->face_count, 1, out);
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        Vec3 record[5] = {vec3_unit(mesh_face_cross(mesh, f)), mesh_corner(mesh, f, 0),
                          mesh_corner(mesh, f, 1), mesh_corner(mesh, f, 2)};
        fwrite(record, 4 * sizeof(Vec3) + 2, 1, out);
    }
}

static void write_stl_text(const Mesh *mesh, FILE *out) {
    fputs("solid torus\n", out);
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        Vec3 n = vec3_unit(mesh_face_cross(mesh, f));
        fprintf(out, "  facet normal %e %e %e\n    outer loop\n", n.x, n.y, n.z);
        for (int k = 0; k < 3; k++) {
            Vec3 p = mesh_corner(mesh, f, k);
            fprintf(out, "      vertex %e %e %e\n", p.x, p.y, p.z);
        }
        fputs("    endloop\n  endfacet\n", out);
    }
    fputs("endsolid torus\n", out);
}

static void write_obj(const Mesh *mesh, FILE *out) {
    EACH_POINT (p, mesh)
        fprintf(out, "v %f %f %f\n", p->x, p->y, p->z);
    EACH_FACE (c, mesh)
        fprintf(out, "f %u %u %u\n", c[0] + 1, c[1] + 1, c[2] + 1);
}

static void write_rows(const Mesh *mesh, FILE *out) {
    EACH_POINT (p, mesh)
        fprintf(out, "%f %f %f\n", p->x, p->y, p->z);
    EACH_FACE (c, mesh)
        fprintf(out, "3 %u %u %u\n", c[0], c[1], c[2]);
}

static void write_off(const Mesh *mesh, FILE *out) {
    fprintf(out, "OFF\n%u %u 0\n", mesh->point_count, mesh->face_count);
    write_rows(mesh, out);
}

static void write_ply_text(const Mesh *mesh, FILE *out) {
    fprintf(out,
            "ply\nformat ascii 1.0\nelement vertex %u\nproperty float x\nproperty float y\nproperty float z\n"
            "element face %u\nproperty list uchar int vertex_indices\nend_header\n",
            mesh->point_count, mesh->face_count);
    write_rows(mesh, out);
}

static void write_ply(const Mesh *mesh, FILE *out) {
    SCOPED_ARENA(arena);
    Bytes file = ply_write(mesh, (double[3]){0}, &arena);
    fwrite(file.data, 1, file.size, out);
}

static const char *gltf_json(const Mesh *mesh, const char *uri, Arena *arena) {
    size_t points = mesh->point_count * sizeof(Vec3), faces = mesh->face_count * sizeof(Face);
    return arena_printf(
        arena,
        "{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"indices\":1}]}],\"accessors\":["
        "{\"bufferView\":0,\"componentType\":5126,\"count\":%u,\"type\":\"VEC3\"},"
        "{\"bufferView\":1,\"componentType\":5125,\"count\":%u,\"type\":\"SCALAR\"}],\"bufferViews\":["
        "{\"buffer\":0,\"byteLength\":%zu},{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu}],"
        "\"buffers\":[{\"byteLength\":%zu%s}]}   ",
        mesh->point_count, 3 * mesh->face_count, points, points, faces, points + faces, uri);
}

static Bytes gltf_buffer(const Mesh *mesh, Arena *arena) {
    size_t points = mesh->point_count * sizeof(Vec3), faces = mesh->face_count * sizeof(Face);
    uint8_t *buffer = NEW_UNSET(arena, uint8_t, points + faces);
    memcpy(mempcpy(buffer, mesh->points, points), mesh->faces, faces);
    return bytes_of(buffer, points + faces);
}

static void write_glb(const Mesh *mesh, FILE *out) {
    SCOPED_ARENA(arena);
    const char *json = gltf_json(mesh, "", &arena);
    Bytes buffer = gltf_buffer(mesh, &arena);
    uint32_t json_size = strlen(json) / 4 * 4;
    fputs("glTF", out);
    fwrite((uint32_t[]){2, 28 + json_size + buffer.size, json_size}, sizeof(uint32_t), 3, out);
    fprintf(out, "JSON%.*s", (int)json_size, json);
    fwrite(&(uint32_t){buffer.size}, sizeof(uint32_t), 1, out);
    fwrite("BIN", 4, 1, out);
    fwrite(buffer.data, 1, buffer.size, out);
}

static void write_gltf(const Mesh *mesh, FILE *out) {
    SCOPED_ARENA(arena);
    Bytes buffer = gltf_buffer(mesh, &arena);
    g_autofree char *code = g_base64_encode(buffer.data, buffer.size);
    fputs(gltf_json(mesh, arena_printf(&arena, ",\"uri\":\"data:application/octet-stream;base64,%s\"", code),
                    &arena),
          out);
}

typedef void Writer(const Mesh *mesh, FILE *out);

static Bytes written(Writer *write, const Mesh *mesh, Arena *arena) {
    char *data;
    size_t size;
    FILE *stream = open_memstream(&data, &size);
    write(mesh, stream);
    fclose(stream);
    arena_defer(arena, free, data);
    return bytes_of(data, size);
}

static void write_3mf_model(const Mesh *mesh, FILE *out) {
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<model unit=\"millimeter\" "
          "xmlns=\"http://schemas.microsoft.com/3dmanufacturing/core/2015/02\">\n"
          "<resources><object id=\"1\" type=\"model\"><mesh><vertices>\n",
          out);
    EACH_POINT (p, mesh)
        fprintf(out, "     <vertex x=\"%.9g\" y=\"%.9g\" z=\"%.9g\"/>\n", p->x, p->y, p->z);
    fputs("</vertices><triangles>\n", out);
    EACH_FACE (c, mesh)
        fprintf(out, "     <triangle v1=\"%u\" v2=\"%u\" v3=\"%u\"/>\n", c[0], c[1], c[2]);
    fputs("</triangles></mesh></object></resources><build><item objectid=\"1\"/></build></model>\n", out);
}

static void write_3mf(const Mesh *mesh, FILE *out) {
    SCOPED_ARENA(arena);
    Member members[] = {
        {"_rels/.rels",
         bytes_of_text(
             "<Relationships><Relationship Target=\"/3D/3dmodel.model\" Id=\"r\" "
             "Type=\"http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel\"/></Relationships>")},
        {"3D/3dmodel.model", written(write_3mf_model, mesh, &arena)},
    };
    Bytes file = archive_of("a.zip", "", members, COUNT_OF(members), &arena);
    fwrite(file.data, 1, file.size, out);
}

static const struct {
    const char *name;
    Writer *write;
} FORMATS[] = {
    {"binary.stl", write_stl}, {"binary.ply", write_ply},    {"binary.glb", write_glb},
    {"zipped.3mf", write_3mf}, {"text.stl", write_stl_text}, {"text.ply", write_ply_text},
    {"text.obj", write_obj},   {"text.off", write_off},      {"text.gltf", write_gltf},
};

/* Each returns the number of triangles that it read. */
typedef uint32_t Contender(Bytes file, const char *name);

static uint32_t ours(Bytes file, __attribute__((unused)) const char *name) {
    SCOPED_ARENA(arena);
    Reading reading;
    return read_model(file, (ReadOptions){0}, &arena, &reading, &(Error){0}) ? reading.model.mesh.face_count
                                                                             : 0;
}

static uint32_t theirs(Bytes file, const char *name) {
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_PP_RVC_FLAGS, aiComponent_NORMALS);
    const struct aiScene *scene = aiImportFileFromMemoryWithProperties(
        (const char *)file.data, file.size,
        aiProcess_Triangulate | aiProcess_RemoveComponent | aiProcess_JoinIdenticalVertices,
        strchr(name, '.') + 1, settings);
    uint32_t count = scene && scene->mNumMeshes ? scene->mMeshes[0]->mNumFaces : 0;
    aiReleaseImport(scene);
    aiReleasePropertyStore(settings);
    return count;
}

/* The best of a few runs, or NAN for a wrong answer. */
static double milliseconds(Contender *read, Bytes file, const char *name, uint32_t triangles) {
    enum { RUNS = 3 };
    double best = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        clock_t start = clock();
        if (read(file, name) != triangles)
            return NAN;
        best = fmin(best, 1e3 * (clock() - start) / CLOCKS_PER_SEC);
    }
    return best;
}

int main(int count, char **words) {
    enum { USUAL_TRIANGLES = 500000, LEAST_TRIANGLES = 200 };
    SCOPED_ARENA(arena);
    Mesh mesh = torus(count > 1 ? MAX(strtol(words[1], NULL, 10), LEAST_TRIANGLES) : USUAL_TRIANGLES, &arena);
    if (count <= 2)
        printf("%u triangles\n%-12s %8s %12s %10s %7s\n", mesh.face_count, "file", "MB", "shapeseek ms",
               "assimp ms", "ratio");
    for (size_t f = 0; f < COUNT_OF(FORMATS); f++) {
        if (count > 2) {
            if (strcmp(words[2], FORMATS[f].name) == 0)
                FORMATS[f].write(&mesh, stdout);
            continue;
        }
        SCOPED_ARENA(scratch);
        Bytes file = written(FORMATS[f].write, &mesh, &scratch);
        double own = milliseconds(ours, file, FORMATS[f].name, mesh.face_count);
        double other = milliseconds(theirs, file, FORMATS[f].name, mesh.face_count);
        printf("%-12s %8.1f %12.1f %10.1f %7.1f\n", FORMATS[f].name, file.size / 1e6, own, other,
               other / own);
    }
    return 0;
}
