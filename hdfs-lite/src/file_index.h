/* Files in byte order of path, as both a snapshot and an edit keep them. */
#ifndef DFS_FILE_INDEX_H
#define DFS_FILE_INDEX_H

#include "dfs/dfs.h"

struct file_index {
    const struct dfs_file **items;
    size_t count, capacity;
};

struct file_range {
    size_t first, count;
};

/* The file at `path`, or an empty range at the place where it would be. */
struct file_range dfs_index_find(const struct file_index *index, const char *path);

/* The file at `path`, or else all files under it. */
struct file_range dfs_index_list(const struct file_index *index, const char *path);

/* The path must not be taken. */
void dfs_index_insert(struct file_index *index, const struct dfs_file *file);
void dfs_index_remove(struct file_index *index, struct file_range range);

#endif
