#include "core/methods/views/pictures.h"

#include "core/base/lanes.h"

/* The least values inside the outline, so that it shows even where the shape is thin, or near its centre. */
static const float THINNEST = 0.1f, INNERMOST = 0.2f;

void SIMD(picture_of)(PictureKind kind, const DepthImages *depths, int side, float *picture) {
    const float *near = side ? depths->back : depths->front, *far = side ? depths->front : depths->back;
    int size = depths->size;
    for (int row = 0, at = 0; row < size; row++)
        for (int column = 0; column < size; column += LANES, at += LANES) {
            Floats depth = lanes_load(near + at), value = depth;
            if (kind == PICTURE_THICKNESS) {
                value = THINNEST + (1 - THINNEST) * (depth + lanes_load(far + at) - 1);
            } else if (kind == PICTURE_RADIUS) {
                Floats x = lanes_to_floats(2 * (lanes_index() + column) + 1) * (1.0f / size) - 1,
                       z = 2 * depth - 1;
                float y = (2 * row + 1) * (1.0f / size) - 1;
                value =
                    INNERMOST + (1 - INNERMOST) * lanes_min(lanes_sqrt(x * x + y * y + z * z), lanes_all(1));
            }
            lanes_store(picture + at, (Floats)((Ints)value & (depth > 0)));
        }
}
