/* Boxes that lie on a face and an edge of the hull are tried, and the best few are turned until no turn
 * helps.
 *
 * Where unlike boxes nearly tie, a hair's change would make the winner's sides jump. So the search has three
 * goals: the least sum, the same with a bonus on the longest side, and the same with a fine on the shortest.
 * The least costs move smoothly with the shape, and the sides follow from their differences. Where one box
 * wins all three, they are its sides. */
#include "core/mesh/extent.h"

#include <float.h>

#include "core/mesh/hull.h"

enum { LEAST_SUM, LONGEST, SHORTEST, GOALS };
enum { STARTS = 16 };
#define BIAS 0.125
#define NOISE 1e-5

typedef struct {
    Mat3 axes;
    Vec3 sides; /* longest first */
} Box;

typedef struct {
    float coordinates[3 * HULL_MOST_CORNERS];
    uint32_t count;
    Box starts[GOALS][STARTS]; /* the best so far, no two turned alike */
    Box best[GOALS];
} Search;

static double cost(const Box *box, int goal) {
    Vec3 s = box->sides;
    return (double)s.x + s.y + s.z + (goal == LONGEST ? -BIAS * s.x : goal == SHORTEST ? BIAS * s.z : 0);
}

static Vec3 sorted(Vec3 s) {
    float low = s.x < s.y ? s.x : s.y, high = s.x < s.y ? s.y : s.x;
    return s.z > high ? vec3(s.z, high, low) : s.z > low ? vec3(high, s.z, low) : vec3(high, low, s.z);
}

static void keep_if_best(Box best[GOALS], const Box *box) {
    for (int goal = 0; goal < GOALS; goal++)
        if (cost(box, goal) < cost(&best[goal], goal))
            best[goal] = *box;
}

/* The box whose first axis is `first`, and whose second leans towards `second`. */
static Box try_box(Search *search, Vec3 first, Vec3 second) {
    first = vec3_unit(first);
    Vec3 third = vec3_unit(vec3_cross(first, second));
    Box box = {.axes = {{first, vec3_cross(third, first), third}}};
    box.sides = sorted(SIMD(box_sides)(search->coordinates, search->count, &box.axes));
    keep_if_best(search->best, &box);
    return box;
}

static bool turned_alike(const Box *a, const Box *b) {
    const float least_cosine = 0.996f; /* five degrees */
    for (int i = 0; i < 2; i++) {
        Vec3 c = mat3_apply(&b->axes, a->axes.rows[i]);
        if (fabsf(c.x) < least_cosine && fabsf(c.y) < least_cosine && fabsf(c.z) < least_cosine)
            return false;
    }
    return true;
}

static void keep_if_good(Box starts[STARTS], const Box *box, int goal) {
    Box *rival = starts;
    for (Box *start = starts; start < starts + STARTS; start++)
        rival = cost(start, goal) > cost(rival, goal) ? start : rival;
    if (cost(box, goal) >= cost(rival, goal))
        return;
    for (Box *start = starts; start < starts + STARTS; start++)
        rival = start->sides.x < FLT_MAX && turned_alike(box, start) ? start : rival;
    if (cost(box, goal) < cost(rival, goal))
        *rival = *box;
}

static void try_start(Search *search, Vec3 first, Vec3 second) {
    Box box = try_box(search, first, second);
    for (int goal = 0; goal < GOALS; goal++)
        keep_if_good(search->starts[goal], &box, goal);
}

/* About each principal axis: all that a flat mesh has, and a help where the hull's faces are few and slanted.
 */
static void try_spins(Search *search, const Mat3 *axes) {
    enum { SPINS = 24 };
    for (int i = 0; i < 3; i++)
        for (int spin = 0; spin < SPINS; spin++) {
            float angle = M_PI / 2 * spin / SPINS;
            try_start(search, axes->rows[i],
                      vec3_along(vec3_scale(axes->rows[(i + 1) % 3], cosf(angle)), axes->rows[(i + 2) % 3],
                                 sinf(angle)));
        }
}

static void try_hull(Search *search, const Mesh *hull) {
    const float least_sine = 1e-3f;
    for (uint32_t f = 0; f < hull->face_count; f++) {
        Vec3 sides[3];
        for (int k = 0; k < 3; k++)
            sides[k] = vec3_unit(vec3_sub(mesh_corner(hull, f, (k + 1) % 3), mesh_corner(hull, f, k)));
        for (int k = 0; k < 3; k++)
            if (vec3_length(vec3_cross(sides[k], sides[(k + 1) % 3])) > least_sine)
                try_start(search, sides[k], sides[(k + 1) % 3]);
    }
}

/* A pattern search. The turns are about axes given in the box's own frame, so the mesh's pose has no part in
 * them. Those about the box's edges keep a face flat on the hull; the others, which change from round to
 * round, get it out of creases. */
static void polish(Search *search, Box box, int goal) {
    enum { ROUNDS = 40, OTHER_TURNS = 3, DIRECTIONS = 2 * ROUNDS * OTHER_TURNS, SCATTER = 49 };
    const float least_angle = 2e-5f;
    float angle = 0.15f;
    for (int round = 0; round < ROUNDS && angle > least_angle; round++) {
        Box from = box;
        const Vec3 *rows = from.axes.rows;
        for (int turn = 0; turn < 3 + OTHER_TURNS; turn++) {
            Vec3 pivot = rows[turn % 3];
            if (turn >= 3) {
                Vec3 mix =
                    vec3_on_sphere((round * OTHER_TURNS + turn) * SCATTER % (DIRECTIONS / 2), DIRECTIONS);
                pivot = vec3_along(vec3_along(vec3_scale(rows[0], mix.x), rows[1], mix.y), rows[2], mix.z);
            }
            for (int sign = -1; sign <= 1; sign += 2) {
                Box turned = try_box(search, vec3_along(rows[0], vec3_cross(pivot, rows[0]), sign * angle),
                                     vec3_along(rows[1], vec3_cross(pivot, rows[1]), sign * angle));
                box = cost(&turned, goal) < cost(&box, goal) ? turned : box;
            }
        }
        if (cost(&box, goal) == cost(&from, goal))
            angle /= 2;
    }
}

Vec3 mesh_extent(const Mesh *mesh, const Moments *moments, Arena *arena) {
    Mesh hull = mesh_hull(mesh, moments, arena);
    Search search = {.count = (hull.point_count + MOST_LANES - 1) / MOST_LANES * MOST_LANES};
    for (uint32_t p = 0; p < search.count; p++)
        for (int i = 0; i < 3; i++)
            search.coordinates[i * search.count + p] = hull.points[p % hull.point_count].at[i];
    const Box none = {.sides = {{FLT_MAX, FLT_MAX, FLT_MAX}}};
    Box exact[GOALS];
    for (int goal = 0; goal < GOALS; goal++)
        for (int i = 0; i < STARTS; i++)
            search.starts[goal][i] = search.best[goal] = exact[goal] = none;

    try_spins(&search, &moments->axes);
    try_hull(&search, &hull);
    for (int goal = 0; goal < GOALS; goal++)
        for (int i = 0; i < STARTS && search.starts[goal][i].sides.x < FLT_MAX; i++)
            polish(&search, search.starts[goal][i], goal);
    for (int goal = GOALS - 1; goal >= 0; goal--)
        polish(&search, search.best[goal], goal);

    for (int goal = 0; goal < GOALS; goal++) { /* about all the points, this time */
        Box box = {search.best[goal].axes, sorted(mesh_box_sides(mesh, &search.best[goal].axes))};
        keep_if_best(exact, &box);
    }
    double sum = cost(&exact[LEAST_SUM], LEAST_SUM);
    double longest = (sum - cost(&exact[LONGEST], LONGEST)) / BIAS;
    double shortest = (cost(&exact[SHORTEST], SHORTEST) - sum) / BIAS;
    Vec3 sides = vec3(longest, sum - longest - shortest, shortest);
    /* What is left of a flat mesh's thickness is rounding, and depends on the pose. */
    for (int i = 0; i < 3; i++)
        sides.at[i] = sides.at[i] > NOISE * longest ? sides.at[i] : 0;
    return sorted(sides);
}
