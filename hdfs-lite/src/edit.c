/* The changes to files. A file is never altered: the edit's index is pointed at a changed copy. */
#include "edit.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "path.h"
#include "place.h"

static const char *copy_text(struct dfs_edit *edit, const char *text)
{
    return arena_copy(&edit->arena, slice_from(text)).data;
}

static int not_found(const char *path, struct error *err)
{
    return error_set(err, ERR_NOT_FOUND, "dfs:%s: no such file or folder", path);
}

/* Puts a copy in the file's place and returns it, or NULL if there is no such file. */
static struct dfs_file *revise(struct dfs_edit *edit, const char *path)
{
    struct file_range range = dfs_index_find(&edit->next.files, path);
    if (!range.count)
        return NULL;
    struct dfs_file *copy = arena_alloc(&edit->arena, sizeof *copy);
    *copy = *edit->next.files.items[range.first];
    edit->next.files.items[range.first] = copy;
    return copy;
}

/* Fails unless a file or folder can be made at `path`. */
static int check_vacant(const struct dfs_edit *edit, const char *path, struct error *err)
{
    const struct file_index *files = &edit->next.files;
    TRY(dfs_path_check(path, err));
    if (dfs_index_list(files, path).count)
        return error_set(err, ERR_EXISTS, "dfs:%s already exists", path);
    char *parent = xstrdup(path);
    int rc = 0;
    for (char *slash; rc == 0 && (slash = strrchr(parent, '/')) != parent;) {
        *slash = '\0';
        if (dfs_index_find(files, parent).count)
            rc = error_set(err, ERR_EXISTS, "cannot make dfs:%s: dfs:%s is a file", path, parent);
    }
    free(parent);
    return rc;
}

static void insert(struct dfs_edit *edit, const char *path, struct dfs_file file)
{
    struct dfs_file *copy = arena_alloc(&edit->arena, sizeof *copy);
    *copy = file;
    copy->path = copy_text(edit, path);
    dfs_index_insert(&edit->next.files, copy);
}

static int add_content(struct dfs_edit *edit, const char *path, const struct dfs_file *content,
                       struct error *err)
{
    TRY(check_vacant(edit, path, err));
    struct dfs_file file = {
        .size_bytes = content->size_bytes,
        .hash = content->hash,
        .created_ms = clock_wall_ms(),
        .chunks = content->chunks,
    };
    insert(edit, path, file);
    return 0;
}

static int take_draft(struct dfs_edit *edit, struct dfs_drafts *drafts, const char *name,
                      struct dfs_file *out, struct error *err)
{
    if (!edit->draft_count || edit->drafts[edit->draft_count - 1] != drafts) {
        ARRAY_RESERVE(edit->drafts, edit->draft_capacity, edit->draft_count + 1);
        edit->drafts[edit->draft_count++] = drafts;
    }
    return dfs_drafts_find(drafts, name, out, err);
}

int dfs_edit_add(struct dfs_edit *edit, struct dfs_drafts *drafts, const char *name,
                 const char *path, struct error *err)
{
    struct dfs_file draft;
    TRY(take_draft(edit, drafts, name, &draft, err));
    return add_content(edit, path, &draft, err);
}

int dfs_edit_rewrite(struct dfs_edit *edit, struct dfs_drafts *drafts, const char *path,
                     struct error *err)
{
    struct dfs_file draft;
    TRY(take_draft(edit, drafts, path, &draft, err));
    struct dfs_file *file = revise(edit, path);
    if (!file)
        return not_found(path, err);
    file->chunks = draft.chunks;
    return 0;
}

int dfs_edit_link(struct dfs_edit *edit, const char *from, const char *to, struct error *err)
{
    struct file_range range = dfs_index_find(&edit->next.files, from);
    if (!range.count)
        return not_found(from, err);
    return add_content(edit, to, edit->next.files.items[range.first], err);
}

/* Finds the file or folder that is to be moved or removed. */
static int find_unpinned(const struct dfs_edit *edit, const char *path, const char *verb,
                         struct file_range *range, struct error *err)
{
    *range = dfs_index_list(&edit->next.files, path);
    if (!range->count)
        return not_found(path, err);
    for (size_t i = 0; i < range->count; i++) {
        const struct dfs_file *file = edit->next.files.items[range->first + i];
        if (file->pin)
            return error_set(err, ERR_REFUSED, "cannot %s dfs:%s: %s", verb, file->path, file->pin);
    }
    return 0;
}

int dfs_edit_remove(struct dfs_edit *edit, const char *path, struct error *err)
{
    struct file_range range;
    TRY(find_unpinned(edit, path, "remove", &range, err));
    dfs_index_remove(&edit->next.files, range);
    return 0;
}

int dfs_edit_rename(struct dfs_edit *edit, const char *from, const char *to, struct error *err)
{
    struct file_range range;
    TRY(find_unpinned(edit, from, "move", &range, err));
    if (dfs_path_is_under(to, from))
        return error_set(err, ERR_USAGE, "cannot move dfs:%s into itself", from);
    TRY(check_vacant(edit, to, err));

    struct dfs_file *moved = ARENA_ARRAY(&edit->arena, struct dfs_file, range.count);
    for (size_t i = 0; i < range.count; i++) {
        moved[i] = *edit->next.files.items[range.first + i];
        moved[i].path = arena_printf(&edit->arena, "%s%s", to, moved[i].path + strlen(from));
        TRY(dfs_path_check(moved[i].path, err));
    }
    dfs_index_remove(&edit->next.files, range);
    for (size_t i = 0; i < range.count; i++)
        dfs_index_insert(&edit->next.files, &moved[i]);
    return 0;
}

int dfs_edit_pin(struct dfs_edit *edit, const char *path, const char *reason, struct error *err)
{
    struct dfs_file *file = revise(edit, path);
    if (!file)
        return not_found(path, err);
    file->pin = reason ? copy_text(edit, reason) : NULL;
    return 0;
}

int dfs_edit_set_attribute(struct dfs_edit *edit, const char *path, const char *name,
                           struct slice value, struct error *err)
{
    struct dfs_file *file = revise(edit, path);
    if (!file)
        return not_found(path, err);
    struct buf attributes = { 0 };
    for (struct reader in = reader_of(file->attributes); in.rest.size && !in.overrun;) {
        struct slice key = read_string(&in), old = read_string(&in);
        if (!slice_equal(key, slice_from(name))) {
            write_string(&attributes, key);
            write_string(&attributes, old);
        }
    }
    if (value.size) {
        write_string(&attributes, slice_from(name));
        write_string(&attributes, value);
    }
    file->attributes = arena_copy(&edit->arena, buf_slice(&attributes));
    buf_release(&attributes);
    return 0;
}

int dfs_edit_configure(struct dfs_edit *edit, const struct dfs_settings *settings,
                       struct error *err)
{
    size_t count = settings->data_folder_count;
    if (settings->replicas < 1 || settings->replicas > DFS_MAX_REPLICAS)
        return error_set(err, ERR_USAGE, "the number of replicas must be from 1 to %d",
                         DFS_MAX_REPLICAS);
    if (!count && settings->replicas > 1)
        return error_set(err, ERR_USAGE, "%d replicas need data folders to put them in",
                         settings->replicas);
    const char **folders = ARENA_ARRAY(&edit->arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        folders[i] = copy_text(edit, settings->data_folders[i]);
        if (folders[i][0] != '/')
            return error_set(err, ERR_USAGE, "the data folder %s is not absolute", folders[i]);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(folders[earlier], folders[i]) == 0)
                return error_set(err, ERR_USAGE, "the data folder %s is given twice", folders[i]);
    }
    /* Other nodes may be set up later, but a mistyped path should fail now. */
    for (size_t i = 0; i < count; i++)
        if (vfs_make_folders(edit->dfs->fs, folders[i], err) < 0)
            return error_prefix(err, ERR_IO, "cannot use the data folder %s", folders[i]);
    if (count)
        TRY(dfs_place_record(edit->dfs, err));
    edit->next.settings = (struct dfs_settings){ folders, count, settings->replicas };
    return 0;
}
