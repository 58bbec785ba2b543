/* Whole-file and whole-tree operations, on any `struct vfs`. */
#include "base/vfs.h"

#include <libgen.h>
#include <stdlib.h>

#include "base/memory.h"

enum { READ_STEP_BYTES = 64 << 10 };

int vfs_close_after(struct vfs *fs, struct vfs_file *file, int rc, struct error *err)
{
    if (!file)
        return rc;
    struct error later;
    int closed = fs->close(file, rc < 0 ? &later : err);
    return rc < 0 || closed == 0 ? rc : closed;
}

static int read_to_end(struct vfs *fs, struct vfs_file *file, uint64_t limit_bytes, struct buf *out,
                       struct error *err)
{
    for (uint64_t offset = 0; offset <= limit_bytes;) {
        size_t step = MAX(offset, READ_STEP_BYTES);
        int64_t count = fs->read(file, offset, buf_reserve(out, step), step, err);
        if (count < 0)
            return (int)count;
        out->size += (size_t)count;
        offset += (uint64_t)count;
        if ((size_t)count < step && offset <= limit_bytes)
            return 0;
    }
    return ERR_LIMIT;
}

int vfs_read_file(struct vfs *fs, const char *path, uint64_t limit_bytes, struct buf *out,
                  struct error *err)
{
    struct vfs_file *file;
    TRY(fs->open(fs, path, VFS_READ, &file, err));
    int rc = read_to_end(fs, file, limit_bytes, out, err);
    if (rc == ERR_LIMIT)
        error_set(err, rc, "%s is larger than the limit of %llu bytes", path,
                  (unsigned long long)limit_bytes);
    return vfs_close_after(fs, file, rc, err);
}

static int write_new_file(struct vfs *fs, const char *path, struct slice bytes, struct error *err)
{
    struct vfs_file *file;
    TRY(vfs_remove_tree(fs, path, err));
    TRY(fs->open(fs, path, VFS_CREATE, &file, err));
    int rc = fs->write(file, 0, bytes, err);
    if (rc == 0)
        rc = fs->sync(file, err);
    return vfs_close_after(fs, file, rc, err);
}

int vfs_replace_file(struct vfs *fs, const char *path, struct slice bytes, struct error *err)
{
    char *draft = xasprintf("%s.new", path);
    int rc = write_new_file(fs, draft, bytes, err);
    if (rc == 0)
        rc = fs->rename(fs, draft, path, err);
    if (rc < 0)
        fs->remove(fs, draft, &(struct error){ "" });
    free(draft);
    return rc < 0 ? rc : vfs_sync_parent(fs, path, err);
}

int vfs_sync_parent(struct vfs *fs, const char *path, struct error *err)
{
    char *copy = xstrdup(path);
    int rc = fs->sync_folder(fs, dirname(copy), err);
    free(copy);
    return rc;
}

int vfs_make_folders(struct vfs *fs, const char *path, struct error *err)
{
    int rc = fs->make_folder(fs, path, err);
    if (rc == ERR_NOT_FOUND) {
        char *copy = xstrdup(path);
        const char *parent = dirname(copy);
        if (strcmp(parent, ".") != 0 && (rc = vfs_make_folders(fs, parent, err)) == 0)
            rc = fs->make_folder(fs, path, err);
        free(copy);
    }
    if (rc == ERR_EXISTS)
        return 0;
    return rc < 0 ? rc : vfs_sync_parent(fs, path, err);
}

struct tree {
    struct vfs *fs;
    const char *folder;
};

static int remove_child(void *context, const char *name, struct error *err)
{
    const struct tree *tree = context;
    char *path = xasprintf("%s/%s", tree->folder, name);
    int rc = vfs_remove_tree(tree->fs, path, err);
    free(path);
    return rc;
}

int vfs_remove_tree(struct vfs *fs, const char *path, struct error *err)
{
    /* Trying the plain removal first means that a link is removed, never followed. */
    int rc = fs->remove(fs, path, err);
    if (rc == 0 || rc == ERR_NOT_FOUND)
        return 0;
    struct vfs_stat info;
    if (fs->stat(fs, path, &info, &(struct error){ "" }) < 0 || !info.is_folder)
        return rc;
    TRY(fs->list(fs, path, remove_child, &(struct tree){ fs, path }, err));
    return fs->remove(fs, path, err);
}
