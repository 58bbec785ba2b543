#include "path.h"

#include <stdlib.h>

static bool is_dot(struct slice part)
{
    return part.size == 0 || slice_equal(part, SLICE("."));
}

int dfs_path_check(const char *path, struct error *err)
{
    size_t size = strlen(path);
    if (size > DFS_MAX_PATH_BYTES)
        return error_set(err, ERR_LIMIT, "dfs:%.60s...: a path is limited to %d bytes", path,
                         DFS_MAX_PATH_BYTES);
    if (path[0] != '/' || path[size - 1] == '/')
        return error_set(err, ERR_USAGE, "dfs:%s is not the path of a file", path);
    for (struct slice rest = slice_of(path + 1, size - 1); rest.size;) {
        struct slice part = slice_cut(&rest, '/');
        if (is_dot(part) || slice_equal(part, SLICE("..")))
            return error_set(err, ERR_USAGE, "dfs:%s: a path has no empty, '.' or '..' part", path);
    }
    return 0;
}

bool dfs_path_is_under(const char *path, const char *folder)
{
    size_t size = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, size) == 0 && path[size] == '/';
}

int dfs_path_parse(const char *text, char **path, struct error *err)
{
    /* An unset shell variable must not stand for the root. */
    if (!*text)
        return error_set(err, ERR_USAGE, "the path is empty; the root is dfs:/");
    struct buf clean = { 0 };
    struct slice rest = slice_from(dfs_is_url(text) ? strchr(text, ':') + 1 : text);
    while (rest.size) {
        struct slice part = slice_cut(&rest, '/');
        if (!is_dot(part))
            buf_printf(&clean, "/%.*s", SLICE_ARGS(part));
    }
    int rc = 0;
    if (clean.size)
        rc = dfs_path_check(buf_text(&clean), err);
    else
        buf_add_char(&clean, '/');
    if (rc < 0)
        buf_release(&clean);
    else
        *path = buf_text(&clean);
    return rc;
}
