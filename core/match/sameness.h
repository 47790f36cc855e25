/* Whether two aligned meshes stand for one surface.
 *
 * Coverage cannot tell a new export from a revision with one more hole; the largest deviation can. Both
 * surfaces are probed by area, at the centre of every face and at every corner. Each probe must lie within
 *
 *     min(0.25%, floor + 6 × sag) of the diagonal
 *
 * of the other surface (see sag.h), less what simplifying may have moved the two. The floor is 0.03%, and
 * less for a thin shape. Sag is no excuse for
 *
 *   - a corner, unless it lies on the convex side of the other mesh, and that mesh sags: an exporter puts
 *     corners on the true surface, so they tell a wider bore from a coarser one;
 *   - a face that nothing near it is parallel to, such as the wall of a hole in a thin sheet;
 *   - meshes with equal counts of points and faces but different areas: their points were moved. */
#pragma once

#include "core/match/sag.h"
#include "core/match/specimen.h"

static const float COPY_FLOOR = 0.0003f, COPY_CAP = 0.0025f;

typedef enum {
    SURFACES_DIFFER,
    SURFACES_AGREE,
    SURFACES_COINCIDE, /* so closely that whatever else coincides with one of them agrees with the other */
} Sameness;

enum { MOST_WITNESSES = 8 };

/* A point that told the surfaces apart. */
typedef struct {
    int side;
    Vec3 point;
    float deviation; /* over the diagonal */
} Witness;

typedef struct {
    Vec3 point;
    uint32_t face; /* UINT32_MAX for a point of the mesh */
} TrialProbe;

/* What the tests of one pair under many poses share. Set `sides`, which both have their surface, and zero
 * the rest. */
typedef struct {
    const Specimen *sides[2]; /* the moving one and the fixed one */
    TrialProbe *probes[2];
    uint32_t probe_counts[2], samples[2]; /* in all, and by area */

    Sag sags[2];
    Witness witnesses[MOST_WITNESSES];
    uint32_t witness_count;
} Trial;

Sameness trial_run(Trial *trial, const Pose *pose, Arena *arena);

/* Whether a point that failed under an earlier pose is as far off under this one, and farther than `doubt`
 * (over the diagonal) can explain. So the wrong poses of a nearly symmetric part cost next to nothing. */
bool trial_refutes(const Trial *trial, const Pose *pose, float doubt);
