#include "core/methods/views/channels.h"

#include <string.h>

#include "core/mesh/render.h"
#include "core/methods/views/pictures.h"
#include "core/methods/views/upright.h"

enum {
    PRINCIPAL_AXES = 3,
    SPREAD_DIRECTIONS = 16, /* over a hemisphere; each also gives the view from the opposite side */
    WIDTH_COUNT = 4,
    MOST_POINTS = 96,
    MOST_TRIES = 2 * IMAGE_SIZE * IMAGE_SIZE,
};

/* An axis is stretched as if its spread were at least this share of the widest. */
static const float FLATTEST = 0.1f;

/* How the shape stands before the camera. */
typedef struct {
    float evening; /* from 0, as it is, to 1, stretched until its three spreads are equal */
    uint32_t directions;
} Stance;

enum { AS_IT_IS, HALF_EVENED, EVENED, STANCE_COUNT };

/* Stretching shows what a long or flat shape hides in a few pixels, and forgives other proportions. */
static const Stance STANCES[STANCE_COUNT] = {
    [AS_IT_IS] = {0, SPREAD_DIRECTIONS},
    [HALF_EVENED] = {0.5f, SPREAD_DIRECTIONS},
    [EVENED] = {1, PRINCIPAL_AXES},
};

typedef struct {
    int stance;
    PictureKind picture;
    float half_widths[WIDTH_COUNT]; /* of the windows, as shares of the image */
    uint32_t points;                /* for each picture and width; a multiple of MOST_LANES */
    float share;
} Channel;

static const Channel CHANNELS[CHANNEL_COUNT] = {
    {AS_IT_IS, PICTURE_DEPTH, {0.05f, 0.10f, 0.18f, 0.32f}, 32, 0.27f},
    {AS_IT_IS, PICTURE_DEPTH, {0.03f, 0.05f, 0.08f, 0.12f}, 32, 0.16f},
    {AS_IT_IS, PICTURE_THICKNESS, {0.05f, 0.10f, 0.18f, 0.32f}, 48, 0.19f},
    {HALF_EVENED, PICTURE_RADIUS, {0.12f, 0.20f, 0.30f, 0.45f}, 16, 0.19f},
    {EVENED, PICTURE_DEPTH, {0.05f, 0.10f, 0.18f, 0.32f}, MOST_POINTS, 0.19f},
};

_Static_assert(SHOT_COUNT == 2 * SPREAD_DIRECTIONS + PRINCIPAL_AXES, "a shot for each direction of a stance");

typedef struct {
    int stance;
    Mat3 view;
    uint64_t starts[CHANNEL_COUNT][2]; /* of the points in each side's picture */
} Shot;

struct Studio {
    Shot shots[SHOT_COUNT];
    Drawable scene;
};

struct Camera {
    DepthImages depths;
    Pyramid pyramid;
    float *picture;
    ChannelRows room;
};

static uint32_t rows_a_shot(const Channel *channel) {
    return picture_sides(channel->picture) * WIDTH_COUNT * channel->points;
}

float channel_share(int channel) {
    return CHANNELS[channel].share;
}

/* The factors along the axes that give the stance, and fit it into the unit ball. */
static Vec3 stance_scales(Stance stance, const Upright *upright) {
    Vec3 scales;
    for (int i = 0; i < 3; i++)
        scales.at[i] = powf(fmaxf(upright->spread.at[i], FLATTEST), -stance.evening);
    float farthest = 0;
    for (uint32_t p = 0; p < upright->mesh.point_count; p++) {
        Vec3 scaled = vec3_times(upright->mesh.points[p], scales);
        float square = vec3_dot(scaled, scaled);
        farthest = square > farthest ? square : farthest;
    }
    return vec3_scale(scales, 1 / sqrtf(farthest));
}

static Mat3 stance_view(Stance stance, uint32_t direction, Vec3 scales) {
    Mat3 view =
        mat3_facing(stance.directions == PRINCIPAL_AXES ? vec3(direction == 0, direction == 1, direction == 2)
                                                        : vec3_on_sphere(direction, 2 * stance.directions));
    for (int i = 0; i < 3; i++)
        view.rows[i] = vec3_times(view.rows[i], scales);
    return view;
}

/* The first `count` points inside the outline, of a sequence that fills the image evenly (Roberts 2018).
 * Unlike random draws, nearly all stay where they are when the outline changes a little. */
static void choose_points(const float *picture, uint64_t start, uint32_t count, float *x, float *y) {
    /* 2³² over the plastic number, and over its square. */
    static const uint32_t STEP_X = 0xc13fa9a9, STEP_Y = 0x91e10da5;
    static const uint32_t PIXEL = UINT32_MAX / IMAGE_SIZE + 1;
    uint32_t found = 0, along_x = start, along_y = start >> 32;
    for (int tries = 0; tries < MOST_TRIES && found < count; tries++, along_x += STEP_X, along_y += STEP_Y) {
        uint32_t column = along_x / PIXEL, row = along_y / PIXEL;
        x[found] = column + 0.5f;
        y[found] = row + 0.5f;
        found += picture[row * IMAGE_SIZE + column] > 0;
    }
    for (uint32_t i = found; i < count; i++) {
        x[i] = found ? x[i - found] : 0;
        y[i] = found ? y[i - found] : 0;
    }
}

static void describe_picture(const Channel *channel, float *picture, Pyramid *pyramid, uint64_t start,
                             Matrix *rows) {
    float x[WIDTH_COUNT * MOST_POINTS], y[WIDTH_COUNT * MOST_POINTS];
    choose_points(picture, start, WIDTH_COUNT * channel->points, x, y);
    SIMD(pyramid_fill)(pyramid, picture);
    for (uint32_t first = 0; first < WIDTH_COUNT * channel->points; first += MOST_LANES) {
        Windows windows = {x + first, y + first, channel->half_widths[first / channel->points] * IMAGE_SIZE};
        SIMD(describe_windows)(pyramid, &windows, matrix_row(*rows, rows->rows));
        rows->rows += MOST_LANES;
    }
}

static void plan_shots(const Upright *upright, Shot *shot) {
    Random random = {1};
    for (int s = 0; s < STANCE_COUNT; s++) {
        Vec3 scales = stance_scales(STANCES[s], upright);
        for (uint32_t direction = 0; direction < STANCES[s].directions; direction++, shot++) {
            *shot = (Shot){.stance = s, .view = stance_view(STANCES[s], direction, scales)};
            for (int c = 0; c < CHANNEL_COUNT; c++)
                for (int side = 0; CHANNELS[c].stance == s && side < picture_sides(CHANNELS[c].picture);
                     side++)
                    shot->starts[c][side] = random_bits(&random);
        }
    }
}

Studio *studio_of(const Mesh *mesh, Arena *arena) {
    Upright upright = upright_of(mesh, arena);
    Studio *studio = NEW(arena, Studio, 1);
    plan_shots(&upright, studio->shots);
    studio->scene = drawable_of(&upright.mesh, arena);
    return studio;
}

Camera *camera_new(Arena *arena) {
    Camera *camera = NEW(arena, Camera, 1);
    camera->depths = depth_images_new(IMAGE_SIZE, arena);
    camera->pyramid = pyramid_new(arena);
    camera->picture = arena_alloc(arena, IMAGE_SIZE, sizeof(float[IMAGE_SIZE]));
    for (int c = 0; c < CHANNEL_COUNT; c++)
        camera->room.of[c] = (Matrix){
            arena_alloc(arena, rows_a_shot(&CHANNELS[c]), sizeof(float[WINDOW_VALUES])), 0, WINDOW_VALUES};
    return camera;
}

ChannelRows studio_shoot(const Studio *studio, uint32_t shot, Camera *camera) {
    const Shot *plan = &studio->shots[shot];
    ChannelRows rows = camera->room;
    SIMD(render_depth)(&studio->scene, &plan->view, &camera->depths);
    for (int c = 0; c < CHANNEL_COUNT; c++) {
        const Channel *channel = &CHANNELS[c];
        for (int side = 0; channel->stance == plan->stance && side < picture_sides(channel->picture);
             side++) {
            SIMD(picture_of)(channel->picture, &camera->depths, side, camera->picture);
            describe_picture(channel, camera->picture, &camera->pyramid, plan->starts[c][side], &rows.of[c]);
        }
    }
    return rows;
}

ChannelRows channels_describe(const Mesh *mesh, Arena *arena) {
    ChannelRows all;
    for (int c = 0; c < CHANNEL_COUNT; c++)
        all.of[c] =
            (Matrix){arena_alloc(arena, MOST_CHANNEL_ROWS, sizeof(float[WINDOW_VALUES])), 0, WINDOW_VALUES};
    const Studio *studio = studio_of(mesh, arena);
    Camera *camera = camera_new(arena);
    for (uint32_t shot = 0; shot < SHOT_COUNT; shot++) {
        ChannelRows rows = studio_shoot(studio, shot, camera);
        for (int c = 0; c < CHANNEL_COUNT; c++) {
            memcpy(matrix_row(all.of[c], all.of[c].rows), rows.of[c].values,
                   rows.of[c].rows * sizeof(float[WINDOW_VALUES]));
            all.of[c].rows += rows.of[c].rows;
        }
    }
    return all;
}
