#include "core/procedural/skin.h"

enum { MARGIN = 4 };                    /* in cells, as are these: */
static const float LEAST_RADIUS = 1.2f; /* a chain of such balls never breaks */
static const float FAR = 2;             /* no greater distance is needed */

typedef struct {
    float *distances; /* to the surface; negative inside */
    uint32_t sides[3], strides[3], size;
    Vec3 origin;
    float step;
} Field;

static Field field_around(const Ball *balls, uint32_t count, uint32_t cells, Arena *arena) {
    Vec3 low = balls[0].centre, high = low;
    for (uint32_t b = 0; b < count; b++) {
        low = vec3_min(low, vec3_along(balls[b].centre, vec3(1, 1, 1), -balls[b].radius));
        high = vec3_max(high, vec3_along(balls[b].centre, vec3(1, 1, 1), balls[b].radius));
    }
    Vec3 extent = vec3_sub(high, low);
    Field field = {.size = 1, .step = fmaxf(fmaxf(extent.x, extent.y), extent.z) / cells};
    field.origin = vec3_along(low, vec3(1, 1, 1), -MARGIN * field.step);
    for (int k = 0; k < 3; k++) {
        field.strides[k] = field.size;
        field.sides[k] = (uint32_t)(extent.at[k] / field.step) + 2 * MARGIN + 2;
        field.size *= field.sides[k];
    }
    field.distances = NEW_UNSET(arena, float, field.size);
    for (uint32_t i = 0; i < field.size; i++)
        field.distances[i] = FAR;
    return field;
}

static void add_ball(Field *field, Ball ball) {
    Vec3 centre = vec3_scale(vec3_sub(ball.centre, field->origin), 1 / field->step);
    float radius = fmaxf(ball.radius / field->step, LEAST_RADIUS), reach = radius + FAR;
    for (int z = centre.z - reach; z <= (int)(centre.z + reach); z++)
        for (int y = centre.y - reach; y <= (int)(centre.y + reach); y++) {
            float *row = field->distances + z * field->strides[2] + y * field->strides[1];
            for (int x = centre.x - reach; x <= (int)(centre.x + reach); x++) {
                float distance = vec3_length(vec3_sub(vec3(x, y, z), centre)) - radius;
                row[x] = distance < row[x] ? distance : row[x];
            }
        }
}

static bool crosses(const Field *field, uint32_t at, int axis) {
    return (field->distances[at] < 0) != (field->distances[at + field->strides[axis]] < 0);
}

static Vec3 crossing(const Field *field, uint32_t at, int axis) {
    Vec3 place;
    for (int k = 0; k < 3; k++) {
        uint32_t index = at / field->strides[k] % field->sides[k];
        place.at[k] = index;
    }
    place.at[axis] +=
        field->distances[at] / (field->distances[at] - field->distances[at + field->strides[axis]]);
    return vec3_along(field->origin, place, field->step);
}

/* Each edge of the grid that the surface crosses gives a quad between the four cells about it, and each
 * cell's point is the mean of the crossings on its edges. */
Mesh skin_of_balls(const Ball *balls, uint32_t count, uint32_t cells, Arena *arena) {
    Field field = field_around(balls, count, cells, arena);
    for (uint32_t b = 0; b < count; b++)
        add_ball(&field, balls[b]);

    uint32_t last = field.size - field.strides[2], quads = 0;
    for (int axis = 0; axis < 3; axis++)
        for (uint32_t at = 0; at < last; at++)
            quads += crosses(&field, at, axis);

    Mesh mesh = {NEW(arena, Vec3, 4 * quads), NEW_UNSET(arena, Face, 2 * quads), 0, 0};
    uint32_t *weights = NEW(arena, uint32_t, 4 * quads),
             *numbers = NEW(arena, uint32_t, field.size); /* from 1 */
    for (uint32_t at = 0; at < last; at++)
        for (int axis = 0; axis < 3; axis++) {
            if (!crosses(&field, at, axis))
                continue;
            bool leaving = field.distances[at] < 0;
            uint32_t u = field.strides[(axis + 2 - leaving) % 3], v = field.strides[(axis + 1 + leaving) % 3];
            uint32_t about[] = {at, at - u, at - u - v, at - v}, quad[4];
            Vec3 place = crossing(&field, at, axis);
            for (int k = 0; k < 4; k++) {
                if (!numbers[about[k]])
                    numbers[about[k]] = ++mesh.point_count;
                quad[k] = numbers[about[k]] - 1;
                Vec3 *mean = &mesh.points[quad[k]];
                *mean = vec3_along(*mean, vec3_sub(place, *mean), 1.0f / ++weights[quad[k]]);
            }
            mesh.faces[mesh.face_count++] = (Face){{quad[0], quad[1], quad[2]}};
            mesh.faces[mesh.face_count++] = (Face){{quad[0], quad[2], quad[3]}};
        }
    return mesh;
}
