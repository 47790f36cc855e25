#include "core/match/pose.h"

static Mat3 transposed(const Mat3 *m, float factor) {
    Mat3 out;
    for (int i = 0; i < 3; i++)
        out.rows[i] = vec3_scale(vec3(m->rows[0].at[i], m->rows[1].at[i], m->rows[2].at[i]), factor);
    return out;
}

static Mat3 product(const Mat3 *a, const Mat3 *b) {
    Mat3 columns = transposed(b, 1), out;
    for (int i = 0; i < 3; i++)
        out.rows[i] = mat3_apply(&columns, a->rows[i]);
    return out;
}

static Pose carrying(Mat3 linear, Vec3 from, Vec3 to) {
    return (Pose){linear, vec3_sub(to, mat3_apply(&linear, from))};
}

bool pose_mirrors(const Pose *pose) {
    const Vec3 *rows = pose->linear.rows;
    return vec3_dot(vec3_cross(vec3_unit(rows[0]), vec3_unit(rows[1])), rows[2]) < 0;
}

Pose pose_inverse(const Pose *pose) {
    float scale = pose_scale(pose);
    return carrying(transposed(&pose->linear, 1 / (scale * scale)), pose->shift, vec3(0, 0, 0));
}

Pose pose_then(const Pose *first, const Pose *second) {
    return (Pose){product(&second->linear, &first->linear), pose_apply(second, first->shift)};
}

Frame frame_along(Vec3 origin, Vec3 first, Vec3 second) {
    Vec3 x = vec3_unit(first), z = vec3_unit(vec3_cross(x, vec3_unit(second)));
    Vec3 y = vec3_unit(vec3_cross(z, x));
    return (Frame){origin, {{x, y, vec3_cross(x, y)}}};
}

Frame frame_signed(Frame frame, int signs) {
    for (int i = 0; i < 3; i++)
        frame.axes.rows[i] = vec3_scale(frame.axes.rows[i], signs >> i & 1 ? -1 : 1);
    return frame;
}

Pose pose_between(const Frame *from, const Frame *to, float scale) {
    Mat3 back = transposed(&to->axes, scale);
    return carrying(product(&back, &from->axes), from->origin, to->origin);
}

Pose pose_about(Vec3 centre, Vec3 turn, float scale) {
    float angle = vec3_length(turn), cosine = cosf(angle), sine = sinf(angle);
    Vec3 axis = vec3_unit(turn);
    Mat3 linear = pose_identity().linear;
    for (int i = 0; i < 3; i++) { /* Rodrigues' formula */
        Vec3 unit = linear.rows[i];
        Vec3 row = vec3_along(vec3_scale(unit, cosine), vec3_cross(unit, axis), sine);
        linear.rows[i] = vec3_scale(vec3_along(row, axis, axis.at[i] * (1 - cosine)), scale);
    }
    return carrying(linear, centre, centre);
}
