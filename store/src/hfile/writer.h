/* Writes one HFile, for a flush, a compaction or a bulk load, choosing each block's layout.
 * Callers add in order. After a failure it can only be freed, and its file is left to be swept. */
#ifndef STORE_HFILE_WRITER_H
#define STORE_HFILE_WRITER_H

#include "entry.h"
#include "hfile/general.h"
#include "hfile/output.h"
#include "hfile/packer.h"
#include "store/store.h"

struct hfile_writer {
    struct output output;
    size_t block_bytes, block_rows;
    struct buf first_row, last_row; /* empty until something is added */

    /* Entries wait here, encoded. While `packing`, the packer holds their finished rows too. */
    struct buf entries;
    size_t row_start;
    int64_t last_timestamp;
    bool packing;
    struct packer *packer;
    struct general_encoder encoder;
};

/* Takes over `path`, which is on the heap. No file is made unless something is added. */
struct hfile_writer *hfile_writer_new(const struct store_options *options, char *path,
                                      const char *table, const char *family);
void hfile_writer_free(struct hfile_writer *writer); /* accepts NULL */

int hfile_writer_add(struct hfile_writer *writer, const struct entry *entry, struct error *err);

/* Unlike the other calls, this checks its input, and that it follows what was added before. */
int hfile_writer_add_batch(struct hfile_writer *writer, const struct store_batch *batch,
                           int64_t timestamp, bool replacing, struct error *err);

/* Adds a packed block of a loaded file as it is. Returns 1, or 0 if it has to come as entries. */
int hfile_writer_copy_block(struct hfile_writer *writer, const struct hfile *from,
                            struct slice block, struct error *err);

/* Lets entries be stored by the key patterns of a loaded file. */
void hfile_writer_learn_patterns(struct hfile_writer *writer, const struct hfile *from);

/* Writes all the entries that are waiting, after which whole blocks of rows may be added. */
int hfile_writer_end_block(struct hfile_writer *writer, struct error *err);
int hfile_writer_add_packed(struct hfile_writer *writer, const struct packed_rows *rows,
                            struct error *err);

/* Finishing and syncing are apart, so that several files can go to the disk together. */
int hfile_writer_finish(struct hfile_writer *writer, struct error *err);
int hfile_writer_sync(struct hfile_writer *writer, struct error *err);

#endif
