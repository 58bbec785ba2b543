#include "format.h"

enum { MAGIC_BYTES = 8 };

void format_write_header(struct buf *out, const struct format *format)
{
    size_t start = out->size;
    buf_append(out, format->magic, MAGIC_BYTES);
    write_u32(out, FORMAT_VERSION);
    section_seal(out, start);
}

int format_check_header(const struct format *format, const char *path, struct slice file,
                        struct error *err)
{
    if (file.size < FORMAT_HEADER_BYTES || memcmp(file.data, format->magic, MAGIC_BYTES))
        return error_set(err, ERR_CORRUPT, "%s is damaged, or is not %s", path, format->name);
    uint32_t version = load_u32(file.data + MAGIC_BYTES);
    bool intact = section_is_intact(slice_of(file.data, FORMAT_HEADER_BYTES));
    if (version > FORMAT_VERSION)
        return error_set(
            err, ERR_VERSION, "%s has format version %u, but this release reads only up to %d: %s",
            path, version, FORMAT_VERSION,
            intact ? "use a newer release" : "it is damaged, or needs a newer release");
    return intact ? 0 : format_damaged(err, path, "its header fails its checksum");
}
