#include "core/match/parts/plain.h"

#include "core/base/random.h"

enum { PLANES = 6, TRIALS = 32, PLACES_A_TRIAL = 3 };
static const float SAME_SLOPE = 0.03f;       /* the sine of 1.7° */
static const float SAME_DIRECTION = 0.9995f; /* the cosine of 1.8° */
static const float LEAST_SPAN = 1e-3f;       /* twice the area between three normals that fix an axis */

/* A plane, or a cone or cylinder however it is faceted: the places whose normals have one slope to an axis,
 * and whose tangent planes pass at one distance from a point on it. */
typedef struct {
    Vec3 axis, centre;
    float slope, slope_within, distance;
} PlainFace;

typedef PlainFace FaceThrough(const Oriented places[PLACES_A_TRIAL]);

static float distance_from(Vec3 centre, Oriented place) {
    return vec3_dot(place.normal, vec3_sub(place.place, centre));
}

static PlainFace plane_through(const Oriented places[PLACES_A_TRIAL]) {
    return (PlainFace){places[0].normal, places[0].place, 1, 1 - SAME_DIRECTION, 0};
}

static PlainFace cone_through(const Oriented places[PLACES_A_TRIAL]) {
    Vec3 origin = places[0].place, normal = places[0].normal;
    Vec3 u = vec3_sub(places[1].normal, normal), v = vec3_sub(places[2].normal, normal), w = vec3_cross(u, v);
    float span = vec3_length(w);
    if (span < LEAST_SPAN)
        return plane_through(places);
    Vec3 centre = vec3_along(origin, vec3_cross(v, w), distance_from(origin, places[1]) / (span * span));
    centre = vec3_along(centre, vec3_cross(w, u), distance_from(origin, places[2]) / (span * span));
    Vec3 axis = vec3_scale(w, 1 / span);
    return (PlainFace){axis, centre, vec3_dot(axis, normal), SAME_SLOPE, distance_from(centre, places[0])};
}

/* Whichever way the triangle there is wound. */
static bool is_on(const PlainFace *face, Oriented place, float tolerance) {
    return fabsf(fabsf(vec3_dot(place.normal, face->axis)) - fabsf(face->slope)) < face->slope_within &&
           fabsf(fabsf(distance_from(face->centre, place)) - fabsf(face->distance)) < tolerance;
}

/* Moves the places of the largest such face to the end, and returns how many are left before them. */
static uint32_t drop_largest(FaceThrough *through, Oriented *places, uint32_t count, float tolerance) {
    PlainFace largest = {0};
    uint32_t most = 0, left = 0;
    Random random = {count}; /* places in a row may all lie on one facet, or on opposite ones */
    for (int trial = 0; count > 0 && trial < TRIALS; trial++) {
        Oriented picked[PLACES_A_TRIAL];
        for (int i = 0; i < PLACES_A_TRIAL; i++)
            picked[i] = places[random_below(&random, count)];
        PlainFace face = through(picked);
        uint32_t on = 0;
        for (uint32_t p = 0; p < count; p++)
            on += is_on(&face, places[p], tolerance);
        if (on > most) {
            most = on;
            largest = face;
        }
    }
    for (uint32_t p = 0; p < count; p++) {
        Oriented place = places[p];
        if (!is_on(&largest, place, tolerance)) {
            places[p] = places[left];
            places[left++] = place;
        }
    }
    return left;
}

static uint32_t drop_planes(Oriented *places, uint32_t count, float tolerance) {
    for (int plane = 0; plane < PLANES; plane++)
        count = drop_largest(plane_through, places, count, tolerance);
    return count;
}

/* In both orders: the facets of a rod are larger planes than its end, and any three sides of a plate make a
 * larger cone than its hole. */
uint32_t count_off_plain_faces(Oriented *places, uint32_t count, float tolerance) {
    uint32_t of_plate = drop_largest(cone_through, places, drop_planes(places, count, tolerance), tolerance);
    uint32_t of_rod = drop_planes(places, drop_largest(cone_through, places, count, tolerance), tolerance);
    return of_plate < of_rod ? of_plate : of_rod;
}
