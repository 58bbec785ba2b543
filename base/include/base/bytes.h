/* Little-endian integers, varints and counted strings: the pieces of every binary format. */
#ifndef BASE_BYTES_H
#define BASE_BYTES_H

#include <stdint.h>

#include "base/buf.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "only little-endian CPUs are supported");

/* Reading past the end gives zeros and sets `overrun`, so a decoder checks once, when done. */
struct reader {
    struct slice rest;
    bool overrun;
};

static inline struct reader reader_of(struct slice bytes)
{
    return (struct reader){ .rest = bytes };
}

/* The next `size` bytes, or NULL. */
static inline const char *read_bytes(struct reader *in, uint64_t size)
{
    if (size > in->rest.size) {
        in->rest.size = 0;
        in->overrun = true;
        return NULL;
    }
    const char *bytes = in->rest.data;
    in->rest = slice_skip(in->rest, size);
    return bytes;
}

/* For each type: load_T and store_T at any alignment, read_T from a reader, write_T to a buf. */
#define BYTES_DEFINE(name, type)                                 \
    static inline type load_##name(const void *at)               \
    {                                                            \
        type value;                                              \
        memcpy(&value, at, sizeof value);                        \
        return value;                                            \
    }                                                            \
    static inline void store_##name(void *at, type value)        \
    {                                                            \
        memcpy(at, &value, sizeof value);                        \
    }                                                            \
    static inline type read_##name(struct reader *in)            \
    {                                                            \
        const char *at = read_bytes(in, sizeof(type));           \
        return at ? load_##name(at) : 0;                         \
    }                                                            \
    static inline void write_##name(struct buf *out, type value) \
    {                                                            \
        buf_append(out, &value, sizeof value);                   \
    }
BYTES_DEFINE(u8, uint8_t)
BYTES_DEFINE(u16, uint16_t)
BYTES_DEFINE(u32, uint32_t)
BYTES_DEFINE(u64, uint64_t)
BYTES_DEFINE(i64, int64_t)
#undef BYTES_DEFINE

/* LEB128: seven bits a byte, lowest first. */
uint64_t read_varint(struct reader *in);
void write_varint(struct buf *out, uint64_t value);

/* A varint length, then the bytes. The result borrows from the reader's input. */
struct slice read_string(struct reader *in);
void write_string(struct buf *out, struct slice bytes);

/* The same, followed by its checksum64. Reading a damaged one counts as an overrun. */
struct slice read_checked_string(struct reader *in);
void write_checked_string(struct buf *out, struct slice bytes);

#endif
