/* The inside of a world, and the steps that all of its ranks take together. */
#ifndef MAPREDUCE_COLLECTIVE_H
#define MAPREDUCE_COLLECTIVE_H

#include "base/bytes.h"
#include "dfs/network.h"
#include "link.h"
#include "mapreduce/world.h"

struct mr_world {
    struct link *link;
    int rank, size;
    int *node_of_rank; /* nodes are hosts, numbered in order of their first rank */
    struct dfs_network network;
    uint64_t steps_taken, jobs_begun;
};

/* Collective if `use_mpi`. */
void mr_world_init(struct mr_world *world, bool use_mpi);
void mr_world_release(struct mr_world *world, bool finalize_mpi);

/* Collective. Gives every rank the `bytes` of rank 0. */
void mr_world_broadcast(struct mr_world *world, struct buf *bytes);

/* Collective. On rank 0, `all` becomes each rank's bytes in turn, as by write_string. */
void mr_world_gather(struct mr_world *world, struct slice mine, struct buf *all);

/* Collective. The same on every rank. */
void mr_world_share(struct mr_world *world, struct slice mine, struct buf *all);

/* A result on its way to another process, with its message if it is a failure. */
void mr_write_outcome(struct buf *out, int rc, const struct error *err);
int mr_read_outcome(struct reader *in, struct error *err);

#endif
