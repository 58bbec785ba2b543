/* Group commit: the writes that threads have queued become one log record with one sync. */
#ifndef STORE_GROUP_H
#define STORE_GROUP_H

#include "state.h"

/* What a write sees while it holds the commit lock. */
struct transaction {
    struct store *store;
    int64_t now; /* its reading of the store's clock */
    struct log_record record;
};

/* Checks a write and then adds its entries. It is called on any of the writing threads, and what
 * it returns is the write's result. Failing after adding anything fails the whole group. */
typedef int write_step(struct transaction *transaction, void *context, struct error *err);

/* Later steps, and later reads in the same one, see the entry at once. */
void transaction_add(struct transaction *transaction, uint64_t family_id,
                     const struct entry *entry);

/* Returns once the step's entries are on disk. */
int group_write(struct store *store, write_step *step, void *context, struct error *err);

#endif
