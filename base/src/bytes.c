#include "base/bytes.h"

#include "base/checksum.h"

uint64_t read_varint(struct reader *in)
{
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        uint8_t byte = read_u8(in);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    in->overrun = true;
    return 0;
}

void write_varint(struct buf *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        write_u8(out, (uint8_t)(value | 0x80));
    write_u8(out, (uint8_t)value);
}

struct slice read_string(struct reader *in)
{
    uint64_t size = read_varint(in);
    const char *data = read_bytes(in, size);
    return slice_of(data, data ? size : 0);
}

void write_string(struct buf *out, struct slice bytes)
{
    write_varint(out, bytes.size);
    buf_add(out, bytes);
}

struct slice read_checked_string(struct reader *in)
{
    struct slice bytes = read_string(in);
    if (read_u64(in) == checksum64(bytes) && !in->overrun)
        return bytes;
    *in = (struct reader){ .overrun = true };
    return in->rest;
}

void write_checked_string(struct buf *out, struct slice bytes)
{
    write_string(out, bytes);
    write_u64(out, checksum64(bytes));
}
