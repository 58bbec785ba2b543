/* Moving the chunks that files still use out of containers, which frees those. */
#ifndef DFS_REWRITE_H
#define DFS_REWRITE_H

#include "edit.h"

/* Says, for each container, whether most of it is left over from files that are gone. */
bool *dfs_find_sparse_containers(const struct catalog *catalog, struct arena *arena);

/* Copies the chunks of the containers that `doomed` marks, and commits. The edit has no changes
 * that are not committed. */
int dfs_rewrite(struct dfs_edit *edit, const bool *doomed, struct error *err);

#endif
