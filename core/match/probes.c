#include "core/match/probes.h"

#include <glib.h>

static uint32_t reversed(uint32_t value, uint32_t bits) {
    value = __builtin_bswap32(value);
    value = (value & 0x0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f);
    value = (value & 0x33333333) << 2 | (value >> 2 & 0x33333333);
    value = (value & 0x55555555) << 1 | (value >> 1 & 0x55555555);
    return value >> (32 - bits);
}

Probes probes_of(const Mesh *mesh, uint32_t count, Arena *arena) {
    Sample *in_order = mesh_sample(mesh, count, arena), *samples = NEW_UNSET(arena, Sample, count);
    uint32_t bits = g_bit_storage(count - 1);
    for (uint32_t i = 0, taken = 0; taken < count; i++) /* van der Corput's order */
        if (reversed(i, bits) < count)
            samples[taken++] = in_order[reversed(i, bits)];
    arena_free(arena, in_order);
    return (Probes){samples, count};
}

float probes_coverage(Probes probes, const Pose *pose, const Surface *surface, float tolerance) {
    uint32_t covered = 0, hint = 0;
    for (uint32_t i = 0; i < probes.count; i++)
        covered += surface_within(surface, pose_apply(pose, probes.samples[i].point), tolerance, &hint);
    return (float)covered / probes.count;
}

float probes_misfit(Probes probes, const Pose *pose, const Surface *surface, float limit) {
    float sum = 0;
    for (uint32_t i = 0; i < probes.count; i++) {
        Foot foot;
        bool near = surface_closest(surface, pose_apply(pose, probes.samples[i].point), limit, &foot);
        sum += near ? foot.distance : limit;
    }
    return sum / (limit * probes.count);
}
