/* cmocka, and what every unit test wants beside it. */
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/base/arena.h"

#define TEST(name) static void name(__attribute__((unused)) void **state)

#define assert_near(value, expected, tolerance)                          \
    do {                                                                 \
        double value_ = (value), expected_ = (expected);                 \
        if (!(fabs(value_ - expected_) <= (tolerance)))                  \
            fail_msg("%s is %.9g, not %.9g", #value, value_, expected_); \
    } while (0)

#define RUN_TESTS(...)                                    \
    int main(void) {                                      \
        const struct CMUnitTest tests[] = {__VA_ARGS__};  \
        return cmocka_run_group_tests(tests, NULL, NULL); \
    }
