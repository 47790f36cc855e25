#include "core/methods/spectral/band.h"

#include "core/base/lanes.h"

enum {
    HALVINGS = 18,
    TOGETHER = 5, /* eigenvalues sought side by side, to fill the pipeline of the divider */
};

/* Matrices are scaled so that their eigenvalues lie in [0, 1]. */
static const float PADDING = 2; /* the diagonal past the end of a smaller matrix */
static const float NEGLIGIBLE = 1e-12f;

typedef struct {
    Floats at[3];
} Signal;

/* Entry (i, j) of the lower triangle is at entries[j * pitch + i]. There is room for one diagonal more than
 * `width`, where the bulge travels. */
typedef struct {
    int size, width, pitch;
    Floats *entries;
    Signal *signal;
} Batch;

static Floats *entry(const Batch *batch, int row, int column) {
    return &batch->entries[column * batch->pitch + row];
}

/* Gershgorin's. `sums` is room for a value a row. */
static float eigenvalue_bound(const Band *band, float *sums) {
    for (uint32_t i = 0; i < band->size; i++)
        sums[i] = band->rows[i].diagonal;
    for (const BandEntry *e = band->entries; e < band->entries + band->entry_count; e++) {
        sums[e->row] += fabsf(e->value);
        sums[e->column] += fabsf(e->value);
    }
    float bound = NEGLIGIBLE;
    for (uint32_t i = 0; i < band->size; i++)
        bound = sums[i] > bound ? sums[i] : bound;
    return bound;
}

static Batch batch_of(const Band *bands, int count, Arena *arena) {
    Batch batch = {.width = 1};
    for (const Band *band = bands; band < bands + count; band++) {
        batch.size = (int)band->size > batch.size ? (int)band->size : batch.size;
        batch.width = (int)band->width > batch.width ? (int)band->width : batch.width;
    }
    batch.pitch = batch.width + 1;
    batch.entries = NEW(arena, Floats, batch.size * (batch.pitch + 1));
    batch.signal = NEW(arena, Signal, batch.size);
    float *sums = NEW_UNSET(arena, float, batch.size);
    for (int i = 0; i < batch.size; i++)
        *entry(&batch, i, i) = lanes_all(PADDING);

    for (int lane = 0; lane < count; lane++) {
        const Band *band = &bands[lane];
        float scale = 1 / eigenvalue_bound(band, sums);
        for (int i = 0; i < (int)band->size; i++) {
            ((float *)entry(&batch, i, i))[lane] = scale * band->rows[i].diagonal;
            for (int k = 0; k < 3; k++)
                ((float *)&batch.signal[i].at[k])[lane] = band->rows[i].signal.at[k];
        }
        for (const BandEntry *e = band->entries; e < band->entries + band->entry_count; e++)
            ((float *)entry(&batch, e->row, e->column))[lane] = scale * e->value;
    }
    return batch;
}

static inline void turn(Floats *a, Floats *b, Floats cosine, Floats sine) {
    Floats x = *a, y = *b;
    *a = cosine * x + sine * y;
    *b = cosine * y - sine * x;
}

/* Clears entry (q, column) by a rotation in the plane of p = q − 1 and q. That leaves a bulge at
 * (q + width, p). */
static inline void rotate_away(Batch batch, int q, int column) {
    int p = q - 1;
    Floats *pair = entry(&batch, p, column);
    Floats square = pair[0] * pair[0] + pair[1] * pair[1];
    Ints needed = square > NEGLIGIBLE * NEGLIGIBLE;
    Floats length = lanes_sqrt(square), inverse = lanes_select(needed, 1 / length, lanes_all(0));
    Floats cosine = lanes_select(needed, pair[0] * inverse, lanes_all(1)), sine = pair[1] * inverse;
    pair[0] = length;
    pair[1] = lanes_all(0);

    Floats *left = entry(&batch, 0, p), *right = entry(&batch, 0, q);
    for (int i = q + batch.width < batch.size ? q + batch.width : batch.size - 1; i > q; i--)
        turn(&left[i], &right[i], cosine, sine);
    for (pair += batch.pitch; pair < &left[p]; pair += batch.pitch)
        turn(&pair[0], &pair[1], cosine, sine);

    Floats gap = right[q] - left[p], twisted = sine * gap + 2 * cosine * left[q];
    left[p] += sine * twisted;
    right[q] -= sine * twisted;
    left[q] = cosine * twisted - left[q];
    for (int k = 0; k < 3; k++)
        turn(&batch.signal[p].at[k], &batch.signal[q].at[k], cosine, sine);
}

static void make_tridiagonal(Batch batch) {
    for (int j = 0; j + 2 < batch.size; j++)
        for (int i = j + batch.width < batch.size ? j + batch.width : batch.size - 1; i > j + 1; i--)
            for (int q = i, column = j; q < batch.size; column = q - 1, q += batch.width)
                rotate_away(batch, q, column);
}

/* A row of the tridiagonal matrix. `link` joins it to the row before; a last row of zeros follows. */
typedef struct {
    Floats diagonal, link, link_squared;
} Row;

static Row *rows_of(const Batch *batch, Arena *arena) {
    Row *rows = NEW(arena, Row, batch->size + 1);
    for (int i = 0; i < batch->size; i++) {
        rows[i].diagonal = *entry(batch, i, i);
        rows[i].link = i ? *entry(batch, i, i - 1) : lanes_all(0);
        rows[i].link_squared = rows[i].link * rows[i].link + NEGLIGIBLE * NEGLIGIBLE; /* never 0 / 0 */
    }
    return rows;
}

/* Eigenvalues number `first`, `first` + 1, … As many lie below a shift as T − shift has negative pivots. */
static void bisect(const Row *rows, int size, int first, Floats values[TOGETHER]) {
    for (int k = 0; k < TOGETHER; k++)
        values[k] = lanes_all(0.5f);
    for (int halving = 0; halving < HALVINGS; halving++) {
        Floats pivots[TOGETHER];
        Ints below[TOGETHER] = {0};
        for (int k = 0; k < TOGETHER; k++)
            pivots[k] = lanes_all(1);
        for (const Row *row = rows; row < rows + size; row++)
            for (int k = 0; k < TOGETHER; k++) {
                pivots[k] = row->diagonal - values[k] - row->link_squared / pivots[k];
                below[k] -= (Ints)pivots[k] >> 31;
            }
        Floats step = lanes_all(0.25f / (1 << halving));
        for (int k = 0; k < TOGETHER; k++)
            values[k] += lanes_select(below[k] > first + k, -step, step);
    }
}

/* Elimination from one end up to a row, for the solution z of (T − λ) z = 0 that is 1 in that row. Sums are
 * over the rows passed. */
typedef struct {
    Floats taken;   /* from the row's pivot */
    Floats squares; /* Σ z² */
    Signal products;
} Sweep;

static inline Sweep sweep_on(Sweep sweep, Floats shifted, Floats link, const Signal *signal) {
    Floats pivot = shifted - sweep.taken;
    Floats ratio = -link / lanes_select(lanes_abs(pivot) < NEGLIGIBLE, lanes_all(NEGLIGIBLE), pivot);
    sweep.taken = -link * ratio;
    sweep.squares = ratio * ratio * (sweep.squares + 1);
    for (int k = 0; k < 3; k++)
        sweep.products.at[k] = ratio * (sweep.products.at[k] + signal->at[k]);
    return sweep;
}

/* The sweeps from both ends make the eigenvector where they meet with the least residual. `downward` is room
 * for a sweep a row. */
static Floats amplitude_at(const Row *rows, const Batch *batch, Floats value, Sweep *downward) {
    Sweep down = {0}, up = {0};
    for (int i = 0; i < batch->size; i++) {
        downward[i] = down;
        down = sweep_on(down, rows[i].diagonal - value, rows[i + 1].link, &batch->signal[i]);
    }
    Floats least = lanes_all(INFINITY), power = lanes_all(0), squares = lanes_all(1);
    for (int i = batch->size - 1; i >= 0; i--) {
        Floats shifted = rows[i].diagonal - value,
               residual = lanes_abs(shifted - downward[i].taken - up.taken);
        Floats power_here = lanes_all(0), squares_here = downward[i].squares + 1 + up.squares;
        for (int k = 0; k < 3; k++) {
            Floats product = downward[i].products.at[k] + batch->signal[i].at[k] + up.products.at[k];
            power_here += product * product;
        }
        Ints better = (residual < least) & (power_here + squares_here < INFINITY);
        least = lanes_select(better, residual, least);
        power = lanes_select(better, power_here, power);
        squares = lanes_select(better, squares_here, squares);
        up = sweep_on(up, shifted, rows[i].link, &batch->signal[i]);
    }
    return lanes_sqrt(power / squares);
}

void SIMD(band_amplitudes)(const Band *bands, uint32_t band_count, uint32_t amplitude_count, Arena *arena) {
    ArenaMark scratch = arena_mark(arena);
    for (const Band *group = bands; group < bands + band_count; group += LANES) {
        int count = bands + band_count - group < LANES ? bands + band_count - group : LANES;
        Batch batch = batch_of(group, count, arena);
        make_tridiagonal(batch);
        const Row *rows = rows_of(&batch, arena);
        Sweep *downward = NEW_UNSET(arena, Sweep, batch.size);
        Floats values[TOGETHER];
        for (uint32_t k = 0; k < amplitude_count; k++) {
            if (k % TOGETHER == 0)
                bisect(rows, batch.size, k + 1, values);
            Floats amplitudes = amplitude_at(rows, &batch, values[k % TOGETHER], downward);
            for (int lane = 0; lane < count; lane++)
                group[lane].amplitudes[k] = k + 1 < group[lane].size ? amplitudes[lane] : 0;
        }
        arena_release(arena, scratch);
    }
}
