#include "core/mesh/surface_tree.h"

#include "core/base/random.h"

typedef struct {
    Vec3 centre;
    uint32_t face;
} Item;

static int widest_axis(const Item *items, uint32_t count) {
    enum { ENOUGH = 32 };
    Vec3 low = items[0].centre, high = low;
    for (uint32_t i = 0, step = count / ENOUGH + 1; i < count; i += step) {
        low = vec3_min(low, items[i].centre);
        high = vec3_max(high, items[i].centre);
    }
    Vec3 sides = vec3_sub(high, low);
    return sides.x >= sides.y && sides.x >= sides.z ? 0 : sides.y >= sides.z ? 1 : 2;
}

/* Moves the items below `pivot` to the front, without a branch, and counts them. */
static uint32_t partition(Item *items, uint32_t count, int axis, float pivot) {
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        Item item = items[i];
        uint32_t step = items[i].centre.at[axis] < pivot;
        items[i] = items[below];
        items[below] = item;
        below += step;
    }
    return below;
}

/* Moves the `wanted` lowest items to the front (quickselect). */
static void select_lowest(Item *items, uint32_t count, uint32_t wanted, int axis, Random *random) {
    while (wanted > 0 && wanted < count) {
        float a = items[random_below(random, count)].centre.at[axis];
        float b = items[random_below(random, count)].centre.at[axis];
        float pivot = a / 2 + b / 2;
        uint32_t below = partition(items, count, axis, pivot);
        if (below == 0)
            below = partition(items, count, axis, nextafterf(pivot, INFINITY));
        if (below == 0 || below == count)
            return; /* they are all equal */
        if (below > wanted) {
            count = below;
        } else {
            items += below;
            count -= below;
            wanted -= below;
        }
    }
}

/* Orders the items so that each aligned run of FAN, FAN², … of them lies close together. */
static void arrange(Item *items, uint32_t count, Random *random) {
    if (count <= FAN)
        return;
    uint64_t run = FAN;
    while (run * FAN < count)
        run *= FAN;
    uint32_t half = (count + run - 1) / run / 2 * run;
    select_lowest(items, count, half, widest_axis(items, count), random);
    arrange(items, half, random);
    arrange(items + half, count - half, random);
}

Surface surface_of(const Mesh *mesh, Arena *arena) {
    uint32_t count = mesh->face_count;
    Item *items = NEW_UNSET(arena, Item, count);
    for (uint32_t f = 0; f < count; f++)
        items[f] = (Item){mesh_face_centre(mesh, f), f};
    arrange(items, count, &(Random){1});

    Surface surface = {.leaf_count = (count + FAN - 1) / FAN};
    surface.leaves = NEW_UNSET(arena, SurfaceLeaf, surface.leaf_count);
    for (uint32_t i = 0; i < surface.leaf_count * FAN; i++)
        surface.leaves[i / FAN].faces[i % FAN] = items[i < count ? i : count - 1].face;
    arena_free(arena, items);

    uint32_t width = surface.leaf_count;
    do {
        width = (width + FAN - 1) / FAN;
        surface.levels[surface.level_count++] = NEW_UNSET(arena, SurfaceNode, width);
    } while (width > 1);
    SIMD(surface_fill)(&surface, mesh);
    return surface;
}

uint32_t surface_face(const Surface *surface, uint32_t place) {
    return surface->leaves[place / FAN].faces[place % FAN];
}

static Vec3 column(const float rows[3][FAN], uint32_t lane) {
    return vec3(rows[0][lane], rows[1][lane], rows[2][lane]);
}

/* The point closest to `point` on the segment that starts at `start` and runs along `side`. */
static Vec3 closest_on_side(Vec3 point, Vec3 start, Vec3 side) {
    float along = vec3_dot(vec3_sub(point, start), side), whole = vec3_dot(side, side);
    return vec3_along(start, side, along <= 0 ? 0 : along >= whole ? 1 : along / whole);
}

static Vec3 closest_on_face(const SurfaceLeaf *leaf, uint32_t lane, Vec3 point) {
    Vec3 origin = column(leaf->origin, lane), u = column(leaf->u, lane), v = column(leaf->v, lane);
    Vec3 arm = vec3_sub(point, origin), flat = vec3(vec3_dot(arm, u), vec3_dot(arm, v), 0), foot = flat;
    Vec3 corners[] = {vec3(0, 0, 0), vec3(leaf->base[lane], 0, 0),
                      vec3(leaf->apex_u[lane], leaf->apex_v[lane], 0)};
    float least = INFINITY;
    for (int i = 0; i < 3; i++) {
        Vec3 side = vec3_sub(corners[(i + 1) % 3], corners[i]);
        if (vec3_cross(side, vec3_sub(flat, corners[i])).z > 0)
            continue;
        Vec3 on_side = closest_on_side(flat, corners[i], side);
        if (vec3_distance_squared(on_side, flat) < least) {
            least = vec3_distance_squared(on_side, flat);
            foot = on_side;
        }
    }
    return vec3_along(vec3_along(origin, u, foot.x), v, foot.y);
}

bool surface_closest(const Surface *surface, Vec3 point, float reach, Foot *out) {
    Descent descent = {.point = point, .best = reach * reach};
    SIMD(surface_descend)(surface, &descent, false);
    if (!(descent.best < reach * reach))
        return false;
    const SurfaceLeaf *leaf = &surface->leaves[descent.leaf];
    *out = (Foot){closest_on_face(leaf, descent.lane, point), column(leaf->n, descent.lane),
                  sqrtf(descent.best), leaf->faces[descent.lane]};
    return true;
}

bool surface_any(const Surface *surface, Vec3 point, float reach, FaceTest *test, void *context) {
    Descent descent = {.point = point, .best = reach * reach, .test = test, .context = context};
    SIMD(surface_descend)(surface, &descent, false);
    return descent.best < 0;
}

bool surface_within(const Surface *surface, Vec3 point, float tolerance, uint32_t *hint) {
    float square = tolerance * tolerance;
    Descent descent = {.point = point, .best = square, .enough = square, .leaf = *hint};
    SIMD(surface_descend)(surface, &descent, true);
    *hint = descent.leaf;
    return descent.best < square;
}
