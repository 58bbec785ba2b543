/* Printing numbers is most of a writer's work, and nearly all are wx_values below 10,000 with at
 * most four decimals. Those are printed here without a loop or a branch on their digits. */
#ifndef QUERY_WRITERS_NUMBER_H
#define QUERY_WRITERS_NUMBER_H

#include "base/bytes.h"
#include "base/cpu.h"
#include "base/decimal.h"
#include "weather/variable.h"

/* The eight digits of a number below 10^8, one a byte, the first lowest. Each step splits every
 * lane in two, dividing by a multiplication and a shift. */
static inline uint64_t number_digits(uint64_t number)
{
    uint64_t fours = number / 10000 | number % 10000 << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & UINT64_C(0x0000007F0000007F);
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (twos * 103 >> 10) & UINT64_C(0x000F000F000F000F);
    return tens | (twos - 10 * tens) << 8;
}

/* Writes what decimal_print does, into as much room, and returns the end. */
static inline char *number_put(char *out, struct decimal number)
{
    const uint64_t step = WX_ONE / 10000;
    const uint32_t zeros = 0x30303030;
    uint64_t size = number.digits < 0 ? -(uint64_t)number.digits : (uint64_t)number.digits;
    uint64_t steps = size / step;
    if (UNLIKELY(number.scale != WX_SCALE || steps * step != size || size >= 10000 * WX_ONE))
        return out + decimal_print(number, out);

    uint64_t digits = number_digits(steps);
    uint32_t whole = (uint32_t)digits, fraction = (uint32_t)(digits >> 32);
    int leading_zeros = __builtin_ctz(whole | 1U << 24) / 8;
    int decimals = (7 + 63 - __builtin_clzll((uint64_t)fraction << 1 | 1)) / 8;
    *out = '-';
    out += number.digits < 0;
    store_u32(out, (whole | zeros) >> 8 * leading_zeros);
    out += 4 - leading_zeros;
    *out = '.';
    store_u32(out + 1, fraction | zeros);
    return out + decimals + (decimals > 0);
}

#endif
