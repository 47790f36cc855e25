/* Functions on a sphere, as coefficients of real spherical harmonics (Fehr 2009, section 3).
 *
 * Band l has 2l + 1 coefficients. That of cos mφ stands at l (l + 1) + m, and that of sin mφ at
 * l (l + 1) − m. The harmonics have a mean square of 1, so coefficient 0 is the function's mean, and the mean
 * product of two functions is the dot product of their coefficients. */
#pragma once

#include "core/base/simd.h"
#include "core/base/vec3.h"
#include "core/words/matrix.h"

enum { TOP_BAND = 9, MOST_HARMONICS = (TOP_BAND + 1) * (TOP_BAND + 1) };

static inline int harmonic_count(int top_band) {
    return (top_band + 1) * (top_band + 1);
}

static inline int harmonic_index(int band, int order) {
    return band * (band + 1) + order;
}

/* A view of many functions, each up to `top_band`: some columns of a matrix. */
typedef struct {
    float *values;
    uint32_t count, stride;
    int top_band;
} Spheres;

static inline float *sphere_at(Spheres spheres, size_t index) {
    return spheres.values + index * spheres.stride;
}

static inline Spheres spheres_new(uint32_t count, int top_band, Arena *arena) {
    Matrix rows = matrix_new(count, harmonic_count(top_band), arena);
    return (Spheres){rows.values, count, rows.columns, top_band};
}

/* Writes the value of each harmonic in a direction of unit length. */
void harmonics_at(Vec3 direction, int top_band, float *values);

/* To a mean of 0 and a variance of 1 (equations 9 and 10). A constant function becomes 0. */
void spheres_normalise(Spheres spheres);

/* The length of each band, from 0 up, which no rotation changes (equation 4). */
void sphere_spectrum(const float *sphere, int top_band, float *spectrum);

/* An axis that turns with the function, from its bands 1 and 2. */
Vec3 sphere_axis(const float *sphere);

/* What a quarter turn about y does to each band: the d(π/2) of equation 8, for real harmonics. It mixes no
 * cosine with a sine. */
typedef struct {
    float cosines[TOP_BAND + 1][TOP_BAND + 1][TOP_BAND + 1], sines[TOP_BAND + 1][TOP_BAND + 1][TOP_BAND + 1];
} QuarterTurn;

const QuarterTurn *quarter_turn(Arena *arena);

/* Turns each function so that what lay along its axis, a unit vector, lies along z: first about z, until the
 * axis is in the plane of +y and z, and then about x. */
SIMD_DECLARE(void, spheres_turn, Spheres spheres, const Vec3 *axes, const QuarterTurn *quarter);
