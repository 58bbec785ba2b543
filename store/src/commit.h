/* Changing the manifest, under a lock that excludes other threads and processes. */
#ifndef STORE_COMMIT_H
#define STORE_COMMIT_H

#include "state.h"

/* Creates the store if need be, and brings its state up to date. After anything fails with ERR_IO,
 * the holder must unlock before it commits again, since the state may be behind the disk. */
int commit_lock(struct store *store, struct error *err);
void commit_unlock(struct store *store);

/* Edits a copy of the current manifest. Returns 0 to commit it, COMMIT_NOTHING, or an error. */
typedef int manifest_editor(struct store *store, struct manifest *draft, void *context,
                            struct error *err);
enum { COMMIT_NOTHING = 1 };

/* With the lock held: edits and replaces the manifest, then removes what it no longer needs. */
int commit_edit(struct store *store, manifest_editor *edit, void *context, struct error *err);

enum commit_preparation { AS_IT_IS, FLUSH_FIRST };

/* The same, taking the lock. */
int commit_change(struct store *store, enum commit_preparation preparation, manifest_editor *edit,
                  void *context, struct error *err);

/* With the lock held: moves the memstore into files, and drops the log. */
int commit_flush(struct store *store, struct error *err);

#endif
