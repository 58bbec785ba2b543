#include "load/folder.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/memory.h"

static bool name_is_hidden(struct slice name)
{
    static const char *const clutter[] = { "__MACOSX", "Thumbs.db", "desktop.ini", "_SUCCESS" };
    for (size_t i = 0; i < COUNT_OF(clutter); i++)
        if (slice_equal(name, slice_from(clutter[i])))
            return true;
    return slice_starts_with(name, SLICE(".")) && !slice_equal(name, SLICE(".")) &&
           !slice_equal(name, SLICE(".."));
}

bool path_is_hidden(const char *path)
{
    for (struct slice rest = slice_from(path); rest.size;)
        if (name_is_hidden(slice_cut(&rest, '/')))
            return true;
    return false;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static int walk(FTS *tree, const struct stat *avoid, struct arena *arena, struct path_list *out,
                struct error *err)
{
    for (FTSENT *entry; (entry = fts_read(tree));) {
        int kind = entry->fts_info;
        if ((entry->fts_level > FTS_ROOTLEVEL && path_is_hidden(entry->fts_name)) ||
            (kind == FTS_D && same_file(entry->fts_statp, avoid))) {
            fts_set(tree, entry, FTS_SKIP);
        } else if (kind == FTS_DNR || kind == FTS_ERR) {
            errno = entry->fts_errno;
            return error_from_errno(err, "cannot read %s", entry->fts_path);
        } else if (kind == FTS_F || kind == FTS_NS || kind == FTS_SLNONE) {
            ARRAY_RESERVE(out->paths, out->capacity, out->count + 1);
            out->paths[out->count++] = arena_copy(arena, slice_from(entry->fts_path)).data;
        }
    }
    return errno ? error_from_errno(err, "cannot list a folder") : 0;
}

int folder_list(const char *folder, const char *avoid, struct arena *arena, struct path_list *out,
                struct error *err)
{
    struct stat avoided;
    if (stat(avoid, &avoided) < 0)
        avoided = (struct stat){ 0 };
    FTS *tree = fts_open((char *[]){ (char *)folder, NULL }, FTS_LOGICAL, NULL);
    if (!tree)
        return error_from_errno(err, "cannot read %s", folder);
    int rc = walk(tree, &avoided, arena, out, err);
    fts_close(tree);
    if (out->count)
        qsort(out->paths, out->count, sizeof *out->paths, compare_paths);
    return rc;
}
