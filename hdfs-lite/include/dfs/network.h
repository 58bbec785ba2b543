/* Reaching the data folders of other nodes.
 *
 * hdfs-lite has no daemon and no sockets. Whoever runs processes on several nodes lends it a way
 * to send a request to a node and wait for the reply, and passes each request that arrives to
 * dfs_serve. Remote reads, replication, checking and repair are all made of such calls.
 *
 * With the default data folder, which all nodes share, no call is ever made. Otherwise dfs_open,
 * dfs_read, dfs_check and the writer and edit functions may call any node, so a process must serve
 * requests whenever it waits for another, above all inside `call`. */
#ifndef DFS_NETWORK_H
#define DFS_NETWORK_H

#include "dfs/dfs.h"

struct dfs_network {
    int node_count; /* hosts, not processes */
    int self;       /* this process's node, which is never called */
    /* Has any process of `node` run dfs_serve, and appends its reply. Messages are of a few
     * megabytes at most. */
    int (*call)(void *context, int node, struct slice request, struct buf *reply,
                struct error *err);
    void *context;
};

/* Carries out a request on this node's disks and appends the reply, in which any failure travels.
 * It keeps no state and calls no node, so it may run on any thread, at any time. */
void dfs_serve(struct vfs *fs, struct slice request, struct buf *reply);

/* Whether `node` can read that chunk of the file without the network. */
bool dfs_chunk_is_on(const struct dfs *dfs, const struct dfs_file *file, uint64_t chunk, int node);

#endif
