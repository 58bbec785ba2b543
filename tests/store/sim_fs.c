#include "sim_fs.h"

#include "support.h"

enum { SECTOR_BYTES = 64 };

struct vfs_file {
    struct sim_fs *fs;
    struct sim_inode *inode;
    const char *path;
};

static int count_call(struct vfs *vfs, const char *path, bool writes, struct error *err)
{
    struct sim_fs *fs = (struct sim_fs *)vfs;
    uint64_t call = fs->calls++;
    if ((call >= fs->fail_from && call < fs->fail_until) || (writes && fs->read_only))
        return error_set(err, ERR_IO, "%s: simulated failure", path);
    return 0;
}

static struct sim_name *name_of(struct vfs *vfs, struct slice path)
{
    struct sim_fs *fs = (struct sim_fs *)vfs;
    for (size_t i = fs->name_count; i-- > 0;)
        if (!strncmp(fs->names[i].path, path.data, path.size) && !fs->names[i].path[path.size])
            return &fs->names[i];
    ARRAY_RESERVE(fs->names, fs->name_capacity, fs->name_count + 1);
    fs->names[fs->name_count] = (struct sim_name){ .path = slice_dup(path) };
    return &fs->names[fs->name_count++];
}

static struct slice parent_of(const char *path)
{
    size_t size = (size_t)(strrchr(path, '/') - path);
    return slice_of(path, MAX(size, 1));
}

static int find(struct vfs *vfs, const char *path, bool writes, struct sim_name **out,
                struct error *err)
{
    TRY(count_call(vfs, path, writes, err));
    *out = name_of(vfs, slice_from(path));
    return (*out)->live ? 0 : error_set(err, ERR_NOT_FOUND, "%s: no such file", path);
}

static struct sim_inode *inode_new(struct sim_fs *fs, bool is_folder)
{
    struct sim_inode *inode = xmalloc(sizeof *inode);
    *inode = (struct sim_inode){ .is_folder = is_folder, .older = fs->inodes };
    return fs->inodes = inode;
}

static int create(struct vfs *vfs, const char *path, bool is_folder, struct error *err)
{
    if (!name_of(vfs, parent_of(path))->live)
        return error_set(err, ERR_NOT_FOUND, "%s: no such folder", path);
    struct sim_name *name = name_of(vfs, slice_from(path));
    if (name->live)
        return error_set(err, ERR_EXISTS, "%s exists", path);
    name->live = inode_new((struct sim_fs *)vfs, is_folder);
    return 0;
}

static int sim_open(struct vfs *vfs, const char *path, enum vfs_mode mode, struct vfs_file **out,
                    struct error *err)
{
    struct sim_name *name;
    int rc = find(vfs, path, mode != VFS_READ, &name, err);
    if ((rc == ERR_NOT_FOUND && mode != VFS_READ) || (rc == 0 && mode == VFS_CREATE))
        rc = create(vfs, path, false, err);
    TRY(rc);
    name = name_of(vfs, slice_from(path));
    *out = xmalloc(sizeof **out);
    **out = (struct vfs_file){ (struct sim_fs *)vfs, name->live, name->path };
    return 0;
}

static int sim_close(struct vfs_file *file, struct error *err)
{
    int rc = count_call(&file->fs->vfs, file->path, false, err);
    if (file->inode->locker == file)
        file->inode->locker = NULL;
    free(file);
    return rc;
}

static int64_t sim_read(struct vfs_file *file, uint64_t offset, void *out, size_t size,
                        struct error *err)
{
    const struct buf *bytes = &file->inode->live;
    TRY(count_call(&file->fs->vfs, file->path, false, err));
    if (offset >= bytes->size)
        return 0;
    size = MIN(size, bytes->size - offset);
    memcpy(out, bytes->data + offset, size);
    return (int64_t)size;
}

static void extend(struct buf *bytes, size_t size)
{
    if (size > bytes->size) {
        memset(buf_reserve(bytes, size - bytes->size), 0, size - bytes->size);
        bytes->size = size;
    }
}

/* A write that fails has written some of its bytes. */
static int sim_write(struct vfs_file *file, uint64_t offset, struct slice bytes, struct error *err)
{
    int rc = count_call(&file->fs->vfs, file->path, true, err);
    size_t size = rc < 0 ? random_below(&file->fs->random, MIN(bytes.size, 512) + 1) : bytes.size;
    extend(&file->inode->live, offset + size);
    if (size)
        memcpy(file->inode->live.data + offset, bytes.data, size);
    return rc;
}

static void sim_start_sync(struct vfs_file *file)
{
    (void)file;
}

static int sim_sync(struct vfs_file *file, struct error *err)
{
    TRY(count_call(&file->fs->vfs, file->path, true, err));
    buf_set(&file->inode->durable, buf_slice(&file->inode->live));
    file->fs->syncs++;
    return 0;
}

static int sim_lock(struct vfs_file *file, enum vfs_lock lock, bool wait, struct error *err)
{
    TRY(count_call(&file->fs->vfs, file->path, false, err));
    if (file->inode->locker) {
        assert_false(wait);
        return 0;
    }
    file->inode->locker = lock == VFS_UNLOCK ? NULL : file;
    return 1;
}

static int sim_map(struct vfs *vfs, const char *path, struct slice *out, struct error *err)
{
    struct sim_name *name;
    TRY(find(vfs, path, false, &name, err));
    /* Of the exact size, so that a sanitizer sees any read past the end. */
    const struct buf *bytes = &name->live->live;
    *out = slice_of(bytes->size ? memcpy(xmalloc(bytes->size), bytes->data, bytes->size) : NULL,
                    bytes->size);
    return 0;
}

static void sim_unmap(struct vfs *vfs, struct slice bytes)
{
    (void)vfs;
    free((void *)bytes.data);
}

static int sim_stat(struct vfs *vfs, const char *path, struct vfs_stat *out, struct error *err)
{
    struct sim_name *name;
    TRY(find(vfs, path, false, &name, err));
    *out = (struct vfs_stat){ .size_bytes = name->live->live.size,
                              .is_folder = name->live->is_folder };
    return 0;
}

static bool is_in(const struct sim_name *name, const char *folder)
{
    return name->path[1] && slice_equal(parent_of(name->path), slice_from(folder));
}

static int sim_list(struct vfs *vfs, const char *folder, vfs_visitor *visit, void *context,
                    struct error *err)
{
    struct sim_fs *fs = (struct sim_fs *)vfs;
    struct sim_name *name;
    int rc = find(vfs, folder, false, &name, err);
    for (size_t i = 0; rc == 0 && i < fs->name_count; i++)
        if (fs->names[i].live && is_in(&fs->names[i], folder))
            rc = visit(context, strrchr(fs->names[i].path, '/') + 1, err);
    return rc;
}

static int sim_make_folder(struct vfs *vfs, const char *path, struct error *err)
{
    TRY(count_call(vfs, path, true, err));
    return create(vfs, path, true, err);
}

static int sim_sync_folder(struct vfs *vfs, const char *folder, struct error *err)
{
    struct sim_fs *fs = (struct sim_fs *)vfs;
    struct sim_name *name;
    TRY(find(vfs, folder, true, &name, err));
    for (size_t i = 0; i < fs->name_count; i++)
        if (fs->names[i].durable != fs->names[i].live && is_in(&fs->names[i], folder))
            fs->names[i].durable = fs->names[i].live;
    fs->syncs++;
    return 0;
}

static int sim_rename(struct vfs *vfs, const char *from, const char *to, struct error *err)
{
    struct sim_name *name;
    TRY(find(vfs, from, true, &name, err));
    struct sim_inode *inode = name->live;
    name->live = NULL;
    name_of(vfs, slice_from(to))->live = inode;
    return 0;
}

static int sim_remove(struct vfs *vfs, const char *path, struct error *err)
{
    struct sim_name *name;
    TRY(find(vfs, path, true, &name, err));
    name->live = NULL;
    return 0;
}

struct sim_fs *sim_fs_new(uint64_t seed)
{
    struct sim_fs *fs = xcalloc(1, sizeof *fs);
    fs->random = seed;
    fs->vfs = (struct vfs){
        .open = sim_open,
        .close = sim_close,
        .read = sim_read,
        .write = sim_write,
        .start_sync = sim_start_sync,
        .sync = sim_sync,
        .lock = sim_lock,
        .map = sim_map,
        .unmap = sim_unmap,
        .stat = sim_stat,
        .list = sim_list,
        .make_folder = sim_make_folder,
        .sync_folder = sim_sync_folder,
        .rename = sim_rename,
        .remove = sim_remove,
    };
    struct sim_name *root = name_of(&fs->vfs, SLICE("/"));
    root->live = root->durable = inode_new(fs, true);
    return fs;
}

void sim_fs_free(struct sim_fs *fs)
{
    for (size_t i = 0; i < fs->name_count; i++)
        free(fs->names[i].path);
    for (struct sim_inode *inode = fs->inodes, *older; inode; inode = older) {
        older = inode->older;
        buf_release(&inode->live);
        buf_release(&inode->durable);
        free(inode);
    }
    free(fs->names);
    free(fs);
}

static void tear(struct sim_fs *fs, struct sim_inode *inode)
{
    struct buf *live = &inode->live, *durable = &inode->durable;
    if (slice_equal(buf_slice(live), buf_slice(durable)))
        return;
    extend(durable, durable->size + random_below(&fs->random, live->size - durable->size + 1));
    size_t lost_in_four = random_below(&fs->random, 5);
    for (size_t at = 0; at < durable->size; at += SECTOR_BYTES)
        if (random_below(&fs->random, 4) >= lost_in_four)
            memcpy(durable->data + at, live->data + at, MIN(SECTOR_BYTES, durable->size - at));
    buf_set(live, buf_slice(durable));
}

void sim_fs_lose_power(struct sim_fs *fs)
{
    for (struct sim_inode *inode = fs->inodes; inode; inode = inode->older)
        tear(fs, inode);
    for (struct sim_name *name = fs->names; name < fs->names + fs->name_count; name++)
        name->live = name->durable = random_below(&fs->random, 2) ? name->live : name->durable;
    /* What is in a lost folder goes with it. */
    for (struct sim_name *lost = fs->names; lost < fs->names + fs->name_count; lost++)
        for (size_t i = 0, size = strlen(lost->path); !lost->live && i < fs->name_count; i++)
            if (!strncmp(fs->names[i].path, lost->path, size) && fs->names[i].path[size] == '/')
                fs->names[i].live = fs->names[i].durable = NULL;
}
