/* Seeded random changes of every kind, made to a store and to a model alike. The model of a change
 * is complete before the store hears of it, so whatever stops a step, the store must match the
 * model from before it or after. Plain data, which a process can share with one that it kills. */
#ifndef TESTS_STORE_WORKLOAD_H
#define TESTS_STORE_WORKLOAD_H

#include <stdatomic.h>

#include "model.h"

struct workload {
    uint64_t random;
    int64_t now_ms;
    struct model models[2], snapshot;
    atomic_uint acknowledged; /* steps; its parity says which model is current */
    atomic_bool in_flight;
    unsigned snapshot_number, names_used;
};

/* There is one at a time, since it owns the clock. */
void workload_init(struct workload *workload, uint64_t seed);

/* With `tiny`, blocks, memstores and regions hold only a few cells. */
struct store_options workload_options(struct vfs *fs, bool tiny);

static inline const struct model *workload_model(const struct workload *workload)
{
    return &workload->models[workload->acknowledged % 2];
}

/* Returns 0, or the store's error. */
int workload_step(struct workload *workload, struct store *store);

/* Fails the test unless the store holds all that was acknowledged, and all or none of the step that
 * was cut short. The workload can then go on. */
void workload_recover(struct workload *workload, struct store *store);

#endif
