/* The families of things that grow. A creature looks along y. */
#include "core/procedural/families.h"

#include "core/mesh/components.h"
#include "core/procedural/parts.h"
#include "core/procedural/skin.h"

enum { JOINTS = 7, TIP = JOINTS - 1, LIMB_SIDES = 8, MOST_LIMBS = 25 };

typedef struct {
    Vec3 path[JOINTS];
    float radii[JOINTS];
} Limb;

typedef struct {
    Limb limbs[MOST_LIMBS];
    uint32_t count;
} Skeleton;

/* Adds a limb that bends in three places, and tapers. */
static Limb *grow(Sketch *s, Skeleton *skeleton, Vec3 start, Vec3 way, float length, float radius,
                  float bend) {
    Limb *limb = &skeleton->limbs[skeleton->count++];
    Vec3 turn = {0};
    limb->path[0] = start;
    way = vec3_unit(way);
    for (int j = 0; j < TIP; j++) {
        if (j % 2 == 0)
            turn = sketch_normal(s, bend / 2);
        way = vec3_add(way, turn);
        limb->path[j + 1] = vec3_along(limb->path[j], vec3_unit(way), length / TIP);
    }
    float taper = sketch_between(s, 0.25f, 1);
    sketch_wave(s, 5, 0.2f, limb->radii, JOINTS);
    for (int j = 0; j < JOINTS; j++)
        limb->radii[j] *= radius * blend(1, taper, (float)j / TIP);
    return limb;
}

/* Pairs of legs along the trunk, or a fan of fingers at its end. */
static void grow_legs(Sketch *s, Skeleton *skeleton, float girth, float bend) {
    const Limb *trunk = &skeleton->limbs[0];
    uint32_t pairs = SKETCH_PICK(s, 0, 1, 2, 2, 2, 2, 3, 4);
    float length = sketch_size(s, 0.5f, 1.8f), radius = fminf(girth * 0.7f, sketch_size(s, 0.04f, 0.18f));
    float stance = sketch_between(s, 0, 1.5f), width = sketch_between(s, 0.6f, 1);
    bool fan = sketch_chance(s, 0.2f), posed = sketch_chance(s, 0.5f);
    for (uint32_t k = 0; k < pairs; k++) {
        int at = pairs > 1 ? k * TIP / (pairs - 1) : 0;
        float stride = 0.3f * random_normal(&s->random) + (at - 3) / 5.0f * stance;
        Vec3 way = vec3(sinf(stance) + 0.1f, stride, -cosf(stance)), start = trunk->path[fan ? TIP - 1 : at];
        start.x += fan ? girth * (k + 0.5f) / pairs : trunk->radii[at] * width;
        if (fan)
            way = vec3((k + 0.5f) * stance / 3, 1, 0);
        const Limb *right = grow(s, skeleton, start, way, length, radius, bend);
        Limb *left = grow(s, skeleton, start, way, length, radius, bend);
        if (!posed)
            *left = *right;
        for (int j = 0; j < JOINTS; j++)
            left->path[j].x = 2 * trunk->path[at].x - left->path[j].x;
    }
}

static Skeleton animal(Sketch *s) {
    static const float TRUNK[JOINTS] = {0.55f, 0.9f, 1, 1, 1, 0.9f, 0.55f};
    static const float NECK_AND_HEAD[JOINTS] = {1, 1, 1, 1.2f, 1.8f, 1.8f, 0.8f};
    Skeleton skeleton = {0};
    float girth = sketch_size(s, 0.1f, 0.6f), bend = sketch_between(s, 0.1f, 0.6f);
    float length = sketch_size(s, 0.4f, 1.6f);
    Limb *trunk = grow(s, &skeleton, vec3(0, -0.5f, 0), vec3(0, 1, 0), length, girth, 0.1f);
    sketch_wave(s, 5, 0.3f, trunk->radii, JOINTS);
    for (int j = 0; j < JOINTS; j++)
        trunk->radii[j] *= girth * TRUNK[j];
    if (sketch_chance(s, 0.7f)) {
        float rise = sketch_between(s, 0, 1.5f), reach = sketch_size(s, 0.3f, 1);
        Limb *neck = grow(s, &skeleton, trunk->path[TIP], vec3(0, 1, rise), reach, girth * 0.45f, 0.3f);
        for (int j = 0; j < JOINTS; j++)
            neck->radii[j] *= NECK_AND_HEAD[j];
    }
    if (sketch_chance(s, 0.5f)) {
        float tail = sketch_size(s, 0.3f, 2.5f), radius = girth * sketch_between(s, 0.2f, 0.7f);
        grow(s, &skeleton, trunk->path[0], vec3(0, -1, 0), tail, radius, bend);
    }
    grow_legs(s, &skeleton, girth, bend);
    return skeleton;
}

static void add_limbs(Sketch *s, const Skeleton *skeleton) {
    for (const Limb *limb = skeleton->limbs; limb < skeleton->limbs + skeleton->count; limb++)
        sketch_add(s, part_tube(limb->path, limb->radii, JOINTS, LIMB_SIDES, s->arena), (Placing){0});
}

void draw_creature(Sketch *s) {
    Skeleton skeleton = animal(s);
    Mesh ball = part_ball(0, s->arena);
    add_limbs(s, &skeleton);
    for (const Limb *limb = skeleton.limbs; limb < skeleton.limbs + skeleton.count; limb++)
        sketch_add(s, ball, (Placing){vec3_all(limb->radii[0]), .at = limb->path[0]});
}

void draw_solid(Sketch *s) {
    enum { BALLS_A_BONE = 5, CELLS = 56 };
    Skeleton skeleton = animal(s);
    Ball *balls = NEW_UNSET(s->arena, Ball, skeleton.count * TIP * BALLS_A_BONE);
    uint32_t count = 0;
    for (const Limb *limb = skeleton.limbs; limb < skeleton.limbs + skeleton.count; limb++)
        for (int j = 0; j < TIP; j++)
            for (int b = 0; b < BALLS_A_BONE; b++) {
                float t = b / (BALLS_A_BONE - 1.0f);
                balls[count++] =
                    (Ball){vec3_along(limb->path[j], vec3_sub(limb->path[j + 1], limb->path[j]), t),
                           blend(limb->radii[j], limb->radii[j + 1], t)};
            }
    Mesh skin = skin_of_balls(balls, count, CELLS, s->arena);
    Components pieces = mesh_components(&skin, s->arena);
    sketch_add(s, mesh_subset(&skin, pieces.of_face, pieces.largest, s->arena), (Placing){0});
}

void draw_plant(Sketch *s) {
    Skeleton skeleton = {0};
    grow(s, &skeleton, vec3_all(0), vec3(0, 0, 1), 1, sketch_size(s, 0.01f, 0.08f), 0.15f);
    for (uint32_t left = sketch_count(s, 3, MOST_LIMBS - 1); left > 0; left--) {
        const Limb *parent = &skeleton.limbs[sketch_count(s, 0, skeleton.count - 1) / 2];
        Vec3 start = parent->path[sketch_count(s, 2, TIP)],
             way = vec3_add(sketch_normal(s, 1), vec3(0, 0, 0.7f));
        grow(s, &skeleton, start, way, sketch_size(s, 0.2f, 0.7f), parent->radii[4] * 0.7f, 0.3f);
    }
    add_limbs(s, &skeleton);
    if (sketch_chance(s, 0.65f)) {
        float size = sketch_size(s, 0.03f, 0.25f);
        Vec3 leaf = vec3_scale(vec3(1, sketch_size(s, 0.05f, 1), 1.5f), size);
        Mesh ball = part_ball(0, s->arena);
        for (uint32_t l = 0; l < skeleton.count; l++)
            sketch_add(s, ball, (Placing){leaf, sketch_normal(s, 1), skeleton.limbs[l].path[TIP]});
    }
    if (sketch_chance(s, 0.4f)) {
        Mesh pot = part_any(s);
        sketch_add(s, pot, (Placing){.scale = vec3_all(sketch_size(s, 0.1f, 0.3f))});
    }
}

/* A large blob with small bumps. */
void draw_lump(Sketch *s) {
    Vec3 half = sketch_sizes(s, vec3_all(0.6f), vec3_all(1));
    float bump = sketch_size(s, 0.1f, 0.5f);
    sketch_add(s, part_ball(sketch_between(s, 0, 0.4f), s->arena), (Placing){.scale = half});
    for (uint32_t left = sketch_count(s, 2, 9); left > 0; left--) {
        Vec3 way = vec3_unit(sketch_normal(s, 1));
        Vec3 size = sketch_sizes(s, vec3_all(0.4f * bump), vec3_all(1.6f * bump));
        sketch_add(s, part_ball(0, s->arena), (Placing){size, way, vec3_scale(vec3_times(half, way), 0.9f)});
    }
    sketch_mirror(s);
}
