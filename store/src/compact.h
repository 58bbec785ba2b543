/* Keeping the files of a region few, and regions small. */
#ifndef STORE_COMPACT_H
#define STORE_COMPACT_H

#include "state.h"

/* Without the commit lock, after files were added: splits and compacts where that is due. It
 * changes no answer, so a failure only leaves the work for next time. */
void compact_as_needed(struct store *store);

/* With the commit lock held: flushes, and rewrites all of a family's files. */
int compact_family_now(struct store *store, const char *table, const char *family,
                       struct error *err);

/* Halves each of the table's regions over `limit_bytes` where it can, and says whether it did. */
int split_large_regions(struct manifest *draft, struct table *table, uint64_t limit_bytes,
                        struct error *err);

#endif
