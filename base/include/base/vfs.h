/* The file-system seam. Durable state goes through it, so that tests can fail any call or lose
 * whatever was not synced. Every error names the path. A `struct vfs` may be shared by threads. */
#ifndef BASE_VFS_H
#define BASE_VFS_H

#include <stdint.h>

#include "base/buf.h"

enum vfs_mode {
    VFS_READ,
    VFS_CREATE, /* write a new file; fails with ERR_EXISTS */
    VFS_UPDATE, /* read and write, creating the file if it is absent */
};

enum vfs_lock { VFS_UNLOCK, VFS_LOCK_SHARED, VFS_LOCK_EXCLUSIVE };

struct vfs_stat {
    uint64_t size_bytes;
    uint64_t identity; /* differs between files that exist at the same time */
    int64_t modified_ms;
    bool is_folder;
};

struct vfs_file;

/* Called with each name in a folder. A non-zero result ends the listing, which returns it. */
typedef int vfs_visitor(void *context, const char *name, struct error *err);

struct vfs {
    int (*open)(struct vfs *fs, const char *path, enum vfs_mode mode, struct vfs_file **out,
                struct error *err);
    /* Always frees the file. A failure means that writes may be lost. */
    int (*close)(struct vfs_file *file, struct error *err);
    /* Returns the count read, which is short only at the end of the file. */
    int64_t (*read)(struct vfs_file *file, uint64_t offset, void *out, size_t size,
                    struct error *err);
    int (*write)(struct vfs_file *file, uint64_t offset, struct slice bytes, struct error *err);
    int (*truncate)(struct vfs_file *file, uint64_t size, struct error *err);
    /* Starts writing to disk without waiting, so that the sync to come has less to do. */
    void (*start_sync)(struct vfs_file *file);
    int (*sync)(struct vfs_file *file, struct error *err);
    /* Returns 1, or 0 if another holds the lock and `wait` is false. Closing unlocks. */
    int (*lock)(struct vfs_file *file, enum vfs_lock lock, bool wait, struct error *err);

    /* Maps a whole file for reading. The bytes outlive the file's name. */
    int (*map)(struct vfs *fs, const char *path, struct slice *out, struct error *err);
    void (*unmap)(struct vfs *fs, struct slice bytes);

    int (*stat)(struct vfs *fs, const char *path, struct vfs_stat *out, struct error *err);
    /* Whether only this host can change `path`, so that open files and `stat` are never behind.
     * In doubt it is false, and so is a NULL call. */
    bool (*is_local)(struct vfs *fs, const char *path);
    int (*list)(struct vfs *fs, const char *folder, vfs_visitor *visit, void *context,
                struct error *err);
    /* Makes one folder; fails with ERR_EXISTS. */
    int (*make_folder)(struct vfs *fs, const char *path, struct error *err);
    int (*sync_folder)(struct vfs *fs, const char *path, struct error *err);
    int (*rename)(struct vfs *fs, const char *from, const char *to, struct error *err);
    /* Removes a file or an empty folder. */
    int (*remove)(struct vfs *fs, const char *path, struct error *err);
};

/* The operating system's files. */
struct vfs *vfs_system(void);

/* Closes `file`, which may be NULL, and returns `rc` or else the close's own failure. */
int vfs_close_after(struct vfs *fs, struct vfs_file *file, int rc, struct error *err);

/* Appends the file to `out`. One larger than `limit_bytes` fails with ERR_LIMIT. */
int vfs_read_file(struct vfs *fs, const char *path, uint64_t limit_bytes, struct buf *out,
                  struct error *err);

/* Atomically and durably gives `path` these contents. Callers exclude each other by a lock. */
int vfs_replace_file(struct vfs *fs, const char *path, struct slice bytes, struct error *err);

/* Durably makes `path` and any missing parents. */
int vfs_make_folders(struct vfs *fs, const char *path, struct error *err);

/* Syncs the folder that holds `path`, which makes its name durable. */
int vfs_sync_parent(struct vfs *fs, const char *path, struct error *err);

/* Removes a file, or a folder with all that is in it. An absent path is no error. */
int vfs_remove_tree(struct vfs *fs, const char *path, struct error *err);

#endif
