#include "place.h"

#include <limits.h>
#include <stdlib.h>

#include "base/memory.h"

#define PLACE_FILE "%s/place"

int dfs_place_record(const struct dfs *dfs, struct error *err)
{
    char here[PATH_MAX];
    if (!realpath(dfs->folder, here))
        return 0; /* it is not in the system's files, so nobody can have copied it */
    char *path = xasprintf(PLACE_FILE, dfs->folder);
    int rc = vfs_replace_file(dfs->fs, path, slice_from(here), err);
    free(path);
    return rc;
}

static int compare_places(const struct dfs *dfs, const char *recorded, bool adopt,
                          struct error *err)
{
    struct vfs_stat here, there;
    TRY(dfs->fs->stat(dfs->fs, dfs->folder, &here, err));
    int rc = dfs->fs->stat(dfs->fs, recorded, &there, err);
    if (rc == ERR_NOT_FOUND)
        return adopt ? dfs_place_record(dfs, err) : 0;
    TRY(rc);
    if (here.identity == there.identity)
        return 0;
    return error_set(
        err, ERR_REFUSED,
        "%s is a copy of %s and shares its data folders, so it can only be read while that exists",
        dfs->folder, recorded);
}

int dfs_place_check(const struct dfs *dfs, bool adopt, struct error *err)
{
    struct buf recorded = { 0 };
    char *path = xasprintf(PLACE_FILE, dfs->folder);
    int rc = vfs_read_file(dfs->fs, path, PATH_MAX, &recorded, err);
    if (rc == 0)
        rc = compare_places(dfs, buf_text(&recorded), adopt, err);
    else if (rc == ERR_NOT_FOUND)
        rc = 0;
    buf_release(&recorded);
    free(path);
    return rc;
}
