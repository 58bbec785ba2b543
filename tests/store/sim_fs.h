/* A file system in memory, for one thread, that can fail any call and lose power. Paths start with
 * a slash. */
#ifndef TESTS_STORE_SIM_FS_H
#define TESTS_STORE_SIM_FS_H

#include "base/vfs.h"

struct sim_name {
    char *path;
    struct sim_inode *live, *durable; /* NULL where the name is absent */
};

struct sim_inode {
    bool is_folder;
    struct buf live, durable;
    const struct vfs_file *locker;
    struct sim_inode *older;
};

struct sim_fs {
    struct vfs vfs;
    uint64_t random;
    uint64_t calls, fail_from, fail_until; /* the calls numbered [from, until) fail */
    uint64_t syncs;
    bool read_only;
    struct sim_name *names;
    size_t name_count, name_capacity;
    struct sim_inode *inodes;
};

struct sim_fs *sim_fs_new(uint64_t seed);
void sim_fs_free(struct sim_fs *fs);

/* Each name and sector that was not synced keeps either its old state or its new one. */
void sim_fs_lose_power(struct sim_fs *fs);

#endif
