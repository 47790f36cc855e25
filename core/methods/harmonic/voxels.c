#include "core/methods/harmonic/voxels.h"

#include "core/base/random.h"
#include "core/mesh/moments.h"

/* A triangle is drawn as dots, in lines along its longest edge. With these gaps no place on it is half a
 * voxel from a dot, so that no row of voxels passes through it. */
static const float DOT_GAP = 0.7f, LINE_GAP = 0.35f;

/* A surface whose area needs more dots than this covers its voxels many times over, and gets wider gaps. */
static const double MOST_DOTS = 2e6;

/* Slivers need more dots than their area does. Past this many, neighbours share the work. */
static const double MOST_EDGE_DOTS = 4e5;

/* The mesh in the grid, where the whole part of a coordinate is its voxel. Each axis points the way that the
 * surface leans, so that a moved or mirrored copy fills the same voxels. */
static Mesh fitted(const Mesh *mesh, int sides[3], Arena *arena) {
    Moments moments = mesh_moments(mesh);
    Mesh posed = mesh_posed(mesh, &moments, 1 / moments.radius, arena);
    Vec3 lean = mesh_third_moments(&posed), low = vec3(1, 1, 1), high = vec3(-1, -1, -1);
    for (uint32_t p = 0; p < posed.point_count; p++) {
        for (int k = 0; k < 3; k++)
            posed.points[p].at[k] *= copysignf(1, lean.at[k]);
        low = vec3_min(low, posed.points[p]);
        high = vec3_max(high, posed.points[p]);
    }
    Vec3 box = vec3_sub(high, low), margin;
    float scale = (VOXELS_ACROSS - 1) / fmaxf(box.x, fmaxf(box.y, box.z));
    for (int k = 0; k < 3; k++) {
        sides[k] = (int)(box.at[k] * scale + 1.5f);
        margin.at[k] = (sides[k] - box.at[k] * scale) / 2;
    }
    for (uint32_t p = 0; p < posed.point_count; p++)
        posed.points[p] = vec3_along(margin, vec3_sub(posed.points[p], low), scale);
    return posed;
}

typedef struct {
    Vec3 from, to, apex; /* the longest edge, and the corner opposite */
    float length, height;
} Triangle;

static Triangle triangle_of(const Mesh *mesh, uint32_t face) {
    Vec3 corners[5];
    float squares[3];
    for (int k = 0; k < 5; k++)
        corners[k] = mesh_corner(mesh, face, k % 3);
    for (int k = 0; k < 3; k++)
        squares[k] = vec3_distance_squared(corners[k], corners[k + 1]);
    int first = squares[1] > squares[0];
    first = squares[2] > squares[first] ? 2 : first;
    float length = sqrtf(squares[first]);
    return (Triangle){corners[first], corners[first + 1], corners[first + 2], length,
                      length > 0 ? vec3_length(mesh_face_cross(mesh, face)) / length : 0};
}

/* The first dot is `phase` steps along. */
static void draw_line(Voxels *voxels, Vec3 from, Vec3 to, int steps, float phase) {
    Vec3 step = vec3_scale(vec3_sub(to, from), 1.0f / steps), dot = vec3_along(from, step, phase);
    for (int i = phase > 0; i <= steps; i++, dot = vec3_add(dot, step))
        voxels->rows[(int)dot.z + 1][(int)dot.y + 1] |= (uint64_t)1 << (int)dot.x;
}

static void draw_surface(Voxels *voxels, const Mesh *mesh, Arena *arena) {
    Triangle *triangles = NEW_UNSET(arena, Triangle, mesh->face_count);
    double edge_dots = 0, area_dots = 0;
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        triangles[f] = triangle_of(mesh, f);
        edge_dots += triangles[f].length / DOT_GAP;
        area_dots += triangles[f].length * triangles[f].height / (2 * DOT_GAP * LINE_GAP);
    }
    float density = fmin(1, sqrt(MOST_DOTS / area_dots)), least_share = MOST_EDGE_DOTS / edge_dots;
    Random random = {0};
    for (const Triangle *t = triangles; t < triangles + mesh->face_count; t++) {
        float width = t->height * (density / LINE_GAP), share = width > least_share ? width : least_share;
        float dots = t->length * (density / DOT_GAP) * (share < 1 ? share : 1),
              phase = share < 1 ? random_unit(&random) : 0;
        for (int lines = (int)width + 1, line = 0; line < lines; line++) {
            float rise = (float)line / lines;
            draw_line(voxels, vec3_along(t->from, vec3_sub(t->apex, t->from), rise),
                      vec3_along(t->to, vec3_sub(t->apex, t->to), rise), (int)(dots * (1 - rise)) + 1, phase);
        }
    }
}

/* From the lowest bit that is set to the highest. */
static uint64_t span_of(uint64_t bits) {
    return bits ? (bits | -bits) & UINT64_MAX >> __builtin_clzll(bits) : 0;
}

static void fill(Voxels *solid, const Voxels *surface) {
    int height = surface->sides[1], depth = surface->sides[2];
    for (int z = 1; z <= depth; z++)
        for (int y = 1; y <= height; y++)
            solid->rows[z][y] = span_of(surface->rows[z][y]);
    for (int back = 0; back < 2; back++) {
        uint64_t hidden_along_z[VOXELS_ACROSS + 2] = {0};
        for (int i = 1; i <= depth; i++) {
            uint64_t hidden_along_y = 0;
            for (int j = 1; j <= height; j++) {
                int z = back ? depth + 1 - i : i, y = back ? height + 1 - j : j;
                hidden_along_y |= surface->rows[z][y];
                hidden_along_z[y] |= surface->rows[z][y];
                solid->rows[z][y] &= hidden_along_y & hidden_along_z[y];
            }
        }
    }
}

Voxels *voxels_of(const Mesh *mesh, Arena *arena) {
    Voxels *solid = NEW(arena, Voxels, 1);
    ArenaMark scratch = arena_mark(arena);
    Mesh posed = fitted(mesh, solid->sides, arena);
    Voxels *surface = NEW_COPY(arena, Voxels, 1, solid);
    draw_surface(surface, &posed, arena);
    fill(solid, surface);
    arena_release(arena, scratch);
    return solid;
}

/* The voxels of a row whose six neighbours are all solid. */
static uint64_t buried(const Voxels *voxels, int y, int z) {
    const uint64_t(*rows)[VOXELS_ACROSS + 2] = voxels->rows;
    return rows[z][y] << 1 & rows[z][y] >> 1 & rows[z][y - 1] & rows[z][y + 1] & rows[z - 1][y] &
           rows[z + 1][y];
}

/* Every third bit of a Morton code. */
static int every_third(uint32_t code) {
    return (code & 1) | (code >> 2 & 2) | (code >> 4 & 4) | (code >> 6 & 8);
}

/* Even steps along a space-filling curve are even over the surface. The curve goes from brick to brick. */
Vec3 *voxels_surface_points(const Voxels *voxels, uint32_t count, Arena *arena) {
    enum { BRICK = 4, BRICKS = VOXELS_ACROSS / BRICK };
    Vec3 *points = NEW_UNSET(arena, Vec3, count);
    Voxels *skin = NEW(arena, Voxels, 1);
    uint64_t total = 0, seen = 0;
    for (int z = 1; z <= voxels->sides[2]; z++)
        for (int y = 1; y <= voxels->sides[1]; y++) {
            skin->rows[z][y] = voxels->rows[z][y] & ~buried(voxels, y, z);
            total += __builtin_popcountll(skin->rows[z][y]);
        }
    for (uint32_t brick = 0, taken = 0; brick < BRICKS * BRICKS * BRICKS; brick++)
        for (int row = 0; row < BRICK * BRICK; row++) {
            int y = BRICK * every_third(brick >> 1) + row % BRICK,
                z = BRICK * every_third(brick >> 2) + row / BRICK;
            uint64_t bits = skin->rows[z + 1][y + 1] & (uint64_t)((1 << BRICK) - 1)
                                                           << BRICK * every_third(brick);
            for (; bits; bits &= bits - 1)
                for (seen++; (2 * taken + 1) * total < 2 * seen * count; taken++)
                    points[taken] = vec3(__builtin_ctzll(bits), y, z);
        }
    arena_free(arena, skin);
    return points;
}
