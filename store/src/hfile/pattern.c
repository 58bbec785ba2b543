#include "hfile/pattern.h"

bool pattern_init(struct pattern *pattern, struct slice text)
{
    *pattern = (struct pattern){ .size = (uint8_t)text.size };
    if (text.size > STORE_MAX_PATTERN_BYTES)
        return false;
    for (size_t i = text.size; i-- > 0;) {
        pattern->text[i] = text.data[i];
        if (text.data[i] != '0')
            continue;
        if (pattern->digit_count == PATTERN_MAX_DIGITS)
            return false;
        pattern->places[pattern->digit_count++] = (uint8_t)i;
    }
    return pattern->digit_count > 0;
}

uint64_t pattern_bound(const struct pattern *pattern, struct slice text)
{
    uint64_t digits = 0;
    unsigned digits_left = pattern->digit_count;
    size_t at = 0;
    for (; at < pattern->size && at < text.size; at++) {
        unsigned char wanted = (unsigned char)pattern->text[at], c = (unsigned char)text.data[at];
        if (wanted == '0' && c >= '0' && c <= '9') {
            digits = digits << 4 | (c - '0');
            digits_left--;
        } else if (c != wanted) {
            return (digits + (c > wanted)) << 4 * digits_left;
        }
    }
    return (digits + (at < text.size)) << 4 * digits_left;
}

bool pattern_accepts(const struct pattern *pattern, const uint64_t *digits, size_t count)
{
    /* A nibble is over 9 if its top bit is set along with either middle one. */
    uint64_t over_nine = 0, out_of_order = 0;
    for (size_t i = 0; i < count; i++) {
        over_nine |= digits[i] & (digits[i] << 1 | digits[i] << 2);
        out_of_order |= i && digits[i] <= digits[i - 1];
    }
    return !(over_nine & 0x8888888888888888U) && !out_of_order &&
           digits[count - 1] >> 4 * pattern->digit_count == 0;
}

struct slice store_key_text(const struct store_keys *keys, size_t row, char *room)
{
    if (!keys->digits)
        return keys->text[row];
    if (keys->prefix.size)
        memcpy(room, keys->prefix.data, keys->prefix.size);
    uint64_t digits = keys->digits[row];
    for (size_t i = keys->pattern.size; i-- > 0;) {
        char c = keys->pattern.data[i];
        if (c == '0') {
            c = (char)('0' + (digits & 15));
            digits >>= 4;
        }
        room[keys->prefix.size + i] = c;
    }
    return slice_of(room, keys->prefix.size + keys->pattern.size);
}

bool store_key_match(struct slice key, struct slice pattern, uint64_t *digits)
{
    if (key.size < pattern.size)
        return false;
    struct slice tail = slice_skip(key, key.size - pattern.size);
    *digits = 0;
    for (size_t i = 0; i < pattern.size; i++) {
        char c = tail.data[i];
        if (pattern.data[i] == '0' && c >= '0' && c <= '9')
            *digits = *digits << 4 | (uint64_t)(c - '0');
        else if (c != pattern.data[i])
            return false;
    }
    return true;
}
