/* The principal axes, and higher moments for what they leave open: the sign of each, and the spin of a
 * square, a nut or a cube, whose spreads are equal. */
#include "core/methods/views/upright.h"

#include <complex.h>

#include "core/mesh/moments.h"

enum { MOST_FOLDS = 16, FACING_STEPS = 8, REFLECTIONS = 8 };

static const float TIE = 0.98f; /* spreads in this ratio or nearer do not fix their axes */
static const double LOPSIDED_WEIGHT = 3e-3;

static void turn(Mesh *mesh, Mat3 linear) {
    for (uint32_t p = 0; p < mesh->point_count; p++)
        mesh->points[p] = mat3_apply(&linear, mesh->points[p]);
}

/* A direction that much of the surface faces: a maximum of Σ area (normal · direction)⁸, by power iteration.
 */
static Vec3 faced_direction(const Mesh *mesh) {
    Vec3 direction = vec3(0.28f, 0.576f, 0.768f); /* on no axis of symmetry, where it would stay */
    for (int step = 0; step < FACING_STEPS; step++) {
        Vec3 sum = {0};
        for (uint32_t f = 0; f < mesh->face_count; f++) {
            Vec3 cross = mesh_face_cross(mesh, f);
            float cosine = vec3_dot(vec3_unit(cross), direction), cube = cosine * cosine * cosine;
            sum = vec3_along(sum, cross, cube * cube * cosine);
        }
        if (vec3_length(sum) > 0)
            direction = vec3_unit(sum);
    }
    return direction;
}

static double complex in_plane(Vec3 point, int axis) {
    return point.at[axis] + point.at[axis + 1] * I;
}

/* The least spin, in the plane of `axis` and the next, that makes the strongest of the moments ∫ zᵏ negative:
 * a polygon then turns a side to the axis. Over a triangle, the mean of zᵏ is the sum of all products of k
 * corners, divided by their number. */
static Mat3 settling_spin(const Mesh *mesh, int axis) {
    float square = 1e-30f;
    for (const Vec3 *p = mesh->points; p < mesh->points + mesh->point_count; p++)
        square = fmaxf(square, p->at[axis] * p->at[axis] + p->at[axis + 1] * p->at[axis + 1]);

    double complex sums[MOST_FOLDS + 1] = {0};
    double scale = 1 / sqrtf(square);
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        double complex a = in_plane(mesh_corner(mesh, f, 0), axis) * scale;
        double complex b = in_plane(mesh_corner(mesh, f, 1), axis) * scale;
        double complex c = in_plane(mesh_corner(mesh, f, 2), axis) * scale;
        double complex of_a = mesh_face_area(mesh, f), of_ab = of_a, of_abc = of_a;
        for (int k = 1; k <= MOST_FOLDS; k++) {
            of_a *= a;
            of_ab = of_a + b * of_ab;
            of_abc = of_ab + c * of_abc;
            sums[k] += of_abc;
        }
    }
    int folds = 2;
    for (int k = 2; k <= MOST_FOLDS; k++) {
        sums[k] /= (k + 1) * (k + 2);
        folds = cabs(sums[k]) > cabs(sums[folds]) ? k : folds;
    }

    double angle = carg(-sums[folds]) / folds;
    Mat3 spin = {{vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)}};
    spin.rows[axis].at[axis] = spin.rows[axis + 1].at[axis + 1] = cos(angle);
    spin.rows[axis].at[axis + 1] = sin(angle);
    spin.rows[axis + 1].at[axis] = -sin(angle);
    return spin;
}

static Vec3 signs_of(int reflection) {
    return vec3(reflection & 1 ? -1 : 1, reflection & 2 ? -1 : 1, reflection & 4 ? -1 : 1);
}

/* A function without any symmetry. */
static float lopsided(Vec3 point) {
    float x = 0.5f + vec3_dot(point, vec3(0.71f, 0.57f, 0.43f)), cube = x * x * x;
    return cube * cube * x;
}

/* The reflection that makes the third moments positive. Where they vanish, as on a propeller or a Z, the sum
 * of `lopsided` decides. Over a triangle, the mean of x³ is ((a + b + c) (a² + b² + c²) + a b c) / 10. */
static Mat3 settling_reflection(const Mesh *mesh) {
    double skews[3] = {0}, merits[REFLECTIONS] = {0};
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        double area = mesh_face_area(mesh, f);
        Vec3 centre;
        for (int i = 0; i < 3; i++) {
            double a = mesh_corner(mesh, f, 0).at[i], b = mesh_corner(mesh, f, 1).at[i],
                   c = mesh_corner(mesh, f, 2).at[i];
            skews[i] += area * ((a + b + c) * (a * a + b * b + c * c) + a * b * c) / 10;
            centre.at[i] = (a + b + c) / 3;
        }
        for (int r = 0; r < REFLECTIONS; r++)
            merits[r] += area * LOPSIDED_WEIGHT * lopsided(vec3_times(centre, signs_of(r)));
    }
    int best = 0;
    for (int r = 0; r < REFLECTIONS; r++) {
        for (int i = 0; i < 3; i++)
            merits[r] += signs_of(r).at[i] * skews[i];
        best = merits[r] > merits[best] ? r : best;
    }
    Vec3 signs = signs_of(best);
    return (Mat3){{vec3(signs.x, 0, 0), vec3(0, signs.y, 0), vec3(0, 0, signs.z)}};
}

Upright upright_of(const Mesh *mesh, Arena *arena) {
    Moments moments = mesh_moments(mesh);
    Mesh posed = mesh_posed(mesh, &moments, 1 / moments.radius, arena);
    Vec3 spread = vec3_scale(moments.spread, 1 / moments.spread.x);
    if (spread.z > TIE)
        turn(&posed, mat3_facing(faced_direction(&posed)));
    if (spread.y > TIE)
        turn(&posed, settling_spin(&posed, 0));
    else if (spread.z > TIE * spread.y)
        turn(&posed, settling_spin(&posed, 1));
    turn(&posed, settling_reflection(&posed));
    return (Upright){posed, spread};
}
