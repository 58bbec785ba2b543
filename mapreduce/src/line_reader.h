/* Reads a split as blocks of whole lines, and archives its bytes on the way if the input asks. */
#ifndef MAPREDUCE_LINE_READER_H
#define MAPREDUCE_LINE_READER_H

#include "dfs/read.h"
#include "plan.h"

/* Set the first three members and zero the rest. */
struct line_reader {
    const struct mr_plan *plan;
    bool cr_ends_lines;
    bool read_once; /* drop local files from the page cache behind it */

    struct dfs_writer *archive; /* opened at first need */
    struct dfs_reader *dfs_reader;
    const struct input *input;
    int fd;            /* of `input`, if it is a local file */
    char *memory;      /* padding | room for a line begun earlier | one block | padding */
    uint64_t position; /* in the input, of the next byte to read */
    uint64_t begin, end;
    struct slice carried; /* the unfinished line just before `position` */
    bool finished;
};

int mr_line_reader_seek(struct line_reader *reader, const struct split *split, struct error *err);

/* Returns 1, or 0 at the end of the split. The block is valid until the next call. */
int mr_line_reader_next(struct line_reader *reader, struct mr_block *block, struct error *err);

/* Drops what was archived, unless it has been committed. */
void mr_line_reader_release(struct line_reader *reader);

#endif
