/* A view's worth is the area that it shows plus the length of the creases and contours in it, two of the
 * measures that Secord et al. (2011) found to predict the views that people choose. */
#include "core/picture/viewpoint.h"

#include <glib.h>

#include "core/mesh/moments.h"
#include "core/mesh/render.h"

enum { Y = 1, Z = 2, TRIAL_SIZE = 96 };

/* How firmly the shape stands with `axis` up: the box about its lowest points, as a share of its plan. */
static float footing(const Mesh *mesh, Span whole, int axis) {
    const float sole = 0.02f; /* of the height */
    Vec3 sides = vec3_sub(whole.high, whole.low);
    Span feet = {whole.high, whole.low}; /* inside out, and so empty */
    for (uint32_t p = 0; p < mesh->point_count; p++)
        if (mesh->points[p].at[axis] <= whole.low.at[axis] + sole * sides.at[axis])
            feet = (Span){vec3_min(feet.low, mesh->points[p]), vec3_max(feet.high, mesh->points[p])};
    float share = 1;
    for (int i = 0; i < 3; i++)
        if (i != axis)
            share *= sides.at[i] > 0 ? (feet.high.at[i] - feet.low.at[i]) / sides.at[i] : 0;
    return share;
}

/* Things are rarely alike at top and bottom, and mostly alike at left and right. Failing that, they stand. */
static int guessed_up(const Mesh *mesh, const Moments *moments) {
    const float balanced = 0.004f, firmer = 2, least_footing = 0.05f;
    Span whole = mesh_span(mesh);
    bool leans[3];
    for (int i = Y; i <= Z; i++)
        leans[i] = fabsf(moments->centroid.at[i] - (whole.low.at[i] + whole.high.at[i]) / 2) >
                   balanced * (whole.high.at[i] - whole.low.at[i]);
    if (leans[Y] != leans[Z])
        return leans[Z] ? Z : Y;
    return footing(mesh, whole, Z) > fmaxf(firmer * footing(mesh, whole, Y), least_footing) ? Z : Y;
}

static int up_axis(const Mesh *mesh, const Moments *moments, const char *format) {
    static const char *const Z_UP[] = {"stl", "3mf", "step", "iges", NULL};
    static const char *const Y_UP[] = {"glb", "gltf", NULL};
    return g_strv_contains(Z_UP, format) ? Z : g_strv_contains(Y_UP, format) ? Y : guessed_up(mesh, moments);
}

/* An azimuth of 0 is the front: −y where z is up, and +z where y is. */
static Viewpoint viewpoint_at(int up, float azimuth, float elevation) {
    const float degree = M_PI / 180;
    float rise = sinf(elevation * degree), run = cosf(elevation * degree);
    float right = run * sinf(azimuth * degree), front = run * cosf(azimuth * degree);
    return up == Z ? (Viewpoint){vec3(0, 0, 1), vec3(right, -front, rise)}
                   : (Viewpoint){vec3(0, 1, 0), vec3(right, rise, front)};
}

static float worth_of(const float *depth) {
    const float crease = 0.5f / TRIAL_SIZE, crease_worth = 2;
    uint32_t shown = 0, creased = 0;
    for (int i = TRIAL_SIZE; i < (TRIAL_SIZE - 1) * TRIAL_SIZE; i++) {
        float bend = fabsf(depth[i - 1] + depth[i + 1] - 2 * depth[i]) +
                     fabsf(depth[i - TRIAL_SIZE] + depth[i + TRIAL_SIZE] - 2 * depth[i]);
        shown += depth[i] > 0;
        creased += (depth[i] > 0) & (bend > crease);
    }
    return shown + crease_worth * creased;
}

Viewpoint viewpoint_for(const Mesh *mesh, const char *format, Arena *arena) {
    /* The favours keep like shapes in like poses, where the views differ little. */
    static const struct {
        float degrees, favour;
    } AZIMUTHS[] = {{35, 1},     {-35, 0.96f}, {60, 0.94f}, {-60, 0.92f},
                    {120, 0.9f}, {-120, 0.9f}, {145, 0.9f}, {-145, 0.9f}},
      ELEVATIONS[] = {{25, 1}, {48, 0.8f}};

    ArenaMark scratch = arena_mark(arena);
    Moments moments = mesh_moments(mesh);
    int up = up_axis(mesh, &moments, format);
    float scale = 1 / moments.radius, most = -1;
    Mat3 shrink = {{vec3(scale, 0, 0), vec3(0, scale, 0), vec3(0, 0, scale)}};
    Mesh in_ball = mesh_transformed(mesh, moments.centroid, &shrink, arena);
    Drawable drawable = drawable_of(&in_ball, arena);
    DepthImages images = depth_images_new(TRIAL_SIZE, arena);
    Viewpoint best = {0};
    for (size_t e = 0; e < COUNT_OF(ELEVATIONS); e++)
        for (size_t a = 0; a < COUNT_OF(AZIMUTHS); a++) {
            Viewpoint trial = viewpoint_at(up, AZIMUTHS[a].degrees, ELEVATIONS[e].degrees);
            Mat3 axes = viewpoint_axes(trial);
            SIMD(render_depth)(&drawable, &axes, &images);
            float worth = AZIMUTHS[a].favour * ELEVATIONS[e].favour * worth_of(images.front);
            if (worth > most) {
                most = worth;
                best = trial;
            }
        }
    arena_release(arena, scratch);
    return best;
}

Mat3 viewpoint_axes(Viewpoint viewpoint) {
    Vec3 right = vec3_unit(vec3_cross(viewpoint.up, viewpoint.eye));
    return (Mat3){{right, vec3_cross(viewpoint.eye, right), viewpoint.eye}};
}

Mesh mesh_framed(const Mesh *mesh, const Mat3 *axes, float *half_depth, Arena *arena) {
    const float least_width = 1e-3f; /* of the depth: for a needle that points at the viewer */
    Mesh framed = mesh_transformed(mesh, vec3(0, 0, 0), axes, arena);
    Span span = mesh_span(&framed);
    Vec3 centre = vec3_scale(vec3_add(span.low, span.high), 0.5f), half = vec3_sub(span.high, centre);
    float scale = 1 / fmaxf(fmaxf(half.x, half.y), least_width * half.z);
    for (uint32_t p = 0; p < framed.point_count; p++)
        framed.points[p] = vec3_scale(vec3_sub(framed.points[p], centre), scale);
    *half_depth = half.z * scale;
    return framed;
}
