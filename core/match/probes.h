/* Points that stand for one surface, and how well they lie on another. */
#pragma once

#include "core/match/pose.h"
#include "core/mesh/sample.h"
#include "core/mesh/surface.h"

typedef struct {
    const Sample *samples;
    uint32_t count;
} Probes;

/* Spread by area, in an order of which every beginning is spread by area too. */
Probes probes_of(const Mesh *mesh, uint32_t count, Arena *arena);

static inline Probes probes_first(Probes probes, uint32_t count) {
    return (Probes){probes.samples, count < probes.count ? count : probes.count};
}

/* The share of the probes that `pose` brings within `tolerance` of the surface. */
float probes_coverage(Probes probes, const Pose *pose, const Surface *surface, float tolerance);

/* Their mean distance from the surface, each at most `limit`, over `limit`: 0 is a perfect fit, 1 none. */
float probes_misfit(Probes probes, const Pose *pose, const Surface *surface, float limit);
