/* A copy of a namespace has the original's data folders, and either would take the other's new
 * containers for garbage. So a namespace with such folders records where it lies, and one that is
 * found elsewhere may only be read, unless it has been moved there. */
#ifndef DFS_PLACE_H
#define DFS_PLACE_H

#include "handle.h"

int dfs_place_record(const struct dfs *dfs, struct error *err);

/* Fails with ERR_REFUSED for a copy. With `adopt`, records the place of one that was moved. */
int dfs_place_check(const struct dfs *dfs, bool adopt, struct error *err);

#endif
