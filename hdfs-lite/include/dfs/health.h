/* How full and how sound the data folders are. */
#ifndef DFS_HEALTH_H
#define DFS_HEALTH_H

#include "base/arena.h"
#include "dfs/dfs.h"

enum dfs_volume_state {
    DFS_VOLUME_UP,
    DFS_VOLUME_ELSEWHERE, /* on a node that this process cannot call */
    DFS_VOLUME_LOST,      /* its node answers, but no longer has the folder */
};

/* A volume is one data folder on one node. */
struct dfs_volume_usage {
    const char *node, *folder;
    enum dfs_volume_state state;
    uint64_t containers, stored_bytes;
    uint64_t missing; /* of those containers, absent from a volume that is up or lost */
};

struct dfs_usage {
    uint64_t files, size_bytes;
    uint64_t containers, stored_bytes; /* of one replica */
    int replicas;
    uint64_t under_replicated, unavailable; /* containers with too few replicas, and with none */
    struct dfs_volume_usage *volumes;       /* by node, then folder */
    size_t volume_count;
};

/* Lists the volumes in reach but reads no container, and takes those elsewhere to be sound.
 * `out` lives in `arena`. A program that only calls this and reads files needs no HDF5. */
void dfs_usage(const struct dfs *dfs, struct arena *arena, struct dfs_usage *out);

/* "up", "elsewhere" or "lost". */
const char *dfs_volume_state_name(enum dfs_volume_state state);

struct dfs_location {
    const char *node, *container; /* the path of an HDF5 file on that node */
    uint64_t offset, stored_bytes;
};

/* Says where each replica of a chunk lies, and returns their count. The texts live in `arena`. */
int dfs_locate(const struct dfs *dfs, const struct dfs_file *file, uint64_t chunk,
               struct arena *arena, struct dfs_location out[DFS_MAX_REPLICAS]);

struct dfs_check_options {
    bool repair;
    /* Told of each fault and each repair, in a line of text. */
    void (*report)(void *context, const char *finding);
    void *context;
};

struct dfs_check_result {
    uint64_t replicas_checked;
    uint64_t faults_found, faults_left; /* containers that lack a sound replica or more */
    uint64_t files_lost;
};

/* Has every replica read and checked on its own node. A repair restores the replica count from
 * sound copies, and frees the space that no file needs. Damage is a result, not a failure. */
int dfs_check(struct dfs *dfs, const struct dfs_check_options *options,
              struct dfs_check_result *out, struct error *err);

#endif
