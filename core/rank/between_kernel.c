#include "core/rank/between.h"

#include "core/base/lanes.h"

enum { WIDTH = LANES / 2 };
typedef double Doubles __attribute__((vector_size(8 * WIDTH), aligned(8), may_alias));

static uint64_t bits_between(Doubles values, double low, double high) {
    __auto_type mask = (values >= low) & (values <= high);
#if LANES == 16
    return _mm512_movepi64_mask((__m512i)mask);
#elif defined(X86)
    return X86(movemask_pd)((Doubles)mask);
#else
    return (mask[0] & 1) | (mask[1] & 2);
#endif
}

void SIMD(keep_between)(const double *values, double low, double high, uint64_t *bits, uint32_t words) {
    for (uint32_t word = 0; word < words; word++, values += 64) {
        if (!bits[word])
            continue;
        uint64_t kept = 0;
        for (int first = 0; first < 64; first += WIDTH)
            kept |= bits_between(*(const Doubles *)&values[first], low, high) << first;
        bits[word] &= kept;
    }
}
