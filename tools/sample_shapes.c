#include "tools/sample_shapes.h"

#include <string.h>

#include "core/procedural/parts.h"

static void add_box(Sketch *sketch, Vec3 half, Vec3 at) {
    sketch_add(sketch, part_box(sketch->arena), (Placing){half, .at = at});
}

Mesh sample_chair(ChairBack back, Arena *arena) {
    const float side = 195, seat = 450, top = back == BACK_WITH_ARMS ? 860 : 920, lean = 60;
    Sketch sketch = sketch_begin(0, arena);
    Mesh post = back == BACK_OF_SPINDLES ? part_cone(1, 8, 0, arena) : part_box(arena);
    for (int end = -1; end <= 1; end += 2)
        sketch_rod(&sketch, post, vec3(side + 10, end * (side + 20), 0), vec3(side, end * side, seat), 19);
    sketch_rod(&sketch, post, vec3(side, side, seat), vec3(side, side + lean, top), 19);
    sketch_rod(&sketch, post, vec3(side + 6, -side, 180), vec3(side + 6, side, 180), 11);
    for (int i = 0; back == BACK_OF_SPINDLES && i < 2; i++)
        sketch_rod(&sketch, post, vec3(40 + 78 * i, side, seat), vec3(40 + 78 * i, side + lean, top - 40), 9);
    if (back == BACK_WITH_ARMS) {
        sketch_rod(&sketch, post, vec3(side, -side, seat), vec3(side, -side, 660), 16);
        add_box(&sketch, vec3(30, 245, 12), vec3(side, -5, 670));
    }
    sketch_mirror(&sketch);

    add_box(&sketch, vec3(side + 28, side + 28, 16), vec3(0, 0, seat));
    float rail = back == BACK_WITH_ARMS ? 120 : 36;
    for (int i = 0; i < (back == BACK_OF_RAILS ? 3 : 1); i++) {
        float height = top - rail - 125 * i;
        Vec3 at = vec3(0, side + lean * (height - seat) / (top - seat), height);
        sketch_add(&sketch, part_box(arena), (Placing){vec3(side, 10, rail), vec3(0, lean, top - seat), at});
    }
    return sketch_finish(&sketch);
}

/* De Casteljau's construction. */
static float on_bezier(const float knots[VASE_KNOTS], float t) {
    float values[VASE_KNOTS];
    memcpy(values, knots, sizeof values);
    for (int left = VASE_KNOTS - 1; left > 0; left--)
        for (int i = 0; i < left; i++)
            values[i] = blend(values[i], values[i + 1], t);
    return values[0];
}

Mesh sample_vase(const float radii[VASE_KNOTS], float height, Arena *arena) {
    enum { LEVELS = 15, RINGS = 2 * LEVELS, SIDES = 24, WALL = 3 };
    float heights[RINGS], widths[RINGS];
    for (int outer = 0, inner = RINGS - 1; outer < LEVELS; outer++, inner--) {
        float t = outer / (LEVELS - 1.0f);
        heights[outer] = t * height;
        heights[inner] = fmaxf(t * height, WALL);
        widths[outer] = on_bezier(radii, t);
        widths[inner] = widths[outer] - WALL;
    }
    Sketch sketch = sketch_begin(0, arena);
    sketch_add(&sketch, part_lathe((Profile){heights, widths, RINGS, .sides = SIDES}, arena), (Placing){0});
    return sketch_finish(&sketch);
}

/* A closed aerofoil from the middle of its root to that of its tip. */
static void add_wing(Sketch *sketch, Vec3 root, Vec3 tip, float chord, Vec3 up) {
    static const float ALONG[] = {1, 0.7f, 0, -1, 0, 0.7f}, ACROSS[] = {0, 0.1f, 0.11f, 0, -0.07f, -0.07f};
    enum { SIDES = COUNT_OF(ALONG), RINGS = 4 };
    const float chords[RINGS] = {0, chord, 0.35f * chord, 0};
    Vec3 points[RINGS * SIDES];
    for (int ring = 0; ring < RINGS; ring++)
        for (int i = 0; i < SIDES; i++)
            points[ring * SIDES + i] = vec3_along(
                ring < 2 ? root : tip, vec3_along(vec3(0, ALONG[i], 0), up, ACROSS[i]), chords[ring]);
    sketch_add(sketch, part_loft(points, RINGS, SIDES, sketch->arena), (Placing){0});
}

Mesh sample_aircraft(Aircraft aircraft, Arena *arena) {
    static const float STATIONS[] = {-1, -0.8f, -0.5f, -0.3f, 0.6f, 0.78f, 0.9f, 0.97f, 1};
    static const float GIRTHS[] = {0.2f, 0.55f, 0.92f, 1, 1, 0.88f, 0.62f, 0.32f, 0.08f};
    const Vec3 ahead = vec3(0, 1, 0), up = vec3(0, 0, 1);
    Sketch half = sketch_begin(0, arena);
    Vec3 root = vec3(0, 0.15f, -0.4f * aircraft.girth), span = vec3(aircraft.span, -aircraft.sweep, 0.08f);
    add_wing(&half, root, vec3_add(root, span), aircraft.chord, up);
    add_wing(&half, vec3(0, -0.82f, 0), vec3(0.36f, -0.85f - aircraft.sweep / 4, 0.03f), 0.12f, up);
    for (int i = 0; i < aircraft.engines; i++) {
        Vec3 at = vec3_add(vec3_along(root, span, 0.3f + 0.25f * i), vec3(0, 0.7f * aircraft.chord, -0.05f));
        sketch_add(&half, part_cone(1.3f, 12, 0, arena), (Placing){vec3(0.04f, 0.04f, 0.1f), ahead, at});
    }
    sketch_mirror(&half);
    add_wing(&half, vec3(0, -0.76f, 0), vec3(0, -0.85f - aircraft.sweep / 4, 0.4f), 0.17f, vec3(-1, 0, 0));
    Mesh fuselage = part_lathe((Profile){STATIONS, GIRTHS, COUNT_OF(STATIONS), .sides = 18}, arena);
    sketch_add(&half, fuselage, (Placing){vec3(aircraft.girth, aircraft.girth, 1), .axis = ahead});

    Sketch model = sketch_begin(0, arena);
    sketch_add(&model, half.mesh, (Placing){.scale = vec3(-100, -100, 100)});
    return sketch_finish(&model);
}

Mesh sample_gear(uint32_t teeth, Arena *arena) {
    enum { RINGS = 7, RIM = 1, POINTS_A_TOOTH = 4 };
    static const float PHASES[POINTS_A_TOOTH] = {0, 0.2f, 0.42f, 0.62f},
                       DEPTHS[POINTS_A_TOOTH] = {-2.5f, 2, 2, -2.5f};
    const float radii[RINGS] = {3, teeth, teeth, 6.5f, 6.5f, 3, 3}, heights[RINGS] = {0, 0, 6, 6, 11, 11, 0};
    uint32_t sides = teeth * POINTS_A_TOOTH;
    Vec3 *points = NEW_UNSET(arena, Vec3, RINGS * sides);
    for (uint32_t ring = 0; ring < RINGS; ring++)
        for (uint32_t tooth = 0; tooth < teeth; tooth++)
            for (int i = 0; i < POINTS_A_TOOTH; i++) {
                float angle = (tooth + PHASES[i]) * 2 * M_PI / teeth;
                float radius = radii[ring] + (ring == RIM || ring == RIM + 1 ? DEPTHS[i] : 0);
                points[ring * sides + tooth * POINTS_A_TOOTH + i] =
                    vec3(radius * cosf(angle), radius * sinf(angle), heights[ring]);
            }
    Sketch sketch = sketch_begin(0, arena);
    sketch_add(&sketch, part_loft(points, RINGS, sides, arena), (Placing){0});
    return sketch_finish(&sketch);
}

/* The bracket is cut from a flat sheet of square cells, and then bent. A cell's side has STEPS edges. */
enum { STEPS = 6, STEP = 4, CELL = STEPS * STEP, SHEET = 4, ROWS = 2, COLUMNS = 5, BEND = 2 };

static void add_quad(Sketch *sketch, Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    sketch_add(sketch, (Mesh){(Vec3[]){a, b, c, d}, (Face[]){{{0, 1, 2}}, {{0, 2, 3}}}, 4, 2}, (Placing){0});
}

static Vec3 raised(Vec3 point) {
    return vec3(point.x, point.y, SHEET);
}

static void add_wall(Sketch *sketch, Vec3 from, Vec3 to) {
    add_quad(sketch, from, to, raised(to), raised(from));
}

static void add_both_faces(Sketch *sketch, Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    add_quad(sketch, a, d, c, b);
    add_quad(sketch, raised(a), raised(b), raised(c), raised(d));
}

/* The ith point about a cell, from its middle, anticlockwise from the corner at +x and −y. */
static Vec3 about_cell(int i) {
    Vec3 point = vec3(CELL / 2.0f, i % STEPS * STEP - CELL / 2.0f, 0);
    for (int turns = i / STEPS; turns > 0; turns--)
        point = vec3(-point.y, point.x, 0);
    return point;
}

static Vec3 about_hole(int i, float diameter) {
    float angle = (i % (4 * STEPS) - STEPS / 2.0f) * M_PI / (2 * STEPS);
    return vec3_scale(vec3(cosf(angle), sinf(angle), 0), diameter / 2);
}

static bool has_cell(int column, int row) {
    return row == 0 ? column >= 0 && column < COLUMNS : row == 1 && column == 0;
}

static void add_cell(Sketch *sketch, int column, int row, float hole) {
    static const int NEIGHBOURS[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    Vec3 middle = vec3((column - BEND + 0.5f) * CELL, row * CELL, 0);
    for (int i = 0; i < 4 * STEPS; i++) {
        Vec3 from = vec3_add(middle, about_cell(i)), to = vec3_add(middle, about_cell(i + 1));
        if (!has_cell(column + NEIGHBOURS[i / STEPS][0], row + NEIGHBOURS[i / STEPS][1]))
            add_wall(sketch, from, to);
        if (hole > 0) {
            Vec3 hole_from = vec3_add(middle, about_hole(i, hole)),
                 hole_to = vec3_add(middle, about_hole(i + 1, hole));
            add_both_faces(sketch, hole_from, from, to, hole_to);
            add_wall(sketch, hole_to, hole_from);
        }
    }
    for (int x = -CELL / 2; hole == 0 && x < CELL / 2; x += STEP)
        for (int y = -CELL / 2; y < CELL / 2; y += STEP) {
            Vec3 a = vec3_add(middle, vec3(x, y, 0));
            add_both_faces(sketch, a, vec3(a.x + STEP, a.y, 0), vec3(a.x + STEP, a.y + STEP, 0),
                           vec3(a.x, a.y + STEP, 0));
        }
}

/* Bends the sheet upward by a right angle, between x = 0 and x = CELL. */
static Vec3 bent(Vec3 point) {
    const float radius = 10;
    if (point.x <= 0)
        return point;
    float angle = fminf(point.x / CELL, 1) * M_PI / 2, arm = radius - point.z;
    return vec3(arm * sinf(angle), point.y, radius - arm * cosf(angle) + fmaxf(point.x - CELL, 0));
}

Mesh sample_bracket(float upper_hole, Arena *arena) {
    const float holes[ROWS][COLUMNS] = {{6.5f, 6.5f, 0, 8, upper_hole}, {10}};
    Sketch sketch = sketch_begin(0, arena);
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; has_cell(column, row); column++)
            add_cell(&sketch, column, row, holes[row][column]);
    for (uint32_t p = 0; p < sketch.mesh.point_count; p++)
        sketch.mesh.points[p] = bent(sketch.mesh.points[p]);
    return sketch_finish(&sketch);
}
