/* Sorted records in a scratch file, in blocks that are found by key. */
#ifndef MAPREDUCE_SPILL_H
#define MAPREDUCE_SPILL_H

#include "base/arena.h"
#include "record.h"

struct spill_block {
    uint64_t offset, end;     /* in the file */
    uint64_t record_bytes;    /* once unpacked */
    struct slice first, last; /* short keys */
};

/* It never changes, so any thread may read it. */
struct spill {
    const char *path;
    struct spill_block *blocks;
    size_t block_count;
    struct slice note; /* whatever its writer left */
    struct arena arena;
};

struct spill_writer;

/* Failures wait for mr_spill_writer_finish. */
struct spill_writer *mr_spill_writer_new(const char *path, size_t block_bytes);
void mr_spill_writer_add(struct spill_writer *writer, const char *record);
/* Frees the writer. On failure the file is removed. */
int mr_spill_writer_finish(struct spill_writer *writer, struct slice note, struct error *err);

/* Reads the index. A file that was never finished is ERR_CORRUPT. */
int mr_spill_open(const char *path, struct spill **out, struct error *err);
void mr_spill_close(struct spill *spill);

/* Appends blocks `first` to `end`, as they are stored. */
int mr_spill_read(const struct spill *spill, size_t first, size_t end, struct buf *out,
                  struct error *err);
/* Reads all of it against its checksums. */
int mr_spill_verify(const struct spill *spill, struct error *err);

/* Room for the records of one stored block. */
struct unpacker {
    struct ZSTD_DCtx_s **zstd; /* may be shared; filled at first need */
    struct buf records;
};

/* Checks the first of `blocks`, moves past it, and gives its records, which lie in `blocks` or in
 * the unpacker. */
int mr_spill_unpack(struct unpacker *unpacker, struct slice *blocks, struct slice *records,
                    struct error *err);

#endif
