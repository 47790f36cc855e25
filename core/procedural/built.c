/* The families of things that are built. Most draw the half at +x, and mirror it. */
#include "core/procedural/families.h"

#include "core/procedural/parts.h"

static const Vec3 ORIGIN = {{0, 0, 0}}, AXES[] = {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}};
enum { X, Y, Z };

static void add_box(Sketch *s, Vec3 half, Vec3 at) {
    sketch_add(s, part_box(s->arena), (Placing){half, .at = at});
}

static Mesh box_or_cylinder(Sketch *s, float box_chance) {
    return sketch_chance(s, box_chance) ? part_box(s->arena) : part_cylinder(s->arena);
}

/* Four legs, a pedestal, or side panels with shelves, below a top of half sides `top`. */
static void add_stand(Sketch *s, Vec3 top, float leg) {
    float height = sketch_size(s, 0.3f, 1.2f);
    uint32_t style = sketch_count(s, 0, 4);
    if (style < 3) {
        float splay = sketch_between(s, 1, 1.2f), inset = sketch_between(s, 0.7f, 0.95f);
        Mesh part = box_or_cylinder(s, 0.5f);
        for (int side = -1; side <= 1; side += 2) {
            Vec3 corner = vec3(top.x * inset, side * top.y * inset, 0);
            sketch_rod(s, part, corner, vec3(corner.x * splay, corner.y * splay, -height), leg);
        }
    } else if (style == 3) {
        sketch_rod(s, part_cylinder(s->arena), ORIGIN, vec3(0, 0, -height), 2 * leg);
        sketch_add(s, part_any(s),
                   (Placing){vec3(top.y * 0.7f, top.y * 0.7f, leg), .at = vec3(0, 0, -height)});
    } else {
        add_box(s, vec3(SKETCH_PICK(s, leg, top.x / 4), top.y, height / 2),
                vec3(top.x * 0.9f, 0, -height / 2));
        for (uint32_t shelves = sketch_count(s, 0, 4), i = 1; i <= shelves; i++)
            add_box(s, vec3(top.x, top.y, leg / 2), vec3(0, 0, -height * i / shelves));
    }
}

void draw_furniture(Sketch *s) {
    Vec3 top = sketch_sizes(s, vec3(0.4f, 0.3f, 0.015f), vec3(1.2f, 0.7f, 0.15f));
    float leg = sketch_size(s, 0.015f, 0.07f);
    sketch_add(s, box_or_cylinder(s, 0.75f), (Placing){.scale = top});
    add_stand(s, top, leg);
    if (sketch_chance(s, 0.55f)) {
        float height = sketch_size(s, 0.4f, 1.3f);
        Vec3 back = vec3(0, sketch_between(s, 0, 0.25f), height);
        uint32_t slats = SKETCH_PICK(s, 0, 0, 2, 4);
        for (uint32_t i = 1; i <= slats; i++) {
            Vec3 foot = vec3(top.x * i / slats, top.y, 0);
            sketch_rod(s, part_cylinder(s->arena), foot, vec3_add(foot, back), leg);
        }
        Vec3 rest = vec3_along(vec3(0, top.y, 0), back, slats ? 0.9f : 0.5f);
        sketch_add(s, part_box(s->arena),
                   (Placing){vec3(top.x, top.z, height / (slats ? 8 : 2)), back, rest});
        if (sketch_chance(s, 0.4f))
            add_box(s, vec3(top.z, top.y, sketch_size(s, 0.02f, 0.2f)), vec3(top.x, 0, height / 3));
    }
    sketch_mirror(s);
}

/* A tapering aerofoil, swept back. */
static void add_fin(Sketch *s, Vec3 root, Vec3 span, float chord) {
    static const float ALONG[] = {1, 0.3f, -1, 0.3f}, ACROSS[] = {0, 0.08f, 0, -0.08f};
    Vec3 thickness = AXES[fabsf(span.x) >= fabsf(span.z) ? Z : X], rings[2 * COUNT_OF(ALONG)];
    float taper = sketch_between(s, 0.1f, 1), sweep = sketch_between(s, 0, 0.7f) * vec3_length(span);
    Vec3 tip = vec3_along(vec3_add(root, span), AXES[Y], -sweep);
    for (size_t i = 0; i < COUNT_OF(ALONG); i++) {
        Vec3 section = vec3_along(vec3(0, ALONG[i], 0), thickness, ACROSS[i]);
        rings[i] = vec3_along(root, section, chord);
        rings[COUNT_OF(ALONG) + i] = vec3_along(tip, section, chord * taper);
    }
    sketch_add(s, part_loft(rings, 2, COUNT_OF(ALONG), s->arena), (Placing){0});
}

/* Aircraft, birds and fish. */
void draw_winged(Sketch *s) {
    enum { RINGS = 11, SIDES = 14 };
    float girth = sketch_size(s, 0.06f, 0.35f), sharpness = sketch_between(s, 0.2f, 1);
    float heights[RINGS], radii[RINGS];
    sketch_wave(s, 4, 0.25f, radii, RINGS);
    for (int i = 0; i < RINGS; i++) {
        heights[i] = blend(-1, 1, i / (RINGS - 1.0f));
        radii[i] *= girth * powf(1.02f - heights[i] * heights[i], sharpness);
    }
    Mesh body = part_lathe((Profile){heights, radii, RINGS, .sides = SIDES}, s->arena);
    sketch_add(s, body, (Placing){vec3(1, sketch_size(s, 0.5f, 1.5f), 1), .axis = AXES[Y]});

    float span = sketch_size(s, 0.25f, 1.5f), at = sketch_between(s, -0.3f, 0.4f),
          chord = sketch_size(s, 0.1f, 0.5f);
    bool biplane = sketch_chance(s, 0.15f);
    for (int wing = 0; wing <= biplane; wing++) {
        float rise = 0.15f * random_normal(&s->random);
        add_fin(s, vec3(0, at, !biplane ? 0 : wing ? 0.25f : -girth), vec3(span, 0, span * rise), chord);
    }
    for (int axis = X; axis <= Z; axis += Z - X)
        if (sketch_chance(s, 0.8f)) {
            float reach = sketch_size(s, 0.15f, 0.5f), tail_chord = sketch_size(s, 0.08f, 0.2f);
            add_fin(s, vec3(0, -0.85f, 0), vec3_scale(AXES[axis], reach), tail_chord);
        }
    for (uint32_t engines = sketch_count(s, 0, 2); engines > 0; engines--) {
        Vec3 place = vec3(span * sketch_between(s, 0.2f, 0.7f), at, 0);
        sketch_add(s, part_cylinder(s->arena), (Placing){vec3(0.04f, 0.04f, 0.15f), AXES[Y], place});
    }
    sketch_mirror(s);
}

static Vec3 between_corners(Sketch *s, Vec3 low, Vec3 high) {
    for (int k = 0; k < 3; k++)
        low.at[k] = sketch_between(s, low.at[k], high.at[k]);
    return low;
}

/* Stacked blocks, with wheels or towers: vehicles and buildings. */
void draw_block(Sketch *s) {
    Vec3 base = sketch_sizes(s, vec3(0.3f, 1, 0.1f), vec3(0.8f, 1, 0.6f)), half = base;
    float floor = 0;
    for (uint32_t storeys = sketch_count(s, 1, 3); storeys > 0; storeys--) {
        uint32_t kind = sketch_count(s, 0, 2);
        Mesh part = kind ? part_cone(kind == 1 ? 1 : sketch_between(s, 0, 1), 4, 1, s->arena)
                         : part_ball(0.6f, s->arena);
        sketch_add(s, part,
                   (Placing){half, .at = vec3(0, sketch_between(s, -1, 1) * (1 - half.y), floor + half.z)});
        floor += 1.8f * half.z;
        half = vec3_times(half, between_corners(s, vec3(0.6f, 0.3f, 0.5f), vec3(1, 0.9f, 1.2f)));
    }
    if (sketch_chance(s, 0.5f)) {
        float radius = sketch_size(s, 0.12f, 0.35f);
        for (uint32_t axles = SKETCH_PICK(s, 2, 2, 3), i = 0; i < axles; i++) {
            Vec3 hub = vec3(base.x, blend(-0.65f, 0.65f, i / (axles - 1.0f)), 0);
            sketch_add(s, part_cylinder(s->arena), (Placing){vec3(radius, radius, 0.07f), AXES[X], hub});
        }
    } else {
        for (uint32_t towers = sketch_count(s, 0, 4); towers > 0; towers--) {
            Vec3 size = sketch_sizes(s, vec3_all(0.05f), vec3_all(0.5f));
            Vec3 at = vec3_times(base, between_corners(s, vec3(-1, -1, 0), vec3(1, 1, 2)));
            sketch_add(s, part_any(s), (Placing){size, .at = at});
        }
    }
    sketch_mirror(s);
}

/* Primitives stuck to each other, most of them to the earliest. */
void draw_assembly(Sketch *s) {
    enum { MOST_PARTS = 12 };
    uint32_t starts[MOST_PARTS + 1] = {0}, parts = sketch_count(s, 2, MOST_PARTS);
    Vec3 size = sketch_sizes(s, vec3_all(0.15f), vec3_all(1));
    sketch_add(s, part_any(s), (Placing){.scale = size});
    float scale = sketch_size(s, 0.3f, 1.2f);
    for (uint32_t i = 1; i < parts; i++) {
        starts[i] = s->mesh.point_count;
        uint32_t host = sketch_count(s, 0, i - 1) / 2;
        Placing placing = {.scale = sketch_sizes(s, vec3_all(0.05f * scale), vec3_all(0.8f * scale))};
        for (int end = 0; end < 2; end++)
            placing.at = vec3_along(
                placing.at, s->mesh.points[sketch_count(s, starts[host], starts[host + 1] - 1)], 0.5f);
        placing.axis = AXES[sketch_count(s, X, Z)];
        sketch_add(s,
                   sketch_chance(s, 0.85f) ? part_any(s)
                                           : part_arc(1, 0.15f, sketch_between(s, 2, 6.3f), s->arena),
                   placing);
    }
    if (sketch_chance(s, 0.7f))
        sketch_mirror(s);
}

void draw_vessel(Sketch *s) {
    enum { RINGS = 16, SIDES = 18 };
    float width = sketch_size(s, 0.15f, 1.2f), waviness = sketch_between(s, 0.1f, 0.9f), heights[RINGS],
          radii[RINGS];
    sketch_wave(s, sketch_count(s, 2, 8), waviness, radii, RINGS);
    for (int i = 0; i < RINGS; i++) {
        heights[i] = blend(-1, 1, i / (RINGS - 1.0f));
        radii[i] *= width;
    }
    if (sketch_chance(s, 0.35f)) {
        float radius = sketch_size(s, 0.3f, 0.7f), thickness = sketch_size(s, 0.03f, 0.1f);
        Placing side = {.axis = AXES[Y], .at = vec3(radii[RINGS / 2], 0, 0)};
        sketch_add(s, part_arc(radius, thickness, 4, s->arena), side);
        if (sketch_chance(s, 0.5f))
            sketch_mirror(s);
    }
    sketch_add(s,
               part_lathe((Profile){heights, radii, RINGS, SIDES, .open = sketch_chance(s, 0.5f)}, s->arena),
               (Placing){0});
    sketch_add(s, part_cylinder(s->arena), (Placing){vec3(radii[0], radii[0], 0.02f), .at = vec3(0, 0, -1)});
}

/* A shaft with heads and grips. */
void draw_tool(Sketch *s) {
    float radius = sketch_size(s, 0.015f, 0.1f);
    sketch_rod(s, part_any(s), vec3(0, 0, -1), AXES[Z], radius);
    for (uint32_t heads = sketch_count(s, 1, 3); heads > 0; heads--) {
        Vec3 size = sketch_sizes(s, vec3(0.02f, 0.01f, 0.04f), vec3(0.5f, 0.15f, 0.6f));
        float anywhere = sketch_between(s, -1, 1), x = SKETCH_PICK(s, 0, 0.15f),
              z = SKETCH_PICK(s, -1, 1, anywhere);
        sketch_add(s, part_any(s), (Placing){size, .at = vec3(x, 0, z)});
    }
}

/* A square of side 2, with a hole through it. */
static Mesh bored_cell(float hole, float height, Arena *arena) {
    enum { SIDES = 16, RINGS = 5 };
    Vec3 *points = NEW_UNSET(arena, Vec3, RINGS * SIDES);
    for (int side = 0; side < SIDES; side++) {
        Vec3 way = vec3(cos(side * 2 * M_PI / SIDES), sin(side * 2 * M_PI / SIDES), 0),
             up = vec3(0, 0, height);
        Vec3 inner = vec3_scale(way, hole), outer = vec3_scale(way, 1 / fmaxf(fabsf(way.x), fabsf(way.y)));
        Vec3 section[RINGS] = {inner, outer, vec3_add(outer, up), vec3_add(inner, up), inner};
        for (int ring = 0; ring < RINGS; ring++)
            points[ring * SIDES + side] = section[ring];
    }
    return part_loft(points, RINGS, SIDES, arena);
}

/* Square cells, some of them bored, with walls and bosses. */
void draw_plate(Sketch *s) {
    float thickness = sketch_size(s, 0.05f, 1.5f), fullness = sketch_between(s, 0.6f, 1.2f);
    int columns = sketch_count(s, 1, 5), rows = sketch_count(s, 1, 4);
    for (int x = 0; x < columns; x++)
        for (int y = 0; y < rows; y++)
            if (x + y == 0 || sketch_chance(s, fullness)) {
                float hole = SKETCH_PICK(s, 0, 0, 0.3f, 0.5f, 0.8f),
                      height = thickness * SKETCH_PICK(s, 1, 1, 1, 3);
                sketch_add(s, bored_cell(hole, height, s->arena), (Placing){.at = vec3(2 * x, 2 * y, 0)});
            }
    for (int walls = sketch_count(s, 0, 2), i = 0; i < walls; i++) {
        Vec3 half = sketch_sizes(s, vec3(columns, 0.1f, 0.4f), vec3(columns, 0.5f, 3));
        add_box(s, half, vec3(columns - 1, 2 * rows * i - 1, half.z));
    }
}

/* Spokes about a hub, perhaps in a rim: wheels, gears and fans. */
void draw_wheel(Sketch *s) {
    float tilt = 0.6f * random_normal(&s->random), lift = SKETCH_PICK(s, 0, tilt),
          reach = sketch_between(s, 0.5f, 1);
    Vec3 size = sketch_sizes(s, vec3(0.02f, 0.01f, 0.2f), vec3(0.25f, 0.1f, 0.6f));
    Sketch spoke = {.arena = s->arena};
    sketch_add(&spoke, part_any(s), (Placing){size, vec3(1, 0, lift), vec3(reach, 0, 0)});
    for (uint32_t spokes = sketch_count(s, 2, 15), i = 0; i < spokes; i++) {
        float angle = 2 * M_PI * i / spokes;
        Mat3 turn = {{vec3(cosf(angle), -sinf(angle), 0), vec3(sinf(angle), cosf(angle), 0), AXES[Z]}};
        sketch_add(s, mesh_transformed(&spoke.mesh, ORIGIN, &turn, s->arena), (Placing){0});
    }
    float hub = sketch_size(s, 0.1f, 0.9f);
    sketch_add(s, part_cylinder(s->arena), (Placing){.scale = vec3(hub, hub, sketch_size(s, 0.05f, 1))});
    if (sketch_chance(s, 0.5f))
        sketch_add(s, part_arc(1, sketch_size(s, 0.02f, 0.25f), 2 * M_PI, s->arena), (Placing){0});
}
