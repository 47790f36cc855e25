/* A scan-line rasteriser whose lanes are first triangles, then rows, then pixels. So tiny triangles and long
 * slivers, which cover few pixels' centres, cost little more than those pixels. */
#include "core/mesh/render.h"

#include <string.h>

#include "core/base/lanes.h"

/* In pixels, whose centres are at whole numbers; z is the value for the front image. */
typedef struct {
    Floats x, y, z;
} Corners;

/* One triangle a lane, its corners in the order of y. */
typedef struct {
    Corners low, middle;
    Floats long_slope, low_slope, high_slope; /* dx/dy of the edges */
    Floats z_by_x, z_by_y, least_z, most_z;
    Ints first_row, last_row;
} Triangles;

static const float SHALLOWEST = 1e-6f; /* keeps a drawn pixel apart from the background */

static inline Corners project(const float at[3][MOST_LANES], int first, const Mat3 *view, float half) {
    Floats x = lanes_load(at[0] + first), y = lanes_load(at[1] + first), z = lanes_load(at[2] + first),
           turned[3];
    for (int axis = 0; axis < 3; axis++)
        turned[axis] = x * view->rows[axis].x + y * view->rows[axis].y + z * view->rows[axis].z;
    return (Corners){turned[0] * half + (half - 0.5f), turned[1] * half + (half - 0.5f),
                     turned[2] * 0.5f + 0.5f};
}

static inline Corners choose(Ints mask, Corners yes, Corners no) {
    return (Corners){lanes_select(mask, yes.x, no.x), lanes_select(mask, yes.y, no.y),
                     lanes_select(mask, yes.z, no.z)};
}

static inline void order_by_y(Corners *a, Corners *b) {
    Ints swapped = a->y > b->y;
    Corners low = choose(swapped, *b, *a);
    *b = choose(swapped, *a, *b);
    *a = low;
}

/* The first pixel at or after `place`, and the last at or before it. NaN gives an empty range. */
static inline Ints first_pixel(Floats place, float size) {
    place = lanes_max(lanes_min(place, lanes_all(size)), lanes_all(0));
    Ints whole = lanes_to_ints(place);
    return whole - (lanes_to_floats(whole) < place);
}

static inline Ints last_pixel(Floats place, float size) {
    return lanes_to_ints(lanes_min(lanes_max(place + 1, lanes_all(0)), lanes_all(size))) - 1;
}

static inline Floats slope(Corners from, Corners to) {
    return lanes_select(to.y > from.y, (to.x - from.x) / (to.y - from.y), lanes_all(0));
}

/* Returns a bit for each triangle that may cover a pixel. */
static inline uint32_t set_up(Corners a, Corners b, Corners c, float size, Triangles *t) {
    order_by_y(&a, &b);
    order_by_y(&b, &c);
    order_by_y(&a, &b);
    t->low = a;
    t->middle = b;
    t->first_row = first_pixel(a.y, size);
    t->last_row = last_pixel(c.y, size);
    t->long_slope = slope(a, c);
    t->low_slope = slope(a, b);
    t->high_slope = slope(b, c);

    Corners u = {b.x - a.x, b.y - a.y, b.z - a.z}, v = {c.x - a.x, c.y - a.y, c.z - a.z};
    Floats area = u.x * v.y - u.y * v.x, inverse = 1 / area;
    t->z_by_x = (u.z * v.y - u.y * v.z) * inverse;
    t->z_by_y = (u.x * v.z - u.z * v.x) * inverse;
    t->least_z = lanes_max(lanes_min(a.z, lanes_min(b.z, c.z)), lanes_all(SHALLOWEST));
    t->most_z = lanes_min(lanes_max(a.z, lanes_max(b.z, c.z)), lanes_all(1 - SHALLOWEST));

    Ints left = first_pixel(lanes_min(a.x, lanes_min(b.x, c.x)), size);
    Ints right = last_pixel(lanes_max(a.x, lanes_max(b.x, c.x)), size);
    return lanes_bits((t->first_row <= t->last_row) & (left <= right) & (lanes_abs(area) > 1e-12f));
}

static inline void draw_span(const Triangles *t, int lane, int row, int left, int right, DepthImages images) {
    float start = t->low.z[lane] + (row - t->low.y[lane]) * t->z_by_y[lane];
    for (int first = left & -LANES; first <= right; first += LANES) {
        Ints column = lanes_index() + first, inside = (column >= left) & (column <= right);
        Floats z = start + (lanes_to_floats(column) - t->low.x[lane]) * t->z_by_x[lane];
        /* Seen edge on, the plane of a triangle is mostly rounding. */
        z = lanes_min(lanes_max(z, lanes_all(t->least_z[lane])), lanes_all(t->most_z[lane]));
        float *front = images.front + row * images.size + first,
              *back = images.back + row * images.size + first;
        lanes_store(front, lanes_max(lanes_load(front), (Floats)((Ints)z & inside)));
        lanes_store(back, lanes_max(lanes_load(back), (Floats)((Ints)(1 - z) & inside)));
    }
}

/* Two triangles find the same x on the edge that they share, so no pixel falls between them. */
static inline void draw(const Triangles *t, int lane, DepthImages images) {
    for (int first = t->first_row[lane]; first <= t->last_row[lane]; first += LANES) {
        Ints rows = lanes_index() + first;
        Floats past_low = lanes_to_floats(rows) - t->low.y[lane];
        Floats past_middle = lanes_to_floats(rows) - t->middle.y[lane];
        Floats one = t->low.x[lane] + past_low * t->long_slope[lane];
        Floats other = lanes_select(past_middle < 0, t->low.x[lane] + past_low * t->low_slope[lane],
                                    t->middle.x[lane] + past_middle * t->high_slope[lane]);
        Ints left = first_pixel(lanes_min(one, other), images.size);
        Ints right = last_pixel(lanes_max(one, other), images.size);
        for (uint32_t bits = lanes_bits((left <= right) & (rows <= t->last_row[lane])); bits;
             bits &= bits - 1) {
            int r = __builtin_ctz(bits);
            draw_span(t, lane, first + r, left[r], right[r], images);
        }
    }
}

void SIMD(render_depth)(const Drawable *drawable, const Mat3 *view, DepthImages *images) {
    memset(images->front, 0, sizeof(float) * images->size * images->size);
    memset(images->back, 0, sizeof(float) * images->size * images->size);
    float size = images->size, half = size / 2;
    for (const FacePack *pack = drawable->packs; pack < drawable->packs + drawable->pack_count; pack++)
        for (int first = 0; first < MOST_LANES; first += LANES) {
            Triangles triangles;
            uint32_t bits =
                set_up(project(pack->at[0], first, view, half), project(pack->at[1], first, view, half),
                       project(pack->at[2], first, view, half), size, &triangles);
            for (; bits; bits &= bits - 1)
                draw(&triangles, __builtin_ctz(bits), *images);
        }
}
