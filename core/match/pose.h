/* Similarities: a turn that may mirror, one scale, and a shift. */
#pragma once

#include <stdbool.h>

#include "core/base/vec3.h"

/* p → linear p + shift */
typedef struct {
    Mat3 linear;
    Vec3 shift;
} Pose;

static inline Pose pose_identity(void) {
    return (Pose){.linear = {{{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}}};
}

static inline Vec3 pose_apply(const Pose *pose, Vec3 point) {
    return vec3_add(mat3_apply(&pose->linear, point), pose->shift);
}

static inline float pose_scale(const Pose *pose) {
    return vec3_length(pose->linear.rows[0]);
}

/* Whether the scale is 1, but for what a chain of turns in single precision does to it. */
static inline bool pose_keeps_size(const Pose *pose) {
    return fabsf(pose_scale(pose) - 1) < 1e-5f;
}

bool pose_mirrors(const Pose *pose);
Pose pose_inverse(const Pose *pose);

/* `first`, and then `second`. */
Pose pose_then(const Pose *first, const Pose *second);

/* Three orthonormal axes, of either hand, at a place. */
typedef struct {
    Vec3 origin;
    Mat3 axes; /* its rows */
} Frame;

/* Along `first`, and then as nearly as can be along `second`; right-handed. */
Frame frame_along(Vec3 origin, Vec3 first, Vec3 second);

/* With axis i reversed where bit i of `signs` is set. */
Frame frame_signed(Frame frame, int signs);

/* Carries one frame onto another, enlarging by `scale`. It mirrors where their hands differ. */
Pose pose_between(const Frame *from, const Frame *to, float scale);

/* Turns about the line along `turn` through `centre`, by as many radians as `turn` is long, and enlarges
 * about `centre`. */
Pose pose_about(Vec3 centre, Vec3 turn, float scale);
