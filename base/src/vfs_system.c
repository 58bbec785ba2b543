/* `struct vfs` on POSIX calls. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/vfs.h"

struct vfs_file {
    int fd;
    char path[];
};

static int system_open(struct vfs *fs, const char *path, enum vfs_mode mode, struct vfs_file **out,
                       struct error *err)
{
    static const int flags[] = {
        [VFS_READ] = O_RDONLY,
        [VFS_CREATE] = O_RDWR | O_CREAT | O_EXCL,
        [VFS_UPDATE] = O_RDWR | O_CREAT,
    };
    (void)fs;
    int fd = open(path, flags[mode] | O_CLOEXEC, 0666);
    if (fd < 0)
        return error_from_errno(err, "cannot open %s", path);
    size_t path_bytes = strlen(path) + 1;
    *out = xmalloc(sizeof **out + path_bytes);
    (*out)->fd = fd;
    memcpy((*out)->path, path, path_bytes);
    return 0;
}

static int system_close(struct vfs_file *file, struct error *err)
{
    int rc = close(file->fd) < 0 ? error_from_errno(err, "cannot close %s", file->path) : 0;
    free(file);
    return rc;
}

static int64_t system_read(struct vfs_file *file, uint64_t offset, void *out, size_t size,
                           struct error *err)
{
    size_t done = 0;
    while (done < size) {
        ssize_t count = pread(file->fd, (char *)out + done, size - done, (off_t)(offset + done));
        if (count == 0)
            break;
        if (count > 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return error_from_errno(err, "cannot read %s", file->path);
    }
    return (int64_t)done;
}

static int system_write(struct vfs_file *file, uint64_t offset, struct slice bytes,
                        struct error *err)
{
    for (size_t done = 0; done < bytes.size;) {
        ssize_t count =
            pwrite(file->fd, bytes.data + done, bytes.size - done, (off_t)(offset + done));
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return error_from_errno(err, "cannot write %s", file->path);
    }
    return 0;
}

static int system_truncate(struct vfs_file *file, uint64_t size, struct error *err)
{
    if (ftruncate(file->fd, (off_t)size) < 0)
        return error_from_errno(err, "cannot resize %s", file->path);
    return 0;
}

static void system_start_sync(struct vfs_file *file)
{
    sync_file_range(file->fd, 0, 0, SYNC_FILE_RANGE_WRITE);
}

static int system_sync(struct vfs_file *file, struct error *err)
{
    return fdatasync(file->fd) < 0 ? error_from_errno(err, "cannot sync %s", file->path) : 0;
}

static int system_lock(struct vfs_file *file, enum vfs_lock lock, bool wait, struct error *err)
{
    static const int operations[] = {
        [VFS_UNLOCK] = LOCK_UN,
        [VFS_LOCK_SHARED] = LOCK_SH,
        [VFS_LOCK_EXCLUSIVE] = LOCK_EX,
    };
    while (flock(file->fd, operations[lock] | (wait ? 0 : LOCK_NB)) < 0) {
        if (errno == EWOULDBLOCK)
            return 0;
        if (errno != EINTR)
            return error_from_errno(err, "cannot lock %s", file->path);
    }
    return 1;
}

static int system_map(struct vfs *fs, const char *path, struct slice *out, struct error *err)
{
    (void)fs;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return error_from_errno(err, "cannot open %s", path);
    struct stat info;
    void *bytes = MAP_FAILED;
    if (fstat(fd, &info) == 0)
        bytes =
            info.st_size ? mmap(NULL, (size_t)info.st_size, PROT_READ, MAP_SHARED, fd, 0) : NULL;
    int rc = 0;
    if (bytes == MAP_FAILED)
        rc = error_from_errno(err, "cannot map %s", path);
    else
        *out = slice_of(bytes, (size_t)info.st_size);
    close(fd);
    return rc;
}

static void system_unmap(struct vfs *fs, struct slice bytes)
{
    (void)fs;
    if (bytes.size)
        munmap((void *)bytes.data, bytes.size);
}

static int system_stat(struct vfs *fs, const char *path, struct vfs_stat *out, struct error *err)
{
    (void)fs;
    struct stat info;
    if (stat(path, &info) < 0)
        return error_from_errno(err, "%s", path);
    *out = (struct vfs_stat){
        .size_bytes = (uint64_t)info.st_size,
        .identity = info.st_ino,
        .modified_ms = (int64_t)info.st_mtim.tv_sec * 1000 + info.st_mtim.tv_nsec / 1000000,
        .is_folder = S_ISDIR(info.st_mode),
    };
    return 0;
}

static bool system_is_local(struct vfs *fs, const char *path)
{
    static const uint32_t kinds[] = {
        EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC, BTRFS_SUPER_MAGIC, F2FS_SUPER_MAGIC, TMPFS_MAGIC,
    };
    struct statfs info;
    (void)fs;
    if (statfs(path, &info) < 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if ((uint32_t)info.f_type == kinds[i])
            return true;
    return false;
}

static int system_list(struct vfs *fs, const char *folder, vfs_visitor *visit, void *context,
                       struct error *err)
{
    (void)fs;
    DIR *dir = opendir(folder);
    if (!dir)
        return error_from_errno(err, "cannot list %s", folder);
    int rc = 0;
    while (rc == 0) {
        errno = 0;
        const struct dirent *entry = readdir(dir);
        if (!entry) {
            rc = errno ? error_from_errno(err, "cannot list %s", folder) : 0;
            break;
        }
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            rc = visit(context, entry->d_name, err);
    }
    closedir(dir);
    return rc;
}

static int system_make_folder(struct vfs *fs, const char *path, struct error *err)
{
    (void)fs;
    return mkdir(path, 0777) < 0 ? error_from_errno(err, "cannot create %s", path) : 0;
}

static int system_sync_folder(struct vfs *fs, const char *path, struct error *err)
{
    (void)fs;
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return error_from_errno(err, "cannot open %s", path);
    int rc = fsync(fd) < 0 ? error_from_errno(err, "cannot sync %s", path) : 0;
    close(fd);
    return rc;
}

static int system_rename(struct vfs *fs, const char *from, const char *to, struct error *err)
{
    (void)fs;
    return rename(from, to) < 0 ? error_from_errno(err, "cannot rename %s to %s", from, to) : 0;
}

static int system_remove(struct vfs *fs, const char *path, struct error *err)
{
    (void)fs;
    return remove(path) < 0 ? error_from_errno(err, "cannot remove %s", path) : 0;
}

struct vfs *vfs_system(void)
{
    static struct vfs fs = {
        .open = system_open,
        .close = system_close,
        .read = system_read,
        .write = system_write,
        .truncate = system_truncate,
        .start_sync = system_start_sync,
        .sync = system_sync,
        .lock = system_lock,
        .map = system_map,
        .unmap = system_unmap,
        .stat = system_stat,
        .is_local = system_is_local,
        .list = system_list,
        .make_folder = system_make_folder,
        .sync_folder = system_sync_folder,
        .rename = system_rename,
        .remove = system_remove,
    };
    return &fs;
}
