/* Changing the namespace: any number of changes, seen by others all at once or not at all.
 * An edit holds the namespace's lock from begin to close. A change that fails has no effect. */
#ifndef DFS_EDIT_H
#define DFS_EDIT_H

#include "dfs/write.h"

struct dfs_edit;

/* Waits for the lock and refreshes `dfs`. Its dfs_find and dfs_list show that snapshot until the
 * commit, and the new one after it. Close the edit before opening or closing a writer. */
int dfs_edit_begin(struct dfs *dfs, struct dfs_edit **out, struct error *err);

/* Durably publishes the changes, then deletes the containers that no file needs any more. */
int dfs_edit_commit(struct dfs_edit *edit, struct error *err);

/* Unlocks, dropping any changes not committed. Accepts NULL. */
void dfs_edit_close(struct dfs_edit *edit);

/* Makes the draft `name` the file `path`. ERR_EXISTS if the path is taken: to overwrite, remove
 * first. `drafts` must outlive the edit. */
int dfs_edit_add(struct dfs_edit *edit, struct dfs_drafts *drafts, const char *name,
                 const char *path, struct error *err);

/* These two take a file or a whole folder. ERR_REFUSED, quoting the reason, if a file is pinned. */
int dfs_edit_remove(struct dfs_edit *edit, const char *path, struct error *err);
int dfs_edit_rename(struct dfs_edit *edit, const char *from, const char *to, struct error *err);

/* Gives the file `from` a second path. The two share their chunks, but not pin or attributes. */
int dfs_edit_link(struct dfs_edit *edit, const char *from, const char *to, struct error *err);

/* Pins a file, or with NULL unpins it. `reason` completes "cannot remove dfs:/x: ". */
int dfs_edit_pin(struct dfs_edit *edit, const char *path, const char *reason, struct error *err);

/* Sets an attribute of a file, pinned or not. An empty value clears it. */
int dfs_edit_set_attribute(struct dfs_edit *edit, const char *path, const char *name,
                           struct slice value, struct error *err);

struct dfs_settings {
    /* Absolute paths, each of which a node may have to itself or share with others. With none,
     * the data lies beside the namespace. */
    const char *const *data_folders;
    size_t data_folder_count;
    int replicas;
};

struct dfs_settings dfs_settings(const struct dfs *dfs);

/* Says where new data goes. What is stored stays readable, and dfs_check's repair moves it. */
int dfs_edit_configure(struct dfs_edit *edit, const struct dfs_settings *settings,
                       struct error *err);

#endif
