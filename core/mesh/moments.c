#include "core/mesh/moments.h"

#include <lapacke.h>

#include "core/base/quad.h"

Moments mesh_moments(const Mesh *mesh) {
    /* Over a triangle, the mean of p pᵀ is (a aᵀ + b bᵀ + c cᵀ + s sᵀ) / 12, where s = a + b + c. */
    double area = 0, first[3] = {0}, second[3][3] = {0};
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        double weight = mesh_face_area(mesh, f), a[3], b[3], c[3], s[3];
        area += weight;
        for (int i = 0; i < 3; i++) {
            a[i] = mesh_corner(mesh, f, 0).at[i];
            b[i] = mesh_corner(mesh, f, 1).at[i];
            c[i] = mesh_corner(mesh, f, 2).at[i];
            s[i] = a[i] + b[i] + c[i];
            first[i] += weight * s[i];
            for (int j = 0; j <= i; j++)
                second[i][j] += weight * (a[i] * a[j] + b[i] * b[j] + c[i] * c[j] + s[i] * s[j]);
        }
    }

    Moments moments = {.area = area};
    for (int i = 0; i < 3; i++) {
        first[i] /= 3 * area;
        moments.centroid.at[i] = first[i];
        for (int j = 0; j <= i; j++)
            second[i][j] = second[i][j] / (12 * area) - first[i] * first[j];
    }
    double variances[3], work[16];
    LAPACKE_dsyev_work(LAPACK_COL_MAJOR, 'V', 'U', 3, second[0], 3, variances, work, COUNT_OF(work));
    for (int i = 0; i < 3; i++) {
        moments.axes.rows[i] = vec3(second[2 - i][0], second[2 - i][1], second[2 - i][2]);
        moments.spread.at[i] = sqrt(fmax(variances[2 - i], 0));
    }
    moments.axes.rows[2] = vec3_cross(moments.axes.rows[0], moments.axes.rows[1]);

    float farthest = 0;
    for (uint32_t p = 0; p < mesh->point_count; p++) {
        float square = vec3_distance_squared(mesh->points[p], moments.centroid);
        farthest = square > farthest ? square : farthest;
    }
    moments.radius = sqrtf(farthest);
    return moments;
}

Vec3 mesh_third_moments(const Mesh *mesh) {
    /* Over a triangle, the mean of x³ is the mean of the ten products of three of its corners' x. */
    double sums[3] = {0};
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        double weight = mesh_face_area(mesh, f) / 10;
        for (int i = 0; i < 3; i++) {
            double a = mesh_corner(mesh, f, 0).at[i], b = mesh_corner(mesh, f, 1).at[i],
                   c = mesh_corner(mesh, f, 2).at[i];
            sums[i] += weight * ((a + b + c) * (a * a + b * b + c * c) + a * b * c);
        }
    }
    return vec3(sums[0], sums[1], sums[2]);
}

Vec3 mesh_box_sides(const Mesh *mesh, const Mat3 *axes) {
    Quad columns[3], low = (Quad){0} + INFINITY, high = -low;
    for (int i = 0; i < 3; i++)
        columns[i] = (Quad){axes->rows[0].at[i], axes->rows[1].at[i], axes->rows[2].at[i]};
    for (const Vec3 *p = mesh->points; p < mesh->points + mesh->point_count; p++) {
        Quad turned = columns[0] * p->x + columns[1] * p->y + columns[2] * p->z;
        low = quad_min(low, turned);
        high = quad_max(high, turned);
    }
    return quad_vec3(high - low);
}

Mesh mesh_posed(const Mesh *mesh, const Moments *moments, float scale, Arena *arena) {
    Mat3 linear;
    for (int i = 0; i < 3; i++)
        linear.rows[i] = vec3_scale(moments->axes.rows[i], scale);
    return mesh_transformed(mesh, moments->centroid, &linear, arena);
}
