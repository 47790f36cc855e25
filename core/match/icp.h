/* Iterative closest points, point to plane (Chen and Medioni 1992), rigid or with a scale.
 *
 * Departures from the paper:
 * 1. A pair at distance d weighs (1 + (d / width)²)⁻², and nothing past three widths, so that surfaces which
 *    only partly overlap align on what they share. The width shrinks from step to step.
 * 2. A step is damped, by how far it moves the probes, so that a plane or a cylinder stays where it is along
 *    the ways that it can slide.
 * 3. Where the shape is flat, the probes that hang over the rim are pulled back to it: nothing else turns a
 *    flat shape in its plane. Its scale then stays, since shrinking would always help. */
#pragma once

#include "core/match/probes.h"

typedef struct {
    float first_width, last_width; /* in the surface's units */
    uint32_t steps;
    bool free_scale;
} IcpOptions;

/* Improves a pose that carries the probes onto the surface. It keeps its hand. */
Pose icp(Probes probes, const Surface *surface, Pose pose, IcpOptions options);
