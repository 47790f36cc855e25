/* One window a lane. */
#include "core/methods/views/windows.h"

#include <string.h>

#include "core/base/lanes.h"

enum {
    GRID = 12,          /* gradients along a window's side */
    DIRECTION_GRID = 8, /* the same, where its direction is found */
    MOST_SAMPLES = (GRID + 1) * (GRID + 1),
    HARMONICS = 4, /* that are kept of the histogram of directions */
    ANGLES = 48,   /* that a window may take */
    SHARPER_OCTAVES = 2,
};

/* Squares of gradients: below the first they are the pyramid's rounding, and below the second they are not
 * raised. */
static const float ROUNDING_SQUARE = 32, FAINT_SQUARE = 1000;

typedef struct {
    Floats x, y;
} Vectors;

/* As complex numbers. */
static inline Vectors times(Vectors a, Vectors b) {
    return (Vectors){a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

/* A grid of (n + 1)² samples about `centre`, whose rows run along the unit vector `along`. */
static inline void sample(const Pyramid *pyramid, Vectors centre, Vectors along, float half_width, int n,
                          int sharper, Floats *samples) {
    float step = 2 * half_width / n;
    int octave = ilogbf(step * (float)M_SQRT2) - sharper;
    octave = octave < 0 ? 0 : octave < PYRAMID_LEVELS ? octave : PYRAMID_LEVELS - 1;
    PyramidLevel level = pyramid->levels[octave];
    float shrink = 1.0f / (1 << octave), corner = PYRAMID_BORDER - 0.5f;
    centre = (Vectors){centre.x * shrink + corner, centre.y * shrink + corner};
    along = (Vectors){along.x * (step * shrink), along.y * (step * shrink)};

    /* Three passes, since plain loads in a loop of their own outrun the processors' gathers. */
    float right[MOST_SAMPLES * LANES], down[MOST_SAMPLES * LANES];
    int32_t places[MOST_SAMPLES * LANES];
    int count = 0;
    Floats last = lanes_all(level.side - 2);
    for (int j = -n / 2; j <= n / 2; j++)
        for (int i = -n / 2; i <= n / 2; i++, count += LANES) {
            Floats x = centre.x - (float)j * along.y + (float)i * along.x;
            Floats y = centre.y + (float)j * along.x + (float)i * along.y;
            x = lanes_min(lanes_max(x, lanes_all(0)), last);
            y = lanes_min(lanes_max(y, lanes_all(0)), last);
            Ints column = lanes_to_ints(x), row = lanes_to_ints(y);
            lanes_store(right + count, x - lanes_to_floats(column));
            lanes_store(down + count, y - lanes_to_floats(row));
            *(Ints *)(places + count) = row * level.side + column;
        }

    uint32_t pairs[2 * MOST_SAMPLES * LANES];
#pragma GCC unroll 8
    for (int s = 0; s < count; s++)
        memcpy(pairs + 2 * s, level.pairs + places[s], 2 * sizeof *pairs);

    for (int s = 0; s < count; s++) {
        float a = (int32_t)(pairs[2 * s] & 0xffff), b = (int32_t)(pairs[2 * s + 1] & 0xffff);
        float c = (int32_t)(pairs[2 * s] >> 16), d = (int32_t)(pairs[2 * s + 1] >> 16);
        float upper = a + right[s] * (b - a), lower = c + right[s] * (d - c);
        ((float *)samples)[s] = upper + down[s] * (lower - upper);
    }
}

/* Between the four samples from row j and column i on. */
static inline Vectors gradient(const Floats *samples, int n, int j, int i) {
    const Floats *at = samples + j * (n + 1) + i;
    Floats falling = at[n + 2] - at[0], rising = at[1] - at[n + 1];
    return (Vectors){falling + rising, falling - rising};
}

/* The peak of the smoothed histogram of the gradients' directions, found through its Fourier series. */
static Vectors dominant_direction(const Pyramid *pyramid, Vectors centre, float half_width) {
    static const float BELL[DIRECTION_GRID] = {0.216f, 0.458f, 0.755f, 0.969f,
                                               0.969f, 0.755f, 0.458f, 0.216f};
    static const float TAPER[HARMONICS] = {1, 0.85f, 0.7f, 0.55f};
    Floats samples[MOST_SAMPLES];
    sample(pyramid, centre, (Vectors){lanes_all(1), lanes_all(0)}, half_width, DIRECTION_GRID, 0, samples);
    Vectors series[HARMONICS] = {0};
    for (int j = 0; j < DIRECTION_GRID; j++)
        for (int i = 0; i < DIRECTION_GRID; i++) {
            Vectors g = gradient(samples, DIRECTION_GRID, j, i);
            Floats inverse = 1 / lanes_sqrt(g.x * g.x + g.y * g.y + 1);
            Vectors unit = {g.x * inverse, g.y * inverse},
                    term = {g.x * (BELL[j] * BELL[i]), g.y * (BELL[j] * BELL[i])};
            for (int h = 0; h < HARMONICS; h++, term = times(term, unit)) {
                series[h].x += term.x;
                series[h].y += term.y;
            }
        }

    Floats best = lanes_all(-INFINITY);
    Vectors direction = {0};
#pragma GCC unroll 48 /* makes constants of the sines */
    for (int a = 0; a < ANGLES; a++) {
        double angle = 2 * M_PI * a / ANGLES;
        Floats height = {0};
#pragma GCC unroll 4
        for (int h = 0; h < HARMONICS; h++)
            height += series[h].x * (TAPER[h] * (float)cos((h + 1) * angle)) +
                      series[h].y * (TAPER[h] * (float)sin((h + 1) * angle));
        direction.x = lanes_select(height > best, lanes_all(cos(angle)), direction.x);
        direction.y = lanes_select(height > best, lanes_all(sin(angle)), direction.y);
        best = lanes_max(best, height);
    }
    return direction;
}

/* x^−¼ within 4%, from the bits of the exponent. Unlike the processors' estimates, it is the same on all. */
static inline Floats inverse_fourth_root(Floats x) {
    return (Floats)(0x4f58cae5 - ((Ints)x >> 2));
}

/* How much of the gradients at one place along a side belongs to a cell. */
static inline float cell_share(int place, int cell) {
    float share = 1 - fabsf((place + 0.5f) * WINDOW_CELLS / GRID - (cell + 0.5f));
    return share > 1e-3f ? share : 0;
}

typedef struct {
    Floats of[WINDOW_CELLS][WINDOW_CELLS][WINDOW_DIRECTIONS];
} Histogram;

/* Sums GRID values, `stride` apart, into the cells. */
static inline void pool(const Floats *values, int stride, Floats *cells, int cell_stride) {
#pragma GCC unroll 4
    for (int cell = 0; cell < WINDOW_CELLS; cell++) {
        Floats sum = {0};
#pragma GCC unroll 16
        for (int place = 0; place < GRID; place++)
            if (cell_share(place, cell) > 0)
                sum += values[place * stride] * cell_share(place, cell);
        cells[cell * cell_stride] = sum;
    }
}

/* A gradient is split between its two nearest directions by the parallelogram rule, which needs no angle. */
static void count_gradients(const Floats *samples, Histogram *histogram) {
    enum { ROW_VALUES = WINDOW_CELLS * WINDOW_DIRECTIONS };
    Floats rows[GRID * ROW_VALUES];
    for (int j = 0; j < GRID; j++) {
        Floats parts[GRID * WINDOW_DIRECTIONS];
        for (int i = 0; i < GRID; i++) {
            Vectors g = gradient(samples, GRID, j, i);
            Floats square = g.x * g.x + g.y * g.y;
            Floats damping =
                (Floats)((Ints)inverse_fourth_root(square + FAINT_SQUARE) & (square > ROUNDING_SQUARE));
            Floats x = g.x * damping, y = g.y * damping, dx = x * (float)M_SQRT2, dy = y * (float)M_SQRT2;
            Floats split[WINDOW_DIRECTIONS] = {
                x - lanes_abs(y),  lanes_min(dx, dy),   y - lanes_abs(x),  lanes_min(-dx, dy),
                -x - lanes_abs(y), lanes_min(-dx, -dy), -y - lanes_abs(x), lanes_min(dx, -dy),
            };
            for (int d = 0; d < WINDOW_DIRECTIONS; d++)
                parts[i * WINDOW_DIRECTIONS + d] = lanes_max(split[d], lanes_all(0));
        }
        for (int d = 0; d < WINDOW_DIRECTIONS; d++)
            pool(parts + d, WINDOW_DIRECTIONS, rows + j * ROW_VALUES + d, WINDOW_DIRECTIONS);
    }
    for (int v = 0; v < ROW_VALUES; v++)
        pool(rows + v, ROW_VALUES, (Floats *)histogram + v, ROW_VALUES);
}

static void write_rows(const Histogram *histogram, float *rows) {
    Floats halves[2] = {0}, values[WINDOW_VALUES], *next = values;
    for (int v = 0; v < WINDOW_VALUES / 2; v++)
        for (int half = 0; half < 2; half++)
            halves[half] += ((const Floats *)histogram)[half * WINDOW_VALUES / 2 + v];
    Ints mirrored = halves[0] < halves[1];
    Floats scale = 1 / (halves[0] + halves[1] + 1e-6f);
    for (int j = 0; j < WINDOW_CELLS; j++)
        for (int i = 0; i < WINDOW_CELLS; i++)
            for (int d = 0; d < WINDOW_DIRECTIONS; d++) {
                Floats opposite = histogram->of[WINDOW_CELLS - 1 - j][i][-d & (WINDOW_DIRECTIONS - 1)];
                *next++ = lanes_sqrt(lanes_select(mirrored, opposite, histogram->of[j][i][d]) * scale);
            }
    EACH_LANE (lane)
        for (int v = 0; v < WINDOW_VALUES; v++)
            rows[lane * WINDOW_VALUES + v] = values[v][lane];
}

void SIMD(describe_windows)(const Pyramid *pyramid, const Windows *windows, float *rows) {
    for (int first = 0; first < MOST_LANES; first += LANES) {
        Vectors centre = {lanes_load(windows->x + first), lanes_load(windows->y + first)};
        Vectors along = dominant_direction(pyramid, centre, windows->half_width);
        Floats samples[MOST_SAMPLES];
        Histogram histogram;
        sample(pyramid, centre, along, windows->half_width, GRID, SHARPER_OCTAVES, samples);
        count_gradients(samples, &histogram);
        write_rows(&histogram, rows + first * WINDOW_VALUES);
    }
}
