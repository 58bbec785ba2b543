/* What all of the store's files have in common. They are specified in docs/store-files.md. */
#ifndef STORE_FORMAT_H
#define STORE_FORMAT_H

#include "base/bytes.h"
#include "base/checksum.h"

enum {
    FORMAT_VERSION = 1,
    FORMAT_HEADER_BYTES = 16, /* magic 8 bytes | version u32 | checksum u32 */
    FORMAT_CHECKSUM_BYTES = 4,
};

struct format {
    const char *magic, *name;
};

void format_write_header(struct buf *out, const struct format *format);

/* Fails with ERR_VERSION for a newer file, and with ERR_CORRUPT for anything else. */
int format_check_header(const struct format *format, const char *path, struct slice file,
                        struct error *err);

/* A section is bytes followed by their checksum. This ends the one that began at `start`. */
static inline void section_seal(struct buf *out, size_t start)
{
    write_u32(out, (uint32_t)checksum64(slice_skip(buf_slice(out), start)));
}

static inline struct slice section_contents(struct slice section)
{
    return slice_of(section.data, section.size - FORMAT_CHECKSUM_BYTES);
}

static inline bool section_is_intact(struct slice section)
{
    if (section.size < FORMAT_CHECKSUM_BYTES)
        return false;
    struct slice contents = section_contents(section);
    return load_u32(contents.data + contents.size) == (uint32_t)checksum64(contents);
}

/* Sets "PATH is damaged: TEXT" and returns ERR_CORRUPT. */
#define format_damaged(err, path, ...) \
    ((void)error_set(err, 0, __VA_ARGS__), error_prefix(err, ERR_CORRUPT, "%s is damaged", path))

/* A count of items that each take at least a byte, and so is safe to allocate for. */
static inline size_t read_count(struct reader *in)
{
    uint64_t count = read_varint(in);
    in->overrun |= count > in->rest.size;
    return in->overrun ? 0 : count;
}

#endif
