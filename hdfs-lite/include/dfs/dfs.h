/* hdfs-lite: write-once files, cut into compressed chunks and replicated over data folders.
 *
 * This header opens the namespace and looks files up. See read.h for their bytes, write.h and
 * edit.h to add and change them, network.h for other nodes' folders, and health.h for upkeep.
 *
 * A path is absolute, like "/archive/83936.csv", with no empty, "." or ".." part. A folder
 * exists while a file lies under it. A `struct dfs`, and all that is opened on it, belongs to one
 * thread; only readers may be used side by side, while nothing else is called. */
#ifndef DFS_DFS_H
#define DFS_DFS_H

#include "base/checksum.h"
#include "base/vfs.h"

enum {
    /* Chunk i of a file holds its bytes from i * DFS_CHUNK_BYTES. Only the last is shorter. */
    DFS_CHUNK_BYTES = 256 << 10,
    DFS_MAX_PATH_BYTES = 4096,
    DFS_MAX_REPLICAS = 8,
};

struct dfs;
struct dfs_network;

struct dfs_options {
    struct vfs *fs;                    /* default: the system's */
    const struct dfs_network *network; /* default: only this node's folders can be reached */
};

struct dfs_file {
    const char *path;
    uint64_t size_bytes;
    struct digest hash; /* of the content alone, whoever wrote it */
    int64_t created_ms;
    const char *pin;         /* why it may not be moved or removed, or NULL */
    struct slice attributes; /* encoded: see dfs_file_attribute */
    struct slice chunks;     /* encoded */
};

/* Takes a snapshot of the namespace in `folder`, without a lock. If there is none yet it is empty,
 * and the first write creates it. What `options` points to must outlive the handle. */
int dfs_open(const char *folder, const struct dfs_options *options, struct dfs **out,
             struct error *err);
void dfs_close(struct dfs *dfs);

/* Moves to the newest snapshot, as an edit also does. Files found earlier stay valid, as they
 * then were, until dfs_close. */
int dfs_refresh(struct dfs *dfs, struct error *err);

/* The file at `path`, or NULL. */
const struct dfs_file *dfs_find(const struct dfs *dfs, const char *path);

/* Sets `*files` to the file at `path`, or else to all files at any depth under it, in byte order
 * of path, and returns their count. "/" lists everything. */
size_t dfs_list(const struct dfs *dfs, const char *path, const struct dfs_file **files);

/* Whether the file has the attribute, which is then put in `value`. */
bool dfs_file_attribute(const struct dfs_file *file, const char *name, struct slice *value);

/* The compressed size of one replica. */
uint64_t dfs_file_stored_bytes(const struct dfs_file *file);

static inline uint64_t dfs_chunk_count(uint64_t size_bytes)
{
    return (size_bytes + DFS_CHUNK_BYTES - 1) / DFS_CHUNK_BYTES;
}

/* Whether a user's argument names something in hdfs-lite: "dfs:/path". */
static inline bool dfs_is_url(const char *argument)
{
    return strncmp(argument, "dfs:", 4) == 0;
}

/* Makes a path, for the caller to free, of what a user typed: "dfs:/a/b", "/a//b/" or "a/b". */
int dfs_path_parse(const char *text, char **path, struct error *err);

#endif
