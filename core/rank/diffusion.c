#include "core/rank/diffusion.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>

enum { NEIGHBOURS = 12 };

static const float CENTRING = 0.9f;
static const float ONE_WAY_SHARE = 0.5f; /* of a link's weight, that needs no return */
static const float ALPHA = 0.95f;

/* The cosines of the shapes' vectors, once each has lost CENTRING times their mean. */
static Matrix centred_cosines(Matrix lower, Arena *arena) {
    uint32_t n = lower.rows;
    Matrix cosines = matrix_new(n, n, arena);
    float *shifts = NEW(arena, float, n), *scales = NEW(arena, float, n), total = 0;
    for (uint32_t i = 0; i < n; i++)
        for (uint32_t j = 0; j <= i; j++)
            matrix_row(cosines, i)[j] = matrix_row(cosines, j)[i] = j < i ? matrix_row(lower, i)[j] : 1;
    for (uint32_t i = 0; i < n; i++)
        total += shifts[i] = CENTRING * cblas_sasum(n, matrix_row(cosines, i), 1) / n;
    for (uint32_t i = 0; i < n; i++) {
        shifts[i] -= CENTRING * total / n / 2;
        scales[i] = 1 / sqrtf(1 - 2 * shifts[i]);
    }
    for (uint32_t i = 0; i < n; i++)
        for (uint32_t j = 0; j < n; j++)
            matrix_row(cosines, i)[j] =
                (matrix_row(cosines, i)[j] - shifts[i] - shifts[j]) * scales[i] * scales[j];
    return cosines;
}

/* Sets cosine / rank for the node's nearest others. */
static void rank_neighbours(const float *cosines, uint32_t count, uint32_t node, float *regard) {
    uint32_t nearest[NEIGHBOURS + 1], found = 0;
    float bar = 0;
    for (uint32_t other = 0; other < count; other++) {
        if (cosines[other] <= bar || other == node)
            continue;
        uint32_t place = found;
        for (; place && cosines[nearest[place - 1]] < cosines[other]; place--)
            nearest[place] = nearest[place - 1];
        nearest[place] = other;
        found += found < NEIGHBOURS;
        if (found == NEIGHBOURS)
            bar = cosines[nearest[NEIGHBOURS - 1]];
    }
    for (uint32_t place = 0; place < found; place++)
        regard[nearest[place]] = cosines[nearest[place]] / (place + 1);
}

/* I − α D^−½ W D^−½, below and on the diagonal. */
static Matrix diffusion_system(Matrix cosines, Arena *arena) {
    uint32_t n = cosines.rows;
    Matrix system = matrix_new(n, n, arena);
    for (uint32_t i = 0; i < n; i++)
        rank_neighbours(matrix_row(cosines, i), n, i, matrix_row(system, i));

    float *degrees = NEW(arena, float, n);
    for (uint32_t i = 0; i < n; i++)
        for (uint32_t j = 0; j < i; j++) {
            float there = matrix_row(system, i)[j], back = matrix_row(system, j)[i];
            float weight = (1 - ONE_WAY_SHARE) * sqrtf(there * back) + ONE_WAY_SHARE * (there + back) / 2;
            matrix_row(system, i)[j] = weight;
            degrees[i] += weight;
            degrees[j] += weight;
        }

    float *scales = NEW(arena, float, n);
    for (uint32_t i = 0; i < n; i++) {
        scales[i] = 1 / sqrtf(degrees[i] + 1e-9f);
        for (uint32_t j = 0; j < i; j++)
            matrix_row(system, i)[j] *= -ALPHA * scales[i] * scales[j];
        matrix_row(system, i)[i] = 1;
    }
    return system;
}

float *diffusion_kinship(Matrix similarities, Arena *arena) {
    uint32_t n = similarities.rows;
    float *kinship = NEW(arena, float, n);
    ArenaMark scratch = arena_mark(arena);

    /* The eigenvalues lie between 1 − α and 1 + α, so this cannot fail. */
    Matrix heat = diffusion_system(centred_cosines(similarities, arena), arena);
    LAPACKE_spotrf_work(LAPACK_COL_MAJOR, 'U', n, heat.values, n);
    LAPACKE_spotri_work(LAPACK_COL_MAJOR, 'U', n, heat.values, n);

    for (uint32_t i = 0; i < n; i++)
        for (uint32_t j = 0; j <= i; j++)
            matrix_row(heat, i)[j] = matrix_row(heat, j)[i] = sqrtf(fabsf(matrix_row(heat, i)[j]));
    for (uint32_t i = 0; i < n; i++) {
        vector_set_length(matrix_row(heat, i), n, 1);
        kinship[i] = i ? fminf(cblas_sdot(n, heat.values, 1, matrix_row(heat, i), 1), 1) : 1;
    }
    arena_release(arena, scratch);
    return kinship;
}
