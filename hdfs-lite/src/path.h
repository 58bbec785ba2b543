/* The rules of paths. */
#ifndef DFS_PATH_H
#define DFS_PATH_H

#include "dfs/dfs.h"

/* Fails unless `path` is fit to name a file. */
int dfs_path_check(const char *path, struct error *err);

/* Whether `path` lies at any depth under `folder`. */
bool dfs_path_is_under(const char *path, const char *folder);

#endif
