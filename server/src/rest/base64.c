#include "rest/base64.h"

#include <stdint.h>

static char *put_group(char *out, uint32_t bits)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    out[0] = digits[bits >> 18];
    out[1] = digits[bits >> 12 & 63];
    out[2] = digits[bits >> 6 & 63];
    out[3] = digits[bits & 63];
    return out + 4;
}

char *base64_encode(char *out, struct slice bytes)
{
    const uint8_t *in = (const uint8_t *)bytes.data;
    size_t left = bytes.size;
    for (; left >= 3; left -= 3, in += 3)
        out = put_group(out, (uint32_t)(in[0] << 16 | in[1] << 8 | in[2]));
    if (left) {
        out = put_group(out, (uint32_t)(in[0] << 16 | (left == 2 ? in[1] << 8 : 0)));
        out[-1] = '=';
        if (left == 1)
            out[-2] = '=';
    }
    return out;
}

static int digit_value(char c)
{
    if (c >= 'A' && c <= 'Z')
        return c - 'A';
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 26;
    if (c >= '0' && c <= '9')
        return c - '0' + 52;
    return c == '+' || c == '-' ? 62 : c == '/' || c == '_' ? 63 : -1;
}

bool base64_decode(struct slice text, struct arena *arena, struct slice *out)
{
    char *bytes = arena_alloc(arena, text.size / 4 * 3 + 2);
    size_t size = 0;
    uint32_t bits = 0;
    int bit_count = 0;
    bool padded = false;
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        padded |= c == '=';
        if (c == '=' || c == '\n' || c == '\r')
            continue;
        int digit = digit_value(c);
        if (digit < 0 || padded)
            return false;
        bits = bits << 6 | (uint32_t)digit;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes[size++] = (char)(bits >> bit_count);
        }
    }
    *out = slice_of(bytes, size);
    return bit_count < 6;
}
