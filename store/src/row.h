/* The order of row keys. */
#ifndef STORE_ROW_H
#define STORE_ROW_H

#include "base/bytes.h"

/* Up to 8 bytes, padded with zeros, as a number that orders as they do. The loads overlap. */
static inline uint64_t row_word(const char *bytes, size_t count)
{
    uint64_t word = 0;
    if (count >= 8)
        word = load_u64(bytes);
    else if (count >= 4)
        word = load_u32(bytes) | (uint64_t)load_u32(bytes + count - 4) << 8 * (count - 4);
    else if (count)
        word = load_u8(bytes) | (uint64_t)load_u8(bytes + count / 2) << 8 * (count / 2) |
               (uint64_t)load_u8(bytes + count - 1) << 8 * (count - 1);
    return __builtin_bswap64(word);
}

/* As slice_compare. A get compares a dozen keys, most of which differ early or are short, and
 * calls to memcmp would be a tenth of its time. */
static inline int row_compare(struct slice a, struct slice b)
{
    size_t common = a.size < b.size ? a.size : b.size, head = common < 8 ? common : 8;
    uint64_t left = row_word(a.data, head), right = row_word(b.data, head);
    if (left != right)
        return (left > right) - (left < right);
    if (common == head)
        return (a.size > b.size) - (a.size < b.size);
    return slice_compare(a, b);
}

#endif
