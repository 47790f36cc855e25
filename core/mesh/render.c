#include "core/mesh/render.h"

Drawable drawable_of(const Mesh *mesh, Arena *arena) {
    uint32_t pack_count = (mesh->face_count + MOST_LANES - 1) / MOST_LANES;
    FacePack *packs = NEW(arena, FacePack, pack_count); /* the padding has no area, so it is never drawn */
    for (uint32_t f = 0; f < mesh->face_count; f++)
        for (int corner = 0; corner < 3; corner++)
            for (int axis = 0; axis < 3; axis++)
                packs[f / MOST_LANES].at[corner][axis][f % MOST_LANES] =
                    mesh_corner(mesh, f, corner).at[axis];
    return (Drawable){packs, pack_count};
}

DepthImages depth_images_new(uint32_t size, Arena *arena) {
    size_t pixels = (size_t)size * size;
    return (DepthImages){size, NEW_UNSET(arena, float, pixels), NEW_UNSET(arena, float, pixels)};
}
