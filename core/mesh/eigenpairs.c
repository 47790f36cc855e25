/* Both solvers work on the symmetric A = M^−½ K M^−½, whose eigenvectors are M^½ h. */
#include "core/mesh/eigenpairs.h"

#include <arpack/arpack.h>
#include <glib.h>
#include <lapacke.h>
#include <string.h>
#include <suitesparse/cholmod.h>

#include "core/base/random.h"

enum {
    DENSE_POINTS_PER_PAIR = 3, /* up to here, the Lanczos basis would be most of the space */
    LEAST_SPARSE_POINTS = 32,
    LEAST_BASIS = 20,
    MOST_RESTARTS = 30,
    MOST_FLOPS_PER_POINT = 100000,
};

/* The lower triangle of A: first the diagonal, then an entry for each edge. */
typedef struct {
    int size, count;
    int *rows, *columns;
    double *values;
} Entries;

static Entries entries_of(const Laplacian *laplacian, Arena *arena) {
    size_t room = (size_t)laplacian->point_count + laplacian->edges.count;
    Entries a = {laplacian->point_count, laplacian->point_count, NEW_UNSET(arena, int, room),
                 NEW_UNSET(arena, int, room), NEW(arena, double, room)};
    for (int p = 0; p < a.size; p++)
        a.rows[p] = a.columns[p] = p;
    for (uint32_t e = 0; e < laplacian->edges.count; e++) {
        Edge edge = laplacian->edges.ends[e];
        if (edge.low == edge.high)
            continue;
        double weight = laplacian->weights[e];
        double low_mass = laplacian->masses[edge.low], high_mass = laplacian->masses[edge.high];
        a.values[edge.low] += weight / low_mass;
        a.values[edge.high] += weight / high_mass;
        a.rows[a.count] = edge.high;
        a.columns[a.count] = edge.low;
        a.values[a.count++] = -weight / sqrt(low_mass * high_mass);
    }
    return a;
}

static bool solve_dense(const Entries *a, Eigenpairs *out, Arena *arena) {
    size_t n = a->size;
    double *matrix = NEW(arena, double, n *n), *values = NEW_UNSET(arena, double, n);
    for (int i = 0; i < a->count; i++)
        matrix[a->columns[i] * n + a->rows[i]] = a->values[i];
    if (LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'L', a->size, matrix, a->size, values) != 0)
        return false;
    memcpy(out->values, values, out->count * sizeof *values);
    memcpy(out->vectors, matrix, out->count * n * sizeof *matrix);
    return true;
}

/* The factor of A + shift I, and what CHOLMOD allocates around it. */
typedef struct {
    cholmod_common common;
    cholmod_sparse *matrix;
    cholmod_factor *factor;
    cholmod_dense *solution, *work[2];
} Inverse;

static void inverse_release(void *resource) {
    Inverse *inverse = resource;
    cholmod_free_dense(&inverse->work[0], &inverse->common);
    cholmod_free_dense(&inverse->work[1], &inverse->common);
    cholmod_free_dense(&inverse->solution, &inverse->common);
    cholmod_free_factor(&inverse->factor, &inverse->common);
    cholmod_free_sparse(&inverse->matrix, &inverse->common);
    cholmod_finish(&inverse->common);
}

/* NULL where there is no factor. */
static Inverse *inverse_new(const Entries *a, double shift, Arena *arena) {
    Inverse *inverse = NEW(arena, Inverse, 1);
    cholmod_common *common = &inverse->common;
    cholmod_start(common);
    arena_defer(arena, inverse_release, inverse);
    common->print = 0;
    common->supernodal = CHOLMOD_SIMPLICIAL;
    common->nmethods = 1; /* METIS, which it might try next, swaps the signal handlers of the process */
    common->method[0].ordering = CHOLMOD_AMD;

    cholmod_triplet triplet = {
        .nrow = a->size,
        .ncol = a->size,
        .nzmax = a->count,
        .nnz = a->count,
        .i = a->rows,
        .j = a->columns,
        .x = a->values,
        .stype = -1,
        .itype = CHOLMOD_INT,
        .xtype = CHOLMOD_REAL,
        .dtype = CHOLMOD_DOUBLE,
    };
    inverse->matrix = cholmod_triplet_to_sparse(&triplet, 0, common);
    inverse->factor = cholmod_analyze(inverse->matrix, common);
    /* The factor of a surface is sparse. That of a tangle of faces need not be, and would take hours. */
    if (!inverse->factor || common->fl > MOST_FLOPS_PER_POINT * (double)a->size)
        return NULL;
    cholmod_factorize_p(inverse->matrix, (double[2]){shift, 0}, NULL, 0, inverse->factor, common);
    return common->status == CHOLMOD_OK ? inverse : NULL;
}

static bool inverse_apply(Inverse *inverse, double *in, double *out) {
    size_t n = inverse->factor->n;
    cholmod_dense right = {
        .nrow = n, .ncol = 1, .nzmax = n, .d = n, .x = in, .xtype = CHOLMOD_REAL, .dtype = CHOLMOD_DOUBLE};
    if (!cholmod_solve2(CHOLMOD_A, inverse->factor, &right, NULL, &inverse->solution, NULL, &inverse->work[0],
                        &inverse->work[1], &inverse->common))
        return false;
    const double *solution = inverse->solution->x;
    bool finite = true; /* LAPACK, under ARPACK, ends the process on a NaN */
    for (size_t i = 0; i < n; i++)
        finite &= isfinite(out[i] = solution[i]);
    return finite;
}

static bool solve_sparse(const Entries *a, double shift, double tolerance, Eigenpairs *out, Arena *arena) {
    Inverse *inverse = inverse_new(a, shift, arena);
    if (!inverse)
        return false;

    int n = a->size, wanted = out->count, width = 2 * wanted + 1 > LEAST_BASIS ? 2 * wanted + 1 : LEAST_BASIS;
    int work_size = width * (width + 8);
    double *residual = NEW_UNSET(arena, double, n), *basis = NEW(arena, double, (size_t)n *width);
    double *vectors = NEW(arena, double, 3 * (size_t)n), *work = NEW(arena, double, work_size);
    Random random = {1};
    for (int i = 0; i < n; i++)
        residual[i] = random_between(&random, -1, 1);

    enum { SHIFTS = 0, RESTARTS = 2, CONVERGED = 4, MODE = 6 };
    enum { EXACT_SHIFTS = 1, SHIFT_INVERT = 3, OWN_START = 1 };
    a_int parameters[11] = {[SHIFTS] = EXACT_SHIFTS, [RESTARTS] = MOST_RESTARTS, [MODE] = SHIFT_INVERT};
    a_int places[14] = {0}, request = 0, info = OWN_START;
    a_int *chosen = NEW(arena, a_int, width);

    static GMutex one_at_a_time; /* ARPACK keeps its state in globals */
    g_autoptr(GMutexLocker) lock G_GNUC_UNUSED = g_mutex_locker_new(&one_at_a_time);
    for (;;) {
        dsaupd_c(&request, "I", n, "LM", wanted, tolerance, residual, width, basis, n, parameters, places,
                 vectors, work, work_size, &info);
        if (abs(request) != 1)
            break;
        if (!inverse_apply(inverse, vectors + places[0] - 1, vectors + places[1] - 1))
            return false;
    }
    if (info != 0 || parameters[CONVERGED] < wanted)
        return false;
    dseupd_c(true, "A", chosen, out->values, out->vectors, n, -shift, "I", n, "LM", wanted, tolerance,
             residual, width, basis, n, parameters, places, vectors, work, work_size, &info);
    return info == 0;
}

Eigenpairs laplacian_eigenpairs(const Laplacian *laplacian, uint32_t wanted, double tolerance, Arena *arena) {
    size_t n = laplacian->point_count;
    uint32_t count = wanted < n ? wanted : n;
    Eigenpairs pairs = {count, NEW(arena, double, count), NEW(arena, double, count *n)};
    ArenaMark scratch = arena_mark(arena);

    double area = 0; /* the first eigenvalue above 0 is some multiple of 1 / area: 8π for a sphere */
    for (size_t p = 0; p < n; p++)
        area += laplacian->masses[p];
    Entries a = entries_of(laplacian, arena);
    bool solved = n <= (size_t)DENSE_POINTS_PER_PAIR * count || n < LEAST_SPARSE_POINTS
                      ? solve_dense(&a, &pairs, arena)
                      : solve_sparse(&a, 1 / area, tolerance, &pairs, arena);
    arena_release(arena, scratch);
    if (!solved)
        return (Eigenpairs){0};

    for (size_t p = 0; p < n; p++) {
        double scale = 1 / sqrt((double)laplacian->masses[p]);
        for (uint32_t k = 0; k < count; k++)
            pairs.vectors[k * n + p] *= scale;
    }
    return pairs;
}
