/* The header of a zstd block (RFC 8878, section 3.1.1.2): u24 of size << 3 | type << 1 | last. */
#ifndef DFS_ZSTD_BLOCK_H
#define DFS_ZSTD_BLOCK_H

#include "base/bytes.h"

enum { BLOCK_HEADER_BYTES = 3, BLOCK_MAX_BYTES = 128 << 10, BLOCK_LAST = 1 };

/* A run is one byte, to be repeated `size` times. The others are followed by `size` bytes. */
enum block_type { BLOCK_RAW, BLOCK_RUN, BLOCK_COMPRESSED };

static inline void block_write_header(char *block, enum block_type type, size_t size, bool last)
{
    uint32_t header = (uint32_t)size << 3 | type << 1 | last;
    memcpy(block, &header, BLOCK_HEADER_BYTES);
}

static inline char *block_next(char *block)
{
    uint32_t header = 0;
    memcpy(&header, block, BLOCK_HEADER_BYTES);
    return block + BLOCK_HEADER_BYTES + ((header >> 1 & 3) == BLOCK_RUN ? 1 : header >> 3);
}

#endif
