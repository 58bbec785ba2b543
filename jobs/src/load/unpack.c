/* libarchive reads all packings but two: gzip, whose checksum it does not verify, and UTF-16. Each
 * unpacker removes one layer, with only that layer's decoder switched on. */
#include "load/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <iconv.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <strings.h>
#define ZLIB_CONST
#include <zlib.h>

#include "base/memory.h"

enum decoder { BY_ZLIB, BY_ICONV, BY_LIBARCHIVE };

struct packing {
    const char *title, *suffix;
    size_t magic_offset;
    const char *magic;
    enum decoder decoder;
    int (*filter)(struct archive *); /* for a stream that libarchive reads */
    int (*format)(struct archive *); /* for an archive */
};

static const struct packing packings[] = {
    { "gzip", ".gz", 0, "\x1f\x8b", BY_ZLIB, NULL, NULL },
    { "zstd", ".zst", 0, "\x28\xb5\x2f\xfd", BY_LIBARCHIVE, archive_read_support_filter_zstd,
      NULL },
    /* pzstd starts with a skippable frame. */
    { "zstd", ".zst", 0, "\x50\x2a\x4d\x18", BY_LIBARCHIVE, archive_read_support_filter_zstd,
      NULL },
    { "xz", ".xz", 0, "\xfd\x37zXZ", BY_LIBARCHIVE, archive_read_support_filter_xz, NULL },
    { "bzip2", ".bz2", 4, "1AY&SY", BY_LIBARCHIVE, archive_read_support_filter_bzip2, NULL },
    /* By its directory, which stands last, so that a cut between two members is noticed. */
    { "zip", ".zip", 0, "PK\3\4", BY_LIBARCHIVE, NULL, archive_read_support_format_zip_seekable },
    { "tar", ".tar", 257, "ustar", BY_LIBARCHIVE, NULL, archive_read_support_format_tar },
    { "UTF-16", "", 0, "\xff\xfe", BY_ICONV, NULL, NULL },
    { "UTF-16", "", 0, "\xfe\xff", BY_ICONV, NULL, NULL },
};

struct unpacker {
    const struct packing *packing;
    struct slice rest; /* not yet decoded */
    bool started;

    z_stream zlib;
    bool inside_member; /* gzip files may be concatenated */
    iconv_t converter;
    struct archive *archive;
    locale_t utf8; /* libarchive gives names in the locale's encoding, or not at all */
};

const struct packing *packing_recognise(struct slice head)
{
    for (const struct packing *at = packings; at < packings + COUNT_OF(packings); at++)
        if (head.size > at->magic_offset &&
            slice_starts_with(slice_skip(head, at->magic_offset), slice_from(at->magic)))
            return at;
    return NULL;
}

struct slice packing_strip_suffix(const struct packing *packing, struct slice name)
{
    size_t size = strlen(packing->suffix);
    if (name.size > size && !strncasecmp(name.data + name.size - size, packing->suffix, size))
        name.size -= size;
    return name;
}

static int damaged(const struct unpacker *unpacker, const char *cause, struct error *err)
{
    return error_set(err, ERR_INPUT, "the %s data is damaged or cut short (%s)",
                     unpacker->packing->title, cause ? cause : "it ends too soon");
}

static int archive_failure(const struct unpacker *unpacker, struct error *err)
{
    return damaged(unpacker, archive_error_string(unpacker->archive), err);
}

static int open_archive(struct unpacker *unpacker, struct error *err)
{
    const struct packing *packing = unpacker->packing;
    struct archive *archive = unpacker->archive = archive_read_new();
    unpacker->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    if (packing->format) {
        packing->format(archive);
    } else {
        packing->filter(archive);
        archive_read_support_format_raw(archive);
        archive_read_support_format_empty(archive);
    }
    if (archive_read_open_memory(archive, unpacker->rest.data, unpacker->rest.size) < 0)
        return archive_failure(unpacker, err);
    /* A filter that does not know the bytes passes them on as they are. */
    if (packing->filter && archive_filter_count(archive) < 2)
        return damaged(unpacker, "bad header", err);
    return 0;
}

static int open_decoder(struct unpacker *unpacker, struct error *err)
{
    switch (unpacker->packing->decoder) {
    case BY_ZLIB:
        if (inflateInit2(&unpacker->zlib, 16 + MAX_WBITS) != Z_OK)
            return error_set(err, ERR_IO, "cannot start zlib");
        return 0;
    case BY_ICONV: {
        iconv_t converter = iconv_open("UTF-8", "UTF-16");
        if ((ptrdiff_t)converter == -1)
            return error_from_errno(err, "cannot convert from UTF-16");
        unpacker->converter = converter;
        return 0;
    }
    default:
        return open_archive(unpacker, err);
    }
}

int unpacker_open(const struct packing *packing, struct slice bytes, struct unpacker **out,
                  struct error *err)
{
    struct unpacker *unpacker = xcalloc(1, sizeof *unpacker);
    unpacker->packing = packing;
    unpacker->rest = bytes;
    int rc = open_decoder(unpacker, err);
    if (rc < 0)
        unpacker_close(unpacker);
    else
        *out = unpacker;
    return rc;
}

void unpacker_close(struct unpacker *unpacker)
{
    if (!unpacker)
        return;
    inflateEnd(&unpacker->zlib);
    archive_read_free(unpacker->archive);
    if (unpacker->converter)
        iconv_close(unpacker->converter);
    if (unpacker->utf8)
        freelocale(unpacker->utf8);
    free(unpacker);
}

static int next_entry(struct unpacker *unpacker, const char **name, struct error *err)
{
    struct archive_entry *entry;
    int status;
    do
        status = archive_read_next_header(unpacker->archive, &entry);
    while (status == ARCHIVE_OK && archive_entry_filetype(entry) != AE_IFREG);
    if (status < 0)
        return archive_failure(unpacker, err);
    if (status == ARCHIVE_EOF)
        return 0;
    if (archive_entry_is_encrypted(entry))
        return error_set(err, ERR_INPUT, "it needs a password; unpack it first");
    if (unpacker->packing->format && !(*name = archive_entry_pathname(entry)))
        return damaged(unpacker, "a member has no name", err);
    return 1;
}

int unpacker_next(struct unpacker *unpacker, const char **name, struct error *err)
{
    *name = NULL;
    if (!unpacker->archive) {
        bool first = !unpacker->started;
        unpacker->started = true;
        return first;
    }
    locale_t previous = uselocale(unpacker->utf8);
    int rc = next_entry(unpacker, name, err);
    uselocale(previous);
    return rc;
}

static int64_t read_gzip(struct unpacker *unpacker, char *out, size_t size, struct error *err)
{
    z_stream *zlib = &unpacker->zlib;
    zlib->next_out = (Bytef *)out;
    zlib->avail_out = (uInt)MIN(size, UINT_MAX);
    while (zlib->avail_out && (unpacker->rest.size || unpacker->inside_member)) {
        if (!unpacker->inside_member && !unpacker->rest.data[0]) { /* padding, as tar writes */
            unpacker->rest = slice_skip(unpacker->rest, 1);
            continue;
        }
        uInt offered = (uInt)MIN(unpacker->rest.size, UINT_MAX);
        zlib->next_in = (const Bytef *)unpacker->rest.data;
        zlib->avail_in = offered;
        int status = inflate(zlib, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END)
            return damaged(unpacker, zlib->msg, err);
        unpacker->rest = slice_skip(unpacker->rest, offered - zlib->avail_in);
        unpacker->inside_member = status == Z_OK;
        if (status == Z_STREAM_END)
            inflateReset(zlib);
    }
    return (char *)zlib->next_out - out;
}

static int64_t read_utf16(struct unpacker *unpacker, char *out, size_t size, struct error *err)
{
    char *in = (char *)unpacker->rest.data, *at = out;
    size_t left = unpacker->rest.size;
    if (iconv(unpacker->converter, &in, &left, &at, &size) == (size_t)-1 && errno != E2BIG)
        return damaged(unpacker, errno == EILSEQ ? "half of a surrogate pair" : NULL, err);
    unpacker->rest = slice_of(in, left);
    return at - out;
}

int64_t unpacker_read(struct unpacker *unpacker, char *out, size_t size, struct error *err)
{
    if (unpacker->packing->decoder == BY_ZLIB)
        return read_gzip(unpacker, out, size, err);
    if (unpacker->packing->decoder == BY_ICONV)
        return read_utf16(unpacker, out, size, err);
    /* A wrong checksum is only a warning to libarchive. */
    la_ssize_t count = archive_read_data(unpacker->archive, out, size);
    return count < 0 ? archive_failure(unpacker, err) : count;
}
