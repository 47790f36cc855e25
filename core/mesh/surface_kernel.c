/* The tree of surface.h, filled and searched a vector of faces or boxes at a time. */
#include "core/mesh/surface_tree.h"

#include <float.h>

#include "core/base/lanes.h"

enum { VECTORS = FAN / LANES };

typedef struct {
    Floats x, y, z;
} Points;

static inline Points load(const float rows[3][FAN], int first) {
    return (Points){lanes_load(rows[0] + first), lanes_load(rows[1] + first), lanes_load(rows[2] + first)};
}

static inline void store(float rows[3][FAN], int first, Points p) {
    lanes_store(rows[0] + first, p.x);
    lanes_store(rows[1] + first, p.y);
    lanes_store(rows[2] + first, p.z);
}

static inline Points all(Vec3 p) {
    return (Points){lanes_all(p.x), lanes_all(p.y), lanes_all(p.z)};
}

static inline Points minus(Points a, Points b) {
    return (Points){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Points times(Points a, Floats factor) {
    return (Points){a.x * factor, a.y * factor, a.z * factor};
}

static inline Floats dot(Points a, Points b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Points cross(Points a, Points b) {
    return (Points){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline Points either(Ints mask, Points yes, Points no) {
    return (Points){lanes_select(mask, yes.x, no.x), lanes_select(mask, yes.y, no.y),
                    lanes_select(mask, yes.z, no.z)};
}

static inline Floats square_between(Points a, Points b) {
    return dot(minus(a, b), minus(a, b));
}

static inline Floats inverse(Floats value) {
    return 1 / lanes_max(value, lanes_all(FLT_MIN));
}

static inline float least(Floats value) {
    return -lanes_largest(-value);
}

static void fill_leaf(SurfaceLeaf *leaf, const Mesh *mesh) {
    /* Added to every normal, so that a face whose area is lost in rounding still gets axes. */
    const Points nudge = all(vec3(0.27e-12f, 0.53e-12f, 0.8e-12f));
    float corners[3][3][FAN];
    for (int lane = 0; lane < FAN; lane++)
        for (int corner = 0; corner < 3; corner++)
            for (int axis = 0; axis < 3; axis++)
                corners[corner][axis][lane] = mesh_corner(mesh, leaf->faces[lane], corner).at[axis];

    for (int i = 0; i < FAN; i += LANES) {
        Points p = load(corners[0], i), q = load(corners[1], i), r = load(corners[2], i);
        Floats pq = square_between(p, q), qr = square_between(q, r), rp = square_between(r, p);
        Ints from_p = (pq >= qr) & (pq >= rp), from_q = qr >= rp;
        Points origin = either(from_p, p, either(from_q, q, r));
        Points side = minus(either(from_p, q, either(from_q, r, p)), origin);
        Points apex = minus(either(from_p, r, either(from_q, p, q)), origin);

        Floats base = lanes_sqrt(dot(side, side)), per_base = inverse(base);
        Points u = times(side, per_base), v = cross(minus(cross(u, times(apex, per_base)), nudge), u);
        v = times(v, inverse(lanes_sqrt(dot(v, v))));
        Floats apex_u = dot(apex, u), apex_v = lanes_abs(dot(apex, v));
        store(leaf->origin, i, origin);
        store(leaf->u, i, u);
        store(leaf->v, i, v);
        store(leaf->n, i, cross(u, v));
        lanes_store(leaf->base + i, base);
        lanes_store(leaf->apex_u + i, apex_u);
        lanes_store(leaf->apex_v + i, apex_v);
        lanes_store(leaf->per_left + i, inverse(apex_u * apex_u + apex_v * apex_v));
        lanes_store(leaf->per_right + i, inverse((base - apex_u) * (base - apex_u) + apex_v * apex_v));
    }
}

/* Along the normal and the second longest side of the face where that is longest. The longest side itself is
 * often the diagonal of a rectangle. */
static Mat3 axes_for(const SurfaceLeaf *leaves, uint32_t count) {
    const SurfaceLeaf *leaf = leaves;
    int lane = 0;
    float best = INFINITY;
    for (const SurfaceLeaf *next = leaves; next < leaves + count; next++)
        for (int i = 0; i < FAN; i += LANES) {
            Floats per_side = lanes_min(lanes_load(next->per_left + i), lanes_load(next->per_right + i));
            if (lanes_bits(per_side < best)) {
                best = least(per_side);
                leaf = next;
                lane = i + __builtin_ctz(lanes_bits(per_side == best));
            }
        }
    Vec3 u = vec3(leaf->u[0][lane], leaf->u[1][lane], leaf->u[2][lane]);
    Vec3 v = vec3(leaf->v[0][lane], leaf->v[1][lane], leaf->v[2][lane]), normal = vec3_cross(u, v);
    float along = leaf->apex_u[lane] - (leaf->per_left[lane] == best ? 0 : leaf->base[lane]);
    Vec3 side = vec3_unit(vec3_along(vec3_scale(u, along), v, leaf->apex_v[lane]));
    return (Mat3){{side, vec3_cross(normal, side), normal}};
}

static void fill_box(SurfaceNode *node, int child, const SurfaceLeaf *leaves, uint32_t count) {
    for (int axis = 0; axis < 3; axis++) {
        Points direction = all(node->axes.rows[axis]);
        Floats low = lanes_all(INFINITY), high = -low;
        for (const SurfaceLeaf *leaf = leaves; leaf < leaves + count; leaf++)
            for (int i = 0; i < FAN; i += LANES) {
                Floats a = dot(load(leaf->origin, i), direction), u = dot(load(leaf->u, i), direction);
                Floats b = a + u * lanes_load(leaf->base + i);
                Floats c = a + u * lanes_load(leaf->apex_u + i) +
                           dot(load(leaf->v, i), direction) * lanes_load(leaf->apex_v + i);
                low = lanes_min(lanes_min(low, a), lanes_min(b, c));
                high = lanes_max(lanes_max(high, a), lanes_max(b, c));
            }
        node->low[axis][child] = least(low);
        node->high[axis][child] = lanes_largest(high);
    }
}

/* Over `count` leaves, `run` of them to a child. */
static void fill_node(SurfaceNode *node, const SurfaceLeaf *leaves, uint32_t count, uint32_t run) {
    node->axes = axes_for(leaves, count);
    for (int child = 0; child < FAN; child++) {
        uint32_t taken = count < run ? count : run;
        fill_box(node, child, leaves, taken);
        leaves += taken;
        count -= taken;
    }
}

void SIMD(surface_fill)(const Surface *surface, const Mesh *mesh) {
    for (uint32_t i = 0; i < surface->leaf_count; i++)
        fill_leaf(&surface->leaves[i], mesh);
    for (uint32_t level = 0, run = 1; level < surface->level_count; level++, run *= FAN)
        for (uint32_t first = 0, span = run * FAN; first < surface->leaf_count; first += span) {
            uint32_t left = surface->leaf_count - first;
            fill_node(&surface->levels[level][first / span], surface->leaves + first,
                      left < span ? left : span, run);
        }
}

/* From (x, y) to the segment from the origin to (u, v), squared. */
static inline Floats square_to_side(Floats x, Floats y, Floats u, Floats v, Floats per_square) {
    Floats t = lanes_min(lanes_max((x * u + y * v) * per_square, lanes_all(0)), lanes_all(1));
    return (x - t * u) * (x - t * u) + (y - t * v) * (y - t * v);
}

static inline void visit_leaf(const Surface *surface, uint32_t index, Descent *descent) {
    const SurfaceLeaf *leaf = &surface->leaves[index];
    const Floats zero = {0};
    for (int i = 0; i < FAN; i += LANES) {
        Points arm = minus(all(descent->point), load(leaf->origin, i));
        Floats z = dot(arm, load(leaf->n, i));
        if (!lanes_bits(z * z < descent->best))
            continue;
        Floats x = dot(arm, load(leaf->u, i)), y = dot(arm, load(leaf->v, i));
        Floats base = lanes_load(leaf->base + i), u = lanes_load(leaf->apex_u + i);
        Floats v = lanes_load(leaf->apex_v + i), past = lanes_max(lanes_max(-x, x - base), zero);
        Floats to_left = square_to_side(x, y, u, v, lanes_load(leaf->per_left + i));
        Floats to_right = square_to_side(base - x, y, base - u, v, lanes_load(leaf->per_right + i));
        Floats to_rim = lanes_min(past * past + y * y, lanes_min(to_left, to_right));
        Ints inside = (y > 0) & (x * v > y * u) & ((base - x) * v > y * (base - u));
        Floats square = z * z + lanes_select(inside, zero, to_rim);
        uint32_t closer = lanes_bits(square < descent->best);
        for (; descent->test && closer; closer &= closer - 1)
            if (descent->test(descent->context, leaf->faces[i + __builtin_ctz(closer)]))
                descent->best = -1;
        if (closer) {
            square = lanes_min(square, lanes_all(descent->best));
            descent->best = least(square);
            descent->leaf = index;
            descent->lane = i + __builtin_ctz(lanes_bits(square == descent->best));
        }
    }
}

/* The children, nearest box first. */
static void visit_node(const Surface *surface, uint32_t level, uint32_t index, Descent *descent) {
    const SurfaceNode *node = &surface->levels[level][index];
    Vec3 point = mat3_apply(&node->axes, descent->point);
    Floats squares[VECTORS] = {0};
    for (int v = 0; v < VECTORS; v++) {
        for (int axis = 0; axis < 3; axis++) {
            Floats below = lanes_load(node->low[axis] + v * LANES) - point.at[axis];
            Floats above = point.at[axis] - lanes_load(node->high[axis] + v * LANES);
            Floats gap = lanes_max(lanes_all(0), lanes_max(below, above)); /* NaN stays, and is far */
            squares[v] += gap * gap;
        }
        /* The lowest bits name the child, so that one minimum finds it, and no two are equal. */
        Ints bits = (Ints)lanes_min(squares[v] + FLT_MIN, lanes_all(FLT_MAX));
        squares[v] = (Floats)((bits & -FAN) | (lanes_index() + v * LANES));
    }
    const float no_child = FLT_MAX / 2;
    while (descent->best >= descent->enough) {
        Floats nearest = squares[0];
        for (int v = 1; v < VECTORS; v++)
            nearest = lanes_min(nearest, squares[v]);
        if (!lanes_bits(nearest < (descent->best < no_child ? descent->best : no_child)))
            return;
        nearest = lanes_all(least(nearest));
        for (int v = 0; v < VECTORS; v++)
            squares[v] = lanes_select(squares[v] == nearest, lanes_all(INFINITY), squares[v]);
        uint32_t child = index * FAN + (((Ints)nearest)[0] & (FAN - 1));
        if (level == 0)
            visit_leaf(surface, child, descent);
        else
            visit_node(surface, level - 1, child, descent);
    }
}

void SIMD(surface_descend)(const Surface *surface, Descent *descent, bool hinted) {
    if (hinted)
        visit_leaf(surface, descent->leaf, descent);
    if (hinted && descent->best >= descent->enough && surface->level_count > 1)
        visit_node(surface, 0, descent->leaf / FAN, descent);
    if (descent->best >= descent->enough)
        visit_node(surface, surface->level_count - 1, 0, descent);
}
