/* The input of a general job: files, or a table that reads as lines. */
#ifndef JOBS_GENERAL_SOURCE_H
#define JOBS_GENERAL_SOURCE_H

#include "jobs/general.h"

/* Set the first two members and zero the rest. */
struct source {
    const struct job_context *context;
    const struct job_source *given;
    char *scratch; /* on rank 0: where archives and pipes are unpacked */
    struct store *store;
    struct store_view *view;
};

typedef int line_mapper(void *state, struct mr_task *task, const struct mr_block *block,
                        struct error *err);

/* Collective, before the job. Gives all ranks the same moment of a table. */
int source_open(struct source *source, struct error *err);

int source_plan(struct source *source, struct mr_plan *plan, struct error *err);

/* Passes a block of a file on to `map`, or calls it for many blocks of a table's region. */
int source_map(struct source *source, struct mr_task *task, const struct mr_block *block,
               line_mapper *map, void *state, struct error *err);

/* The warehouse's store, opened at first need. */
struct store *source_store(struct source *source);

void source_release(struct source *source);

/* The block's lines, less the byte-order mark that may begin a file. */
static inline struct slice block_text(const struct mr_block *block)
{
    struct slice mark = SLICE("\xEF\xBB\xBF");
    bool marked = block->offset == 0 && slice_starts_with(block->lines, mark);
    return slice_skip(block->lines, marked ? mark.size : 0);
}

static inline struct slice without_cr(struct slice line)
{
    return slice_of(line.data, line.size - (line.size && line.data[line.size - 1] == '\r'));
}

#endif
