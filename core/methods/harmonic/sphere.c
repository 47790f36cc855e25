#include "core/methods/harmonic/sphere.h"

static const float FLAT = 1e-12f; /* a variance that is only rounding */

/* By the recurrences of the normalised Legendre functions. The factor sinᵐθ rides in (x + iy)ᵐ. */
void harmonics_at(Vec3 direction, int top_band, float *values) {
    float cosine = 1, sine = 0, diagonal = 1;
    for (int m = 0; m <= top_band; m++) {
        float legendre = diagonal, before = 0, last_factor = 1;
        for (int l = m; l <= top_band; l++) {
            values[harmonic_index(l, -m)] = legendre * sine;
            values[harmonic_index(l, m)] = legendre * cosine;
            float factor = sqrtf((4.0f * (l + 1) * (l + 1) - 1) / ((l + 1) * (l + 1) - m * m));
            float next = factor * (direction.z * legendre - before / last_factor);
            before = legendre, legendre = next, last_factor = factor;
        }
        diagonal *= sqrtf((2 * m + 3.0f) / (m ? 2 * m + 2 : 1));
        float turned = cosine * direction.x - sine * direction.y;
        sine = sine * direction.x + cosine * direction.y;
        cosine = turned;
    }
}

void spheres_normalise(Spheres spheres) {
    for (uint32_t s = 0; s < spheres.count; s++) {
        float *sphere = sphere_at(spheres, s), variance = 0;
        sphere[0] = 0;
        for (int i = 1; i < harmonic_count(spheres.top_band); i++)
            variance += sphere[i] * sphere[i];
        float scale = variance > FLAT ? 1 / sqrtf(variance) : 0;
        for (int i = 1; i < harmonic_count(spheres.top_band); i++)
            sphere[i] *= scale;
    }
}

void sphere_spectrum(const float *sphere, int top_band, float *spectrum) {
    for (int l = 0; l <= top_band; l++) {
        float energy = 0;
        for (int i = harmonic_index(l, -l); i <= harmonic_index(l, l); i++)
            energy += sphere[i] * sphere[i];
        spectrum[l] = sqrtf(energy);
    }
}

static Mat3 symmetric_square(const Mat3 *m) {
    return (Mat3){{mat3_apply(m, m->rows[0]), mat3_apply(m, m->rows[1]), mat3_apply(m, m->rows[2])}};
}

/* Band 1 is a vector v, and band 2 a symmetric matrix Q. The axis is the leading eigenvector of v vᵀ + Q²: v
 * alone vanishes on a sheet and on a rod, whose normal and length Q still knows. */
Vec3 sphere_axis(const float *sphere) {
    enum { SQUARINGS = 5 }; /* the 32nd power leaves little else */
    const float *one = sphere + harmonic_index(1, 0), *two = sphere + harmonic_index(2, 0);
    Vec3 v = vec3(one[1], one[-1], one[0]);
    float k = sqrtf(3) / 2, xy = k * two[-2], yz = k * two[-1], xz = k * two[1];
    Mat3 q = {{vec3(k * two[2] - two[0] / 2, xy, xz), vec3(xy, -k * two[2] - two[0] / 2, yz),
               vec3(xz, yz, two[0])}};
    Mat3 m = symmetric_square(&q);
    for (int r = 0; r < 3; r++)
        m.rows[r] = vec3_along(m.rows[r], v, v.at[r]);
    for (int i = 0; i < SQUARINGS; i++) {
        float trace = m.rows[0].x + m.rows[1].y + m.rows[2].z;
        if (trace < FLAT)
            return vec3(0, 0, 1);
        for (int r = 0; r < 3; r++)
            m.rows[r] = vec3_scale(m.rows[r], 1 / trace);
        m = symmetric_square(&m);
    }
    int largest = m.rows[1].y > m.rows[0].x;
    Vec3 axis = vec3_unit(m.rows[m.rows[2].z > m.rows[largest].at[largest] ? 2 : largest]);
    return vec3_scale(axis, vec3_dot(axis, v) < 0 ? -1 : 1);
}

static double sign_of_power(int exponent) {
    return exponent % 2 ? -1 : 1;
}

/* Wigner's formula, at an angle of π/2. */
static double wigner_d(const double *factorial, int l, int m, int n) {
    double sum = 0;
    for (int k = n > m ? n - m : 0; k <= l + n && k <= l - m; k++)
        sum += sign_of_power(k + m - n) /
               (factorial[l + n - k] * factorial[k] * factorial[m - n + k] * factorial[l - m - k]);
    return sum * sqrt(factorial[l + m] * factorial[l - m] * factorial[l + n] * factorial[l - n]) / (1 << l);
}

const QuarterTurn *quarter_turn(Arena *arena) {
    double factorial[2 * TOP_BAND + 1] = {1};
    for (int i = 1; i <= 2 * TOP_BAND; i++)
        factorial[i] = i * factorial[i - 1];
    QuarterTurn *turn = NEW(arena, QuarterTurn, 1);
    for (int l = 0; l <= TOP_BAND; l++)
        for (int m = 0; m <= l; m++)
            for (int n = 0; n <= l; n++) {
                double same = sign_of_power(m + n) * wigner_d(factorial, l, m, n);
                double opposite = sign_of_power(m) * wigner_d(factorial, l, m, -n);
                turn->cosines[l][m][n] = (same + opposite) * (m ? 1 : M_SQRT1_2) * (n ? 1 : M_SQRT1_2);
                turn->sines[l][m][n] = same - opposite;
            }
    return turn;
}
