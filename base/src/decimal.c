#include "base/decimal.h"

enum { MAX_EXPONENT = 400 };

const int64_t decimal_powers[DECIMAL_MAX_SCALE + 1] = {
    1,
    10,
    100,
    1000,
    10000,
    100000,
    1000000,
    10000000,
    100000000,
    1000000000,
    10000000000,
    100000000000,
    1000000000000,
    10000000000000,
    100000000000000,
    1000000000000000,
    10000000000000000,
    100000000000000000,
    1000000000000000000,
};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Consumes an optional sign, and says whether it was a minus. */
static bool take_sign(struct slice *text)
{
    bool negative = text->size && text->data[0] == '-';
    if (negative || (text->size && text->data[0] == '+'))
        *text = slice_skip(*text, 1);
    return negative;
}

static bool parse_exponent(struct slice text, int *exponent)
{
    bool negative = take_sign(&text);
    int value = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (!is_digit(text.data[i]) || value > MAX_EXPONENT)
            return false;
        value = value * 10 + (text.data[i] - '0');
    }
    *exponent = negative ? -value : value;
    return text.size > 0;
}

bool decimal_parse(struct slice text, struct decimal *out)
{
    bool negative = take_sign(&text), after_point = false, any_digit = false;
    int64_t digits = 0, scale = 0;
    size_t at = 0;
    for (; at < text.size; at++) {
        char c = text.data[at];
        if (c == '.' && !after_point) {
            after_point = true;
        } else if (!is_digit(c)) {
            break;
        } else if (digits < decimal_powers[DECIMAL_MAX_SCALE - 1]) {
            digits = digits * 10 + (c - '0');
            scale += after_point;
            any_digit = true;
        } else if (!after_point) {
            return false;
        }
    }

    int exponent = 0;
    if (at < text.size &&
        ((text.data[at] | 0x20) != 'e' || !parse_exponent(slice_skip(text, at + 1), &exponent)))
        return false;
    for (scale -= exponent; scale < 0; scale++)
        if (__builtin_mul_overflow(digits, 10, &digits))
            return false;
    for (; scale > DECIMAL_MAX_SCALE || (scale > 0 && digits % 10 == 0); scale--)
        digits /= 10;
    *out = (struct decimal){ negative ? -digits : digits, (int)scale };
    return any_digit;
}

bool integer_parse(struct slice text, int64_t *out)
{
    bool negative = slice_starts_with(text, SLICE("-"));
    int64_t value = 0;
    for (size_t i = negative; i < text.size; i++) {
        int digit = text.data[i] - '0';
        if (digit < 0 || digit > 9 || __builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, negative ? -digit : digit, &value))
            return false;
    }
    *out = value;
    return text.size > negative;
}

bool decimal_rescale(struct decimal value, int scale, int64_t *digits)
{
    if (scale >= value.scale)
        return !__builtin_mul_overflow(value.digits, decimal_powers[scale - value.scale], digits);
    int64_t divisor = decimal_powers[value.scale - scale], rest = value.digits % divisor;
    *digits = value.digits / divisor + divide_rounded(rest, divisor);
    return true;
}

size_t decimal_print(struct decimal value, char *out)
{
    uint64_t digits = value.digits < 0 ? -(uint64_t)value.digits : (uint64_t)value.digits;
    int scale = value.scale;
    for (; scale >= 4 && digits % 10000 == 0; scale -= 4)
        digits /= 10000;
    for (; scale > 0 && digits % 10 == 0; scale--)
        digits /= 10;

    /* Built backwards from the middle, so that one copy of fixed size moves it. */
    char text[2 * DECIMAL_TEXT_BYTES] = "";
    char *end = text + DECIMAL_TEXT_BYTES, *first = end;
    if (scale > 0) {
        for (; scale > 0; scale--, digits /= 10)
            *--first = (char)('0' + digits % 10);
        *--first = '.';
    }
    do
        *--first = (char)('0' + digits % 10);
    while (digits /= 10);
    if (value.digits < 0)
        *--first = '-';
    memcpy(out, first, DECIMAL_TEXT_BYTES);
    return (size_t)(end - first);
}
