#include "core/formats/ply_write.h"

#include <string.h>

static bool needs_doubles(const Mesh *mesh, const double origin[3]) {
    enum { BEARABLE_DISTANCE = 4 }; /* in radii: two bits of each coordinate */
    double reach = 0, distance = 0;
    for (int i = 0; i < 3; i++) {
        distance = fmax(distance, fabs(origin[i]));
        for (uint32_t p = 0; p < mesh->point_count; p++)
            reach = fmax(reach, fabsf(mesh->points[p].at[i]));
    }
    return distance > BEARABLE_DISTANCE * reach;
}

Bytes ply_write(const Mesh *mesh, const double origin[3], Arena *arena) {
    bool wide = needs_doubles(mesh, origin);
    const char *type = wide ? "double" : "float";
    char *header = arena_printf(arena,
                                "ply\nformat binary_little_endian 1.0\n"
                                "element vertex %u\nproperty %s x\nproperty %s y\nproperty %s z\n"
                                "element face %u\nproperty list uchar int vertex_indices\nend_header\n",
                                mesh->point_count, type, type, type, mesh->face_count);
    size_t width = wide ? sizeof(double) : sizeof(float);
    size_t size = strlen(header) + 3 * width * mesh->point_count + (1 + sizeof(Face)) * mesh->face_count;
    uint8_t *file = NEW_UNSET(arena, uint8_t, size), *at = mempcpy(file, header, strlen(header));
    arena_free(arena, header);
    for (uint32_t p = 0; p < mesh->point_count; p++)
        for (int i = 0; i < 3; i++) {
            double exact = mesh->points[p].at[i] + origin[i];
            at = wide ? mempcpy(at, &exact, width) : mempcpy(at, &(float){exact}, width);
        }
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        *at++ = 3;
        at = mempcpy(at, &mesh->faces[f], sizeof(Face));
    }
    return bytes_of(file, size);
}
