/* What one file may hold. docs/formats.md states these. */
#pragma once

enum {
    MOST_TRIANGLES = 50000000, /* with every placed copy counted */
    MOST_POINTS = 3 * MOST_TRIANGLES,
};

/* Of a model's longest side. Between these, the area of a triangle fits a float. */
#define LEAST_SIZE 1e-12
#define MOST_SIZE 1e15
