/* The ranks of a batch command, and how they come to be running. */
#ifndef MAPREDUCE_WORLD_H
#define MAPREDUCE_WORLD_H

#include <stdint.h>

#include "base/error.h"

enum { MR_MAX_LOCAL_RANKS = 256 };

struct dfs_network;
struct mr_world;

struct mr_launch {
    /* How many ranks to start. Zero means one a core, or fewer where the input is too small to
     * repay their start. Under mpirun or srun, the ranks are theirs and this is ignored. */
    int ranks;
    /* Roughly how much input there is. Called at most once, only in the process that the user
     * started, and only if `ranks` is zero. NULL means little. */
    uint64_t (*input_bytes)(void *context);
    /* Runs on every rank. Returns 0 or a negative error. */
    int (*run)(struct mr_world *world, void *context, struct error *err);
    void *context;
};

/* Calls `launch->run` on every rank. Call it once in a process, before starting any thread.
 *
 * One rank is this very process, and MPI is never started. For more, mpirun starts this program
 * again with the same arguments, so all that precedes this call runs in each of them too, and must
 * not read stdin, print or change anything. Rank 0 then has the user's own stdin, stdout and other
 * descriptors. If any of these processes is killed, all of them end.
 *
 * Exactly one process is told the outcome: the one that the user started, or rank 0 under the
 * user's mpirun or srun. There the result is the failure of the lowest rank that failed, for the
 * caller to print. Everywhere else it is 0. Ranks serve each other until all have returned. */
int mr_launch(const struct mr_launch *launch, struct error *err);

int mr_world_rank(const struct mr_world *world);
int mr_world_size(const struct mr_world *world);

/* Collective. Every rank returns the failure of the lowest rank whose `rc` is one, or 0. Call it
 * after any step that can fail on some ranks only, so that none leaves the others waiting. */
int mr_world_agree(struct mr_world *world, int rc, struct error *err);

/* For dfs_options: reaches the data folders of every node on which a rank runs. Each rank answers
 * such calls on a thread of its own, whatever else it is doing. */
const struct dfs_network *mr_world_network(const struct mr_world *world);

#endif
