/* The lower half of the file writer: it takes finished blocks, and adds the index and the root. */
#ifndef STORE_HFILE_OUTPUT_H
#define STORE_HFILE_OUTPUT_H

#include "hfile/hfile.h"

/* Zeroed, with `fs`, `path` and `label` set, it is ready. The first bytes written create the file.
 */
struct output {
    struct vfs *fs;
    char *path, *label;
    struct vfs_file *file;
    struct vocabulary_builder vocabulary;

    struct buf pending; /* callers append one block, then call output_end_block */
    uint64_t written_bytes, block_start;
    size_t block_count;

    struct index_builder page, root;
    struct buf pages;
    uint64_t page_start, *hashes;
    size_t hash_count, hash_capacity;
    bool page_has_patterned; /* keys of about two bits each, so a filter would cost too much */
};

/* Notes a row of the general block that is being built, for the Bloom filter. */
void output_note_row(struct output *output, struct slice row);

/* Starts a block, and returns the buffer to append it to. */
struct buf *output_begin_block(struct output *output);
int output_end_block(struct output *output, struct slice last_row, struct error *err);

/* Writes the rest, if there was any block, and starts it on its way to the disk. */
int output_finish(struct output *output, struct error *err);
int output_sync(struct output *output, struct error *err);
void output_release(struct output *output);

#endif
