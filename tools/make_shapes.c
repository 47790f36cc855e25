/* Writes procedural shapes as binary PLY, one folder a family. */
#include <err.h>
#include <stdlib.h>

#include "core/formats/ply_write.h"
#include "core/procedural/procedural.h"
#include "tools/tool.h"

int main(int argc, char **argv) {
    if (argc != 3 && argc != 4)
        errx(EXIT_FAILURE, "usage: make-shapes FOLDER COUNT [FIRST_SEED]");
    uint32_t count = tool_number(argv[2]), first = argc == 4 ? tool_number(argv[3]) : 0;
    for (uint32_t seed = first; seed - first < count; seed++) {
        SCOPED_ARENA(arena);
        const char *family = procedural_family(seed);
        Mesh mesh = procedural_shape(seed, &arena);
        tool_write(arena_printf(&arena, "%s/%s/%s-%u.ply", argv[1], family, family, seed),
                   ply_write(&mesh, (double[3]){0}, &arena));
    }
}
