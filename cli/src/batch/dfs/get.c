/* dfs get and dfs cat. */
#include <libgen.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "commands.h"
#include "dfs/read.h"

static int copy_out(struct dfs_reader *reader, const struct dfs_file *file, FILE *out,
                    const char *out_name, struct error *err)
{
    static char chunk[DFS_CHUNK_BYTES];
    for (uint64_t offset = 0; offset < file->size_bytes; offset += sizeof chunk) {
        int64_t size = dfs_read(reader, file, offset, chunk, sizeof chunk, err);
        if (size < 0)
            return (int)size;
        if (fwrite(chunk, 1, (size_t)size, out) < (size_t)size)
            return error_from_errno(err, "cannot write %s", out_name);
    }
    return 0;
}

static int select_all(struct dfs_session *session, const char *const *words, size_t count,
                      struct selection **out, struct error *err)
{
    *out = ARENA_ARRAY(session->arena, struct selection, count);
    for (size_t i = 0; i < count; i++)
        TRY(session_select(session, words[i], &(*out)[i], err));
    return 0;
}

int run_dfs_cat(struct dfs_session *session, struct error *err)
{
    size_t count;
    const char *const *words = args_list(session->args, "path", &count);
    struct selection *sources;
    TRY(select_all(session, words, count, &sources, err));
    setvbuf(stdout, NULL, _IONBF, 0);
    struct dfs_reader *reader = dfs_reader_new(session->dfs);
    int rc = 0;
    for (size_t s = 0; s < count; s++)
        for (size_t i = 0; rc == 0 && i < sources[s].count; i++)
            rc = copy_out(reader, &sources[s].files[i], stdout, "the output", err);
    dfs_reader_free(reader);
    return rc;
}

/* A file appears under its name only when it is whole. */
static int get_file(struct dfs_session *session, struct dfs_reader *reader,
                    const struct dfs_file *file, const char *target, struct error *err)
{
    struct stat old;
    if (lstat(target, &old) == 0 && !args_flag(session->args, "force"))
        return error_set(err, ERR_EXISTS, "%s already exists; --force replaces it", target);
    if (stat(target, &old) == 0 && !S_ISREG(old.st_mode))
        return error_set(err, ERR_EXISTS, "%s exists, and is not a plain file", target);
    const char *folder = dirname(arena_printf(session->arena, "%s", target));
    TRY(vfs_make_folders(vfs_system(), folder, err));

    const char *draft = arena_printf(session->arena, "%s/.isobar-get-%d", folder, getpid());
    FILE *out = fopen(draft, "wbx");
    if (!out)
        return error_from_errno(err, "cannot create %s", target);
    int rc = copy_out(reader, file, out, target, err);
    if (fclose(out) != 0 && rc == 0)
        rc = error_from_errno(err, "cannot write %s", target);
    if (rc == 0 && rename(draft, target) < 0)
        rc = error_from_errno(err, "cannot create %s", target);
    if (rc < 0)
        remove(draft);
    return rc;
}

int run_dfs_get(struct dfs_session *session, struct error *err)
{
    size_t count;
    const char *const *words = args_list(session->args, "path", &count);
    const char *target = count > 1 ? words[--count] : ".";
    if (!*target || dfs_is_url(target))
        return error_set(err, ERR_USAGE, "the last path must be a local one, such as .");
    struct selection *sources;
    TRY(select_all(session, words, count, &sources, err));
    struct stat info;
    bool into_folder = count > 1 || target[strlen(target) - 1] == '/' ||
                       (stat(target, &info) == 0 && S_ISDIR(info.st_mode));

    struct dfs_reader *reader = dfs_reader_new(session->dfs);
    int rc = 0;
    for (const struct selection *source = sources; source < sources + count; source++) {
        const char *cut = strrchr(source->path, '/');
        size_t dropped = (size_t)(cut - source->path) + (into_folder || !cut[1] ? 0 : strlen(cut));
        for (size_t i = 0; rc == 0 && i < source->count; i++) {
            const struct dfs_file *file = &source->files[i];
            const char *local = arena_printf(session->arena, "%s%s", target, file->path + dropped);
            rc = get_file(session, reader, file, local, err);
        }
    }
    dfs_reader_free(reader);
    return rc;
}
