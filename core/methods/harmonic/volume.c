#include "core/methods/harmonic/volume.h"

static void unpack(const Voxels *voxels, const int sides[3], uint8_t *values) {
    for (int z = 0; z < voxels->sides[2]; z++)
        for (int y = 0; y < voxels->sides[1]; y++) {
            uint8_t *row =
                values + ((z + VOLUME_MARGIN) * sides[1] + y + VOLUME_MARGIN) * sides[0] + VOLUME_MARGIN;
            for (uint64_t bits = voxels->rows[z + 1][y + 1]; bits; bits &= bits - 1)
                row[__builtin_ctzll(bits)] = VOLUME_FULL;
        }
}

static void blur(const uint8_t *restrict from, uint8_t *restrict to, int count, int stride) {
    for (int i = stride; i < count - stride; i++)
        to[i] = (from[i - stride] + 2 * from[i] + from[i + stride] + 2) / 4;
}

static void pack(const uint8_t *restrict values, int32_t *restrict squares, int count, int row) {
    for (int i = 0; i < count - row - 1; i++)
        squares[i] =
            values[i] | values[i + 1] << 8 | values[i + row] << 16 | (uint32_t)values[i + row + 1] << 24;
}

Volume volume_of(const Voxels *voxels, Arena *arena) {
    Volume volume;
    for (int k = 0; k < 3; k++)
        volume.sides[k] = voxels->sides[k] + 2 * VOLUME_MARGIN;
    int row = volume.sides[0], layer = row * volume.sides[1], count = layer * volume.sides[2];
    volume.squares = NEW(arena, int32_t, count);

    ArenaMark scratch = arena_mark(arena);
    uint8_t *one = NEW(arena, uint8_t, count), *other = NEW(arena, uint8_t, count);
    unpack(voxels, volume.sides, one);
    blur(one, other, count, 1);
    blur(other, one, count, row);
    blur(one, other, count, layer);
    pack(other, volume.squares, count, row);
    arena_release(arena, scratch);
    return volume;
}
