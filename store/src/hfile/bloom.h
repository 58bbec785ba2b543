/* A Bloom filter of row hashes. All the bits of a row lie in one cache line. About one absent row
 * in a hundred passes. */
#ifndef STORE_HFILE_BLOOM_H
#define STORE_HFILE_BLOOM_H

#include "base/bytes.h"

enum { BLOOM_LINE_BYTES = 64, BLOOM_BITS_PER_ROW = 10, BLOOM_PROBES = 6 };

static inline size_t bloom_line(uint64_t hash, size_t filter_bytes)
{
    return ((hash >> 32) * (filter_bytes / BLOOM_LINE_BYTES) >> 32) * BLOOM_LINE_BYTES;
}

static inline unsigned bloom_next_bit(uint32_t *state)
{
    *state *= 0x9E3779B9U;
    return *state >> 23;
}

static inline void bloom_write(struct buf *out, const uint64_t *hashes, size_t count)
{
    size_t bytes = (count * BLOOM_BITS_PER_ROW / (8 * BLOOM_LINE_BYTES) + 1) * BLOOM_LINE_BYTES;
    uint8_t *filter = memset(buf_reserve(out, bytes), 0, bytes);
    out->size += bytes;
    for (size_t i = 0; i < count; i++) {
        uint8_t *line = filter + bloom_line(hashes[i], bytes);
        uint32_t state = (uint32_t)hashes[i];
        for (int probe = 0; probe < BLOOM_PROBES; probe++) {
            unsigned bit = bloom_next_bit(&state);
            line[bit / 8] |= 1U << (bit % 8);
        }
    }
}

static inline bool bloom_may_hold(struct slice filter, uint64_t hash)
{
    const char *line = filter.data + bloom_line(hash, filter.size);
    uint32_t state = (uint32_t)hash;
    unsigned all_set = 1;
    for (int probe = 0; probe < BLOOM_PROBES; probe++) {
        unsigned bit = bloom_next_bit(&state);
        all_set &= load_u8(line + bit / 8) >> (bit % 8);
    }
    return all_set;
}

#endif
