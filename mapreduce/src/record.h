/* An emitted record, the same in memory, in a spill and between ranks:
 *
 *     key size u32 | value size u32 | split u32 | key | value
 *
 * Records are ordered by key, then by the split that emitted them. Wherever they lie,
 * MR_PADDING_BYTES after the last may be read. */
#ifndef MAPREDUCE_RECORD_H
#define MAPREDUCE_RECORD_H

#include "base/bytes.h"
#include "base/memory.h"

enum {
    RECORD_HEADER_BYTES = 12,
    /* Indexes, samples and the bounds of partitions keep only this much of a key. */
    SHORT_KEY_BYTES = 256,
};

/* From `start` and up to `end`, where an empty `end` is no bound. Both are short keys. */
struct key_range {
    struct slice start, end;
};

static inline struct slice record_key(const char *record)
{
    return slice_of(record + RECORD_HEADER_BYTES, load_u32(record));
}

static inline struct slice record_value(const char *record)
{
    return slice_of(record + RECORD_HEADER_BYTES + load_u32(record), load_u32(record + 4));
}

static inline uint32_t record_split(const char *record)
{
    return load_u32(record + 8);
}

static inline size_t record_size(const char *record)
{
    return (size_t)RECORD_HEADER_BYTES + load_u32(record) + load_u32(record + 4);
}

/* The first eight bytes of a padded key, filled out with zeros, as a number that sorts alike. */
static inline uint64_t key_prefix(struct slice key)
{
    uint64_t bytes = __builtin_bswap64(load_u64(key.data));
    return key.size >= 8 ? bytes : bytes & ~(UINT64_MAX >> 8 * key.size);
}

/* Against a short key, this compares as the whole key does, except that it may equal it. */
static inline struct slice short_key(struct slice key)
{
    return slice_of(key.data, MIN(key.size, SHORT_KEY_BYTES));
}

static inline bool range_ends_before(struct key_range range, struct slice key)
{
    return range.end.size && slice_compare(key, range.end) >= 0;
}

#endif
