/* Integers of any width laid end to end, lowest bit first, and sets of a block's rows.
 * Readers may touch up to 32 bytes past their data, which in an HFile always exist. */
#ifndef STORE_HFILE_BITS_H
#define STORE_HFILE_BITS_H

#include "base/bytes.h"
#include "store/batch.h"

/* The widest field that one unaligned word always holds. Wider ones are stored in 64 bits. */
enum { BITS_MAX_SHIFTED = 56, BITS_SLACK_BYTES = 16 };

static inline unsigned bits_needed(uint64_t value)
{
    return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

static inline uint64_t bits_mask(size_t width)
{
    return width >= 64 ? UINT64_MAX : ((uint64_t)1 << width) - 1;
}

static inline size_t bits_bytes(size_t count, unsigned width)
{
    return (count * width + 7) / 8;
}

static inline uint64_t bits_get(const char *bits, size_t index, unsigned width)
{
    size_t at = index * width;
    return load_u64(bits + at / 8) >> (at % 8) & bits_mask(width);
}

/* The ones among the first `count` bits. */
static inline size_t bits_rank(const void *bits, size_t count)
{
    const char *word = bits;
    size_t ones = 0;
    for (; count >= 64; count -= 64, word += 8)
        ones += (size_t)__builtin_popcountll(load_u64(word));
    return count ? ones + (size_t)__builtin_popcountll(load_u64(word) & bits_mask(count)) : ones;
}

struct bit_writer {
    char *at;
    uint64_t pending;
    unsigned pending_bits;
};

/* Adds the bytes for `count` fields to `out`, and returns the writer that fills them. */
static inline struct bit_writer bits_begin(struct buf *out, size_t count, unsigned width)
{
    size_t bytes = bits_bytes(count, width);
    struct bit_writer writer = { .at = buf_reserve(out, bytes + BITS_SLACK_BYTES) };
    out->size += bytes;
    return writer;
}

/* `width` is at most BITS_MAX_SHIFTED. */
static inline void bits_put(struct bit_writer *writer, uint64_t value, unsigned width)
{
    uint64_t word = writer->pending | value << writer->pending_bits;
    unsigned used = writer->pending_bits + width;
    store_u64(writer->at, word);
    writer->at += used / 8;
    writer->pending = word >> (used & ~7U);
    writer->pending_bits = used % 8;
}

enum { ROWSET_WORDS = STORE_BATCH_ROWS / 64 };

struct rowset {
    uint64_t words[ROWSET_WORDS];
};

static inline bool rowset_has(const struct rowset *set, size_t row)
{
    return set->words[row / 64] >> (row % 64) & 1;
}

static inline void rowset_flip(struct rowset *set, size_t row)
{
    set->words[row / 64] ^= (uint64_t)1 << (row % 64);
}

static inline void rowset_join(struct rowset *set, const struct rowset *other)
{
    for (size_t i = 0; i < ROWSET_WORDS; i++)
        set->words[i] |= other->words[i];
}

static inline size_t rowset_count(const struct rowset *set)
{
    size_t count = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < ROWSET_WORDS; i++)
        count += (size_t)__builtin_popcountll(set->words[i]);
    return count;
}

static inline size_t rowset_count_common(const struct rowset *a, const struct rowset *b)
{
    size_t count = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < ROWSET_WORDS; i++)
        count += (size_t)__builtin_popcountll(a->words[i] & b->words[i]);
    return count;
}

/* The set moved down by `first` rows, and masked so that none that wraps around is left. */
static inline struct rowset rowset_window(const struct rowset *set, size_t first,
                                          const struct rowset *mask)
{
    struct rowset window;
#pragma GCC unroll 4
    for (size_t i = 0; i < ROWSET_WORDS; i++) {
        size_t word = first / 64 + i;
        uint64_t low = set->words[word % ROWSET_WORDS],
                 high = set->words[(word + 1) % ROWSET_WORDS];
        window.words[i] = (low >> first % 64 | high << 1 << (63 - first % 64)) & mask->words[i];
    }
    return window;
}

static inline struct rowset rowset_first(size_t count)
{
    struct rowset set;
    for (size_t i = 0; i < ROWSET_WORDS; i++)
        set.words[i] = count > i * 64 ? bits_mask(count - i * 64) : 0;
    return set;
}

/* `count` bits of `words` from `first`, touching no word beyond them. */
static inline struct rowset rowset_cut(const uint64_t *words, size_t first, size_t count)
{
    struct rowset set = { { 0 } };
    size_t shift = first % 64;
    words += first / 64;
    for (size_t i = 0; i * 64 < count; i++) {
        uint64_t word = words[i] >> shift;
        if (shift && (i + 1) * 64 < shift + count)
            word |= words[i + 1] << (64 - shift);
        set.words[i] = word & bits_mask(count - i * 64);
    }
    return set;
}

/* Lists the members in ascending order, and returns their count. */
static inline size_t rowset_list(const struct rowset *set, uint8_t *rows)
{
    size_t count = 0;
    for (size_t i = 0; i < ROWSET_WORDS; i++)
        for (uint64_t word = set->words[i]; word; word &= word - 1)
            rows[count++] = (uint8_t)(i * 64 + (size_t)__builtin_ctzll(word));
    return count;
}

#endif
