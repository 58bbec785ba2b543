/* A run of up to 256 decimals, bit-packed so that any one is read in place.
 *
 *   width u8 | shape u16 | base | [entry count - 1 u8 | entries] | codes
 *
 * A value is (base + code) / (2^twos * 5^fives): tenths have twos = fives = 1, and quarters have
 * twos = 2, fives = 0. That step is the same whatever scale the values came in, and is found
 * without dividing. If the top bit of `width` is set, the codes index a dictionary of entries. */
#ifndef STORE_HFILE_NUMBERS_H
#define STORE_HFILE_NUMBERS_H

#include "base/decimal.h"
#include "hfile/bits.h"

enum {
    NUMBERS_DICTIONARY_FLAG = 0x80,
    NUMBERS_HEADER_BYTES = 3,
    NUMBERS_EXPONENT_BIAS = 2, /* so the coarsest step is 100 */
    NUMBERS_MAX_EXPONENT = DECIMAL_MAX_SCALE + NUMBERS_EXPONENT_BIAS,
};

struct numbers {
    int64_t base;
    int twos, fives;
    unsigned width;
    const char *codes;    /* with a dictionary, its entries */
    unsigned entry_count; /* 0 without one */
    unsigned index_width;
    const char *indexes;
};

/* What a column's earlier runs suggest for its next. Zeros will do at first. */
struct numbers_hint {
    uint8_t fives;
    uint8_t dictionary_pause; /* runs to go before a dictionary is tried again */
    uint8_t paused_width;
};

void numbers_write(struct buf *out, const int64_t *digits, size_t count, int scale,
                   struct numbers_hint *hint);

/* Whether `bytes` is exactly a run of `count` values. The rest may be used only if so. */
bool numbers_are_valid(struct slice bytes, size_t count);

static inline struct numbers numbers_open(const char *bytes)
{
    unsigned width = load_u8(bytes), shape = load_u16(bytes + 1), base_bytes = (shape >> 10) + 1;
    unsigned unused_bits = 64 - 8 * base_bytes;
    bytes += NUMBERS_HEADER_BYTES;
    struct numbers run = {
        .base = (int64_t)(load_u64(bytes) << unused_bits) >> unused_bits,
        .twos = (int)(shape & 31) - NUMBERS_EXPONENT_BIAS,
        .fives = (int)(shape >> 5 & 31) - NUMBERS_EXPONENT_BIAS,
        .width = width & ~NUMBERS_DICTIONARY_FLAG,
        .codes = bytes + base_bytes,
    };
    if (width & NUMBERS_DICTIONARY_FLAG) {
        run.entry_count = load_u8(run.codes++) + 1U;
        run.index_width = bits_needed(run.entry_count - 1);
        run.indexes = run.codes + bits_bytes(run.entry_count, run.width);
    }
    return run;
}

struct decimal numbers_get(const struct numbers *run, size_t index);

/* Gives `count` values from `first` at `scale`, or returns false if one is too large for it.
 * `out` has room for three more. */
bool numbers_read(const char *bytes, size_t first, size_t count, int scale, int64_t *out);
bool numbers_read_one(const char *bytes, size_t index, int scale, int64_t *out);

#endif
