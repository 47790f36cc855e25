/* Four samples make a pixel. The PNG has a palette, so that there is a quarter as much to compress:
 * one transparent colour, a few tones for each partial coverage, and the rest opaque. */
#include "core/picture/thumbnail.h"

#include <png.h>

#include "core/mesh/render.h"
#include "core/picture/shade.h"

enum {
    SAMPLES = 4,
    RIM_TONES = 16,
    FIRST_OPAQUE = 1 + (SAMPLES - 1) * RIM_TONES,
    OPAQUE_TONES = 128,
};

/* From shadow to full light: a slate blue. */
static const float RAMP[][3] = {{24, 32, 56}, {104, 128, 172}, {226, 235, 250}};

typedef struct {
    uint8_t rgba[4];
} Colour;

/* The stretch of the palette for pixels of which `covered` samples, one or more, show the shape. */
typedef struct {
    int first, count;
} Shades;

static Shades shades_for(int covered) {
    return covered == SAMPLES ? (Shades){FIRST_OPAQUE, OPAQUE_TONES}
                              : (Shades){1 + (covered - 1) * RIM_TONES, RIM_TONES};
}

static Colour colour_of(float tone, int covered) {
    int stop = tone > 0.5f;
    Colour colour = {{[3] = UINT8_MAX * covered / SAMPLES}};
    for (int i = 0; i < 3; i++)
        colour.rgba[i] = lrintf(RAMP[stop][i] + (2 * tone - stop) * (RAMP[stop + 1][i] - RAMP[stop][i]));
    return colour;
}

static Bytes png_of(const uint8_t *pixels, uint32_t size, Arena *arena) {
    Colour palette[FIRST_OPAQUE + OPAQUE_TONES] = {0};
    for (int covered = 1; covered <= SAMPLES; covered++) {
        Shades shades = shades_for(covered);
        for (int i = 0; i < shades.count; i++)
            palette[shades.first + i] = colour_of((float)i / (shades.count - 1), covered);
    }
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = size,
                       .height = size,
                       .format = PNG_FORMAT_RGBA_COLORMAP,
                       .flags = PNG_IMAGE_FLAG_FAST,
                       .colormap_entries = COUNT_OF(palette)};
    png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(image);
    uint8_t *file = NEW_UNSET(arena, uint8_t, length);
    /* Our rows run upwards, which a negative stride says. */
    if (!png_image_write_to_memory(&image, file, &length, false, pixels, -(int)size, palette))
        arena_exhausted(arena);
    return bytes_of(file, length);
}

static uint8_t *pixels_of(const float *depth, const float *tones, uint32_t size, Arena *arena) {
    uint8_t *pixels = NEW(arena, uint8_t, size * size);
    for (uint32_t y = 0; y < size; y++)
        for (uint32_t x = 0; x < size; x++) {
            uint32_t a = SAMPLES * size * y + 2 * x, b = a + 2 * size;
            int covered = (depth[a] > 0) + (depth[a + 1] > 0) + (depth[b] > 0) + (depth[b + 1] > 0);
            if (!covered)
                continue;
            Shades shades = shades_for(covered);
            float tone = (tones[a] + tones[a + 1] + tones[b] + tones[b + 1]) / covered;
            pixels[y * size + x] = shades.first + (int)(tone * (shades.count - 1) + 0.5f);
        }
    return pixels;
}

Bytes thumbnail_png(const Mesh *mesh, Viewpoint viewpoint, uint32_t size, Arena *arena) {
    Mat3 axes = viewpoint_axes(viewpoint);
    float half_depth;
    Mesh framed = mesh_framed(mesh, &axes, &half_depth, arena);
    /* The shape takes the middle of the range of depths, so that the background lies well behind it. */
    float across = 1 - 2 * RELIEF_MARGIN, along = 0.5f / fmaxf(half_depth, 1);
    Mat3 view = {{vec3(across, 0, 0), vec3(0, across, 0), vec3(0, 0, along)}};
    Drawable drawable = drawable_of(&framed, arena);
    DepthImages images = depth_images_new(2 * size, arena);
    SIMD(render_depth)(&drawable, &view, &images);

    float *tones = NEW(arena, float, SAMPLES *size *size);
    SIMD(shade)(&(Relief){images.front, images.size, images.size * across / along}, tones);
    return png_of(pixels_of(images.front, tones, size, arena), size, arena);
}
