/* Writing what a merge yields to a new file: the work of both flushes and compactions. */
#ifndef STORE_REWRITE_H
#define STORE_REWRITE_H

#include "hfile/writer.h"
#include "read/merge.h"
#include "state.h"

/* Describes the file of a finished writer, borrowing its keys. Its size is 0 if there is none. */
struct file_ref file_ref_of(const struct hfile_writer *writer, struct file_id id);

/* Writes and syncs one region's part of the input. The keys of `out` go in `arena`. */
int rewrite_region(const struct store *store, const struct merge_input *input, size_t region,
                   uint64_t owner, struct arena *arena, struct file_ref *out, struct error *err);

#endif
