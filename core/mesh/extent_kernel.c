#include "core/base/lanes.h"
#include "core/mesh/extent.h"

Vec3 SIMD(box_sides)(const float *coordinates, uint32_t count, const Mat3 *axes) {
    Floats low[3], high[3];
    for (int i = 0; i < 3; i++) {
        low[i] = lanes_all(INFINITY);
        high[i] = -low[i];
    }
    for (const float *at = coordinates; at < coordinates + count; at += LANES) {
        Floats x = lanes_load(at), y = lanes_load(at + count), z = lanes_load(at + 2 * count);
        for (int i = 0; i < 3; i++) {
            Floats along = x * axes->rows[i].x + y * axes->rows[i].y + z * axes->rows[i].z;
            low[i] = lanes_min(low[i], along);
            high[i] = lanes_max(high[i], along);
        }
    }
    Vec3 sides;
    for (int i = 0; i < 3; i++)
        sides.at[i] = lanes_largest(high[i]) + lanes_largest(-low[i]);
    return sides;
}
