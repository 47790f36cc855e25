#include "core/mesh/refine.h"

/* A line of `steps` equal steps. Its inner points are numbered in a run, from the lower-numbered end on. */
typedef struct {
    uint32_t from, to, inner, steps;
} Line;

typedef struct {
    Mesh mesh;
    size_t point_room, face_room;
    float step;
    Arena *arena;
} Refining;

static uint32_t line_point(Line line, uint32_t i) {
    if (i == 0 || i == line.steps)
        return i == 0 ? line.from : line.to;
    return line.inner + (line.from < line.to ? i : line.steps - i) - 1;
}

static float distance(const Mesh *mesh, uint32_t a, uint32_t b) {
    return sqrtf(vec3_distance_squared(mesh->points[a], mesh->points[b]));
}

static Line cut_line(Refining *r, uint32_t from, uint32_t to) {
    Mesh *mesh = &r->mesh;
    Line line = {from, to, mesh->point_count, 1 + (uint32_t)(distance(mesh, from, to) / r->step)};
    if (mesh->point_count + line.steps > r->point_room) {
        r->point_room = 2 * ((size_t)mesh->point_count + line.steps);
        mesh->points = arena_resize(r->arena, mesh->points, r->point_room, sizeof(Vec3));
    }
    Vec3 start = mesh->points[from], along = vec3_sub(mesh->points[to], start);
    for (uint32_t i = 1; i < line.steps; i++)
        mesh->points[line_point(line, i)] = vec3_along(start, along, (float)i / line.steps);
    mesh->point_count += line.steps - 1;
    return line;
}

static void add_face(Refining *r, uint32_t a, uint32_t b, uint32_t c) {
    if (a == b || b == c || c == a)
        return;
    if (r->mesh.face_count == r->face_room)
        r->mesh.faces = arena_resize(r->arena, r->mesh.faces, r->face_room *= 2, sizeof(Face));
    r->mesh.faces[r->mesh.face_count++] = (Face){{a, b, c}};
}

static void fill_between(Refining *r, Line left, Line right) {
    for (uint32_t i = 0, j = 0; i < left.steps || j < right.steps;) {
        uint32_t a = line_point(left, i), b = line_point(right, j);
        bool left_lags = (2 * i + UINT64_C(1)) * right.steps < (2 * j + UINT64_C(1)) * left.steps;
        add_face(r, a, b, left_lags ? line_point(left, ++i) : line_point(right, ++j));
    }
}

/* `base` is the longest side, from A to B. The roof over it is `rise`, from A to C, and `fall`, from C to B.
 */
static void fill_ladder(Refining *r, Line base, Line rise, Line fall) {
    Vec3 a = r->mesh.points[base.from], along = vec3_sub(r->mesh.points[base.to], a);
    Vec3 to_steps = vec3_scale(along, base.steps / vec3_dot(along, along));
    uint32_t roof_steps = rise.steps + fall.steps, top = base.from;
    Line rung = {base.from, base.from, 0, 1};
    for (uint32_t i = 0, j = 0; i < base.steps || j < roof_steps;) {
        /* Each end of the rung moves on, unless that takes it well ahead of the other. */
        bool foot_moves = i < base.steps;
        if (j < roof_steps) {
            uint32_t next = j < rise.steps ? line_point(rise, j + 1) : line_point(fall, j + 1 - rise.steps);
            float lead = vec3_dot(vec3_sub(r->mesh.points[next], a), to_steps) - (i + 1);
            foot_moves = foot_moves && lead > -0.5f;
            if (!foot_moves || lead < 0.5f) {
                top = next;
                j++;
            }
        }
        i += foot_moves;
        Line next_rung = cut_line(r, line_point(base, i), top);
        fill_between(r, rung, next_rung);
        rung = next_rung;
    }
}

static Line reversed(Line line) {
    return (Line){line.to, line.from, line.inner, line.steps};
}

static void refine_face(Refining *r, Face face, const uint32_t *edge_of_side, const Line *cut_edges) {
    Line sides[3];
    for (int k = 0; k < 3; k++) {
        Line edge = cut_edges[edge_of_side[k]];
        sides[k] = edge.from == face.corner[k] ? edge : reversed(edge);
    }
    if (sides[0].steps + sides[1].steps + sides[2].steps == 3) {
        add_face(r, face.corner[0], face.corner[1], face.corner[2]);
        return;
    }
    int base = 0;
    for (int k = 1; k < 3; k++)
        if (distance(&r->mesh, sides[k].from, sides[k].to) >
            distance(&r->mesh, sides[base].from, sides[base].to))
            base = k;
    fill_ladder(r, sides[base], reversed(sides[(base + 2) % 3]), reversed(sides[(base + 1) % 3]));
}

Mesh mesh_refined(const Mesh *mesh, const Edges *edges, float step, uint32_t budget, Arena *arena) {
    double long_length = 0;
    for (uint32_t e = 0; e < edges->count; e++) {
        float length = distance(mesh, edges->ends[e].low, edges->ends[e].high);
        long_length += length >= step ? length : 0;
    }
    if (long_length == 0)
        return *mesh;

    /* A step s adds about long_length / s points on edges, and up to 2 area / s² between them. */
    double affordable =
        (long_length + sqrt(long_length * long_length + 8 * mesh_area(mesh) * budget)) / (2.0 * budget);
    Refining r = {
        .mesh = {NEW_COPY(arena, Vec3, mesh->point_count, mesh->points),
                 NEW_UNSET(arena, Face, 2 * (size_t)mesh->face_count), mesh->point_count, 0},
        .point_room = mesh->point_count,
        .face_room = 2 * (size_t)mesh->face_count,
        .step = fmax(step, affordable),
        .arena = arena,
    };
    Line *cut_edges = NEW_UNSET(arena, Line, edges->count);
    for (uint32_t e = 0; e < edges->count; e++)
        cut_edges[e] = cut_line(&r, edges->ends[e].low, edges->ends[e].high);
    for (uint32_t f = 0; f < mesh->face_count; f++)
        refine_face(&r, mesh->faces[f], edges->of_side + 3 * (size_t)f, cut_edges);
    arena_free(arena, cut_edges);
    return r.mesh;
}
