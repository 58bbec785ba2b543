/* An HFile: the sorted entries of one family, immutable and mapped into memory.
 *
 *   header | blocks | index pages | root
 *   page:  filter size u32 | index node of 64 blocks | Bloom filter
 *   root:  label | block count | vocabulary | index node of the pages | root's offset u64
 *
 * Each block, page and root ends in a checksum, and is verified when first touched, so opening a
 * file reads none of it. Threads may share one. */
#ifndef STORE_HFILE_HFILE_H
#define STORE_HFILE_HFILE_H

#include <pthread.h>
#include <stdatomic.h>

#include "base/vfs.h"
#include "format.h"
#include "hfile/index.h"
#include "hfile/vocabulary.h"

enum { HFILE_PAGE_BLOCKS = 64 };

extern const struct format hfile_format;

struct hfile {
    struct vfs *fs;
    char *path;
    struct slice bytes;

    atomic_size_t users;
    pthread_mutex_t loading;
    atomic_bool mapped, loaded;

    /* Set by hfile_load. */
    struct slice label; /* the table and family that it was written for */
    size_t block_count;
    struct vocabulary words;
    struct index root;
    atomic_bool *verified; /* each block, then each page */
    struct arena arena;
};

/* Takes over `path`, which is on the heap. */
struct hfile *hfile_new(struct vfs *fs, char *path);
struct hfile *hfile_share(struct hfile *file);
void hfile_close(struct hfile *file); /* accepts NULL */

/* A mapping outlives its file's name, which lets readers do without locks. A missing file is
 * ERR_CORRUPT. */
int hfile_map(struct hfile *file, struct error *err);

/* Maps the file and reads its root, unless that has been done. The calls below need it. */
int hfile_load(struct hfile *file, struct error *err);

/* Finds the first block whose last row is at or after `row`. Returns 1, or 0 if there is none or,
 * where only that very row is wanted, if the file certainly lacks it. */
int hfile_find_block(struct hfile *file, struct slice row, bool exact, size_t *block,
                     struct error *err);

/* Gives a block without its checksum. A packed one is known to be well formed. */
int hfile_read_block(struct hfile *file, size_t block, struct slice *out, struct error *err);

/* Replaces the contents of `out` with the block's last row. */
int hfile_last_row(struct hfile *file, size_t block, struct buf *out, struct error *err);

/* The blocks [first, end) that may hold the rows [low, high), where an empty `high` is open. */
int hfile_find_blocks(struct hfile *file, struct slice low, struct slice high, size_t *first,
                      size_t *end, struct error *err);

int hfile_block_damaged(const struct hfile *file, size_t block, struct error *err);

#endif
