/* dfs put. */
#include <errno.h>
#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "commands.h"
#include "upload.h"

struct file_list {
    struct upload_file *items;
    size_t count, capacity;
};

static void add_file(struct file_list *list, const char *path, const char *source)
{
    ARRAY_RESERVE(list->items, list->capacity, list->count + 1);
    list->items[list->count++] = (struct upload_file){ path, source };
}

static bool is_warehouse(const struct dfs_session *session, const struct stat *folder)
{
    struct stat root;
    return stat(session->call->root, &root) == 0 && root.st_dev == folder->st_dev &&
           root.st_ino == folder->st_ino;
}

/* Whether `put` takes this entry of a walk: 1, 0, or an error. Pipes and devices count only when
 * named, since one that lies in a folder would block for ever. */
static int takes_entry(const FTSENT *entry, struct error *err)
{
    switch (entry->fts_info) {
    case FTS_F:
        return 1;
    case FTS_DEFAULT:
        return entry->fts_level == FTS_ROOTLEVEL;
    case FTS_SLNONE:
        return error_set(err, ERR_NOT_FOUND, "%s is a broken link", entry->fts_path);
    case FTS_DNR:
    case FTS_ERR:
    case FTS_NS:
        errno = entry->fts_errno;
        return error_from_errno(err, "cannot read %s", entry->fts_path);
    default:
        return 0;
    }
}

/* Adds the file `source` to `folder`, or the folder `source` with all that is in it. */
static int add_tree(struct dfs_session *session, const char *source, const char *folder,
                    struct file_list *list, struct error *err)
{
    char *top = arena_printf(session->arena, "%s", source);
    for (size_t size = strlen(top); size > 1 && top[size - 1] == '/'; size--)
        top[size - 1] = '\0';
    /* Of "a/b", the name is kept; of "." and "..", only what lies in them. */
    const char *name = basename(top);
    const char *kept = strcmp(name, "..") == 0 ? name + 2 : name;

    FTS *walk = fts_open((char *[]){ top, NULL }, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    if (!walk)
        return error_from_errno(err, "cannot read '%s'", source);
    int rc = 0;
    for (FTSENT *entry; rc >= 0 && (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_D && is_warehouse(session, entry->fts_statp))
            fts_set(walk, entry, FTS_SKIP);
        if ((rc = takes_entry(entry, err)) <= 0)
            continue;
        const char *path = session_join(session, folder, entry->fts_path + (kept - top));
        if ((rc = session_path(session, path, &path, err)) == 0)
            add_file(list, path, arena_printf(session->arena, "%s", entry->fts_path));
    }
    fts_close(walk);
    return MIN(rc, 0);
}

static int copy_in(struct dfs_session *session, const char *source, struct dfs_stream *stream,
                   struct error *err)
{
    (void)session;
    bool piped = strcmp(source, "-") == 0;
    FILE *file = piped ? stdin : fopen(source, "rb");
    if (!file)
        return error_from_errno(err, "cannot open %s", source);
    static char chunk[DFS_CHUNK_BYTES];
    int rc = 0;
    while (rc == 0 && !feof(file)) {
        size_t size = fread(chunk, 1, sizeof chunk, file);
        rc = ferror(file) ? error_from_errno(err, "cannot read %s", source)
                          : dfs_stream_write(stream, slice_of(chunk, size), err);
    }
    if (!piped)
        fclose(file);
    return rc;
}

static int list_sources(struct dfs_session *session, struct file_list *list, struct error *err)
{
    size_t count;
    const char *const *words = args_list(session->args, "path", &count), *target;
    if (count < 2)
        return error_set(err, ERR_USAGE, "name the files, and then a folder such as dfs:/raw");
    TRY(session_path(session, words[--count], &target, err));
    if (count == 1 && strcmp(words[0], "-") == 0) {
        add_file(list, target, words[0]);
        return 0;
    }
    if (dfs_find(session->dfs, target))
        return error_set(err, ERR_EXISTS, "dfs:%s is a file, not a folder to put files in", target);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(words[i], "-") == 0)
            return error_set(err, ERR_USAGE, "standard input cannot be put beside other files");
        TRY(add_tree(session, words[i], target, list, err));
    }
    return list->count ? 0 : error_set(err, ERR_INPUT, "there are no files in %s", words[0]);
}

int run_dfs_put(struct dfs_session *session, struct error *err)
{
    struct file_list list = { 0 };
    int rc = list_sources(session, &list, err);
    if (rc == 0)
        rc = upload(session, list.items, list.count, copy_in, err);
    free(list.items);
    return rc;
}
