/* What one node can be asked to do with its own disks. This node is asked in the same way. */
#ifndef DFS_NODE_H
#define DFS_NODE_H

#include "handle.h"

enum { NODE_PIECE_BYTES = 2 << 20 };

/* Added to the name of a copy until it is whole. */
#define PARTIAL_SUFFIX ".part"

enum node_operation {
    NODE_NAME,     /* replies with the host's name */
    NODE_IDENTIFY, /* replies with the id u64 and node name of the volume at `path` */
    NODE_FORMAT,   /* the same, after making the volume if there is none */
    NODE_LIST,     /* replies with the names in the folder `path` */
    NODE_READ,     /* replies with `size` bytes from `offset` */
    NODE_VERIFY,   /* fails unless the file has this `size` and `checksum` */
    NODE_WRITE,    /* puts `bytes` at `offset` of a partial copy, which offset 0 begins */
    NODE_PUBLISH,  /* verifies the partial copy, and durably names it `path` */
    NODE_REMOVE,
};

struct node_request {
    enum node_operation operation;
    const char *path;
    uint64_t offset, size, checksum;
    struct slice bytes;
};

/* Replaces the contents of `reply`, which may be NULL. In a cluster, an error names the node. */
int dfs_ask(const struct dfs *dfs, int node, struct node_request request, struct buf *reply,
            struct error *err);

/* The checksum of a whole container. */
int dfs_checksum_file(struct vfs *fs, struct vfs_file *file, uint64_t *size, uint64_t *checksum,
                      struct error *err);

uint64_t dfs_random_id(void);

#endif
