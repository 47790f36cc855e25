/* The shadows are ambient occlusion in screen space, from pairs of opposite taps, between which the slope of
 * a plane cancels (Loos and Sloan 2010). */
#include "core/picture/shade.h"

#include "core/base/lanes.h"

enum { TAP_PAIRS = 16 };
static const float REACH = 0.6f * RELIEF_MARGIN; /* of the taps: they never leave the image */
static const float AMBIENT = 0.24f, KEY = 0.62f, FILL = 0.2f;
static const float KEY_FROM[3] = {-0.42f, 0.68f, 0.6f}, FILL_FROM[3] = {0.55f, -0.1f, 0.83f};
static const float SHADOW = 0.95f, DEEPEST_SHADOW = 0.6f, INK = 0.5f;
static const float SOFT_BEND = 0.3f, SHARP_BEND = 0.7f; /* sines of the angle between neighbouring pixels */

typedef struct {
    int offset;
    float distance; /* in units of depth */
} Tap;

static inline Floats clamped(Floats value, float least, float most) {
    return lanes_min(lanes_max(value, lanes_all(least)), lanes_all(most));
}

/* The surface's slope along a row or a column, taken on the side that has no cliff, and how it bends there.
 */
typedef struct {
    Floats slope, bend;
} Profile;

static inline Profile profile_at(const float *at, int step, float pixels_deep) {
    Floats before = (lanes_load(at) - lanes_load(at - step)) * pixels_deep;
    Floats after = (lanes_load(at + step) - lanes_load(at)) * pixels_deep;
    return (Profile){lanes_select(lanes_abs(before) < lanes_abs(after), before, after),
                     lanes_abs(before - after) / lanes_sqrt((1 + before * before) * (1 + after * after))};
}

static inline Floats lit_by(const float lamp[3], Floats by_x, Floats by_y) {
    return lanes_max(lamp[2] - by_x * lamp[0] - by_y * lamp[1], lanes_all(0));
}

/* From −1 to 1: how steeply the surface rises towards a tap. */
static inline Floats horizon(const float *at, int offset, float distance) {
    Floats rise = lanes_load(at + offset) - lanes_load(at);
    return rise / (lanes_abs(rise) + distance);
}

static inline Floats occlusion_at(const float *at, const Tap *taps) {
    Floats sum = {0};
    for (const Tap *tap = taps; tap < taps + TAP_PAIRS; tap++)
        sum += lanes_max(horizon(at, tap->offset, tap->distance) + horizon(at, -tap->offset, tap->distance),
                         lanes_all(0));
    return sum / (float)TAP_PAIRS;
}

static inline Floats tone_at(const float *at, const Relief *relief, const Tap *taps) {
    Profile x = profile_at(at, 1, relief->pixels_deep), y = profile_at(at, relief->size, relief->pixels_deep);
    Floats lit = KEY * lit_by(KEY_FROM, x.slope, y.slope) + FILL * lit_by(FILL_FROM, x.slope, y.slope);
    Floats light = AMBIENT + lit / lanes_sqrt(1 + x.slope * x.slope + y.slope * y.slope);
    Floats shadow = clamped(SHADOW * occlusion_at(at, taps), 0, DEEPEST_SHADOW);
    Floats line = clamped((lanes_max(x.bend, y.bend) - SOFT_BEND) / (SHARP_BEND - SOFT_BEND), 0, 1);
    return clamped(light * (1 - shadow) * (1 - INK * line), 0, 1);
}

void SIMD(shade)(const Relief *relief, float *tones) {
    const float golden_angle = 2.39996f;
    int size = relief->size, blank = (int)(REACH * size + 0.5f) + 1;
    Tap taps[TAP_PAIRS];
    for (int t = 0; t < TAP_PAIRS; t++) {
        float radius = 1 + (REACH * size - 1) * (t + 1) / TAP_PAIRS;
        int x = lrintf(radius * cosf(t * golden_angle / 2)), y = lrintf(radius * sinf(t * golden_angle / 2));
        taps[t] = (Tap){y * size + x, hypotf(x, y) / relief->pixels_deep};
    }
    for (int i = blank * size; i < (size - blank) * size; i += LANES) {
        Ints shown = lanes_load(relief->depth + i) > 0;
        if (lanes_bits(shown))
            lanes_store(tones + i, (Floats)((Ints)tone_at(relief->depth + i, relief, taps) & shown));
    }
}
