#include "load/scratch.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/vfs.h"

enum { BLOCK_BYTES = 256 << 10 };

static int prepare(struct scratch *scratch, struct error *err)
{
    char folder[PATH_MAX];
    TRY(vfs_make_folders(vfs_system(), scratch->wanted_folder, err));
    if (!realpath(scratch->wanted_folder, folder))
        return error_from_errno(err, "cannot find %s", scratch->wanted_folder);
    scratch->folder = arena_printf(scratch->arena, "%s/", folder);
    scratch->block = arena_alloc(scratch->arena, BLOCK_BYTES);
    return 0;
}

static int copy(struct scratch *scratch, scratch_source *source, void *context,
                struct vfs_file *file, struct error *err)
{
    struct vfs *fs = vfs_system();
    int64_t count;
    for (uint64_t offset = 0; (count = source(context, scratch->block, BLOCK_BYTES, err)) > 0;
         offset += (uint64_t)count)
        TRY(fs->write(file, offset, slice_of(scratch->block, (size_t)count), err));
    return (int)count;
}

int scratch_store(struct scratch *scratch, scratch_source *source, void *context, const char **path,
                  struct error *err)
{
    if (!scratch->folder)
        TRY(prepare(scratch, err));
    const char *made =
        arena_printf(scratch->arena, "%sinput-%09zu", scratch->folder, scratch->file_count++);
    struct vfs *fs = vfs_system();
    struct vfs_file *file;
    TRY(fs->open(fs, made, VFS_CREATE, &file, err));
    int rc = vfs_close_after(fs, file, copy(scratch, source, context, file, err), err);
    if (rc < 0)
        scratch_discard(scratch, made);
    else
        *path = made;
    return rc;
}

void scratch_discard(const struct scratch *scratch, const char *path)
{
    if (scratch->folder && slice_starts_with(slice_from(path), slice_from(scratch->folder)))
        unlink(path);
}
