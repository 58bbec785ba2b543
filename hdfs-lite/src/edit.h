/* An edit's state, shared by the changes, the commit and the repair. */
#ifndef DFS_SRC_EDIT_H
#define DFS_SRC_EDIT_H

#include "handle.h"

struct dfs_edit {
    struct dfs *dfs;
    struct vfs_file *lock;
    struct arena arena;

    /* The catalog to be. The commit works out which of the containers and volumes it needs. */
    struct catalog next;
    size_t container_capacity, volume_capacity;
    const struct dfs_drafts **drafts;
    size_t draft_count, draft_capacity;
};

/* Points a file at the chunks of the draft named by its path, which has the same content. */
int dfs_edit_rewrite(struct dfs_edit *edit, struct dfs_drafts *drafts, const char *path,
                     struct error *err);

#endif
