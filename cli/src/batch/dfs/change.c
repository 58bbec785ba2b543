/* dfs mv and dfs rm. */
#include "commands.h"

static int move_paths(struct dfs_session *session, struct dfs_edit *edit, void *context,
                      struct error *err)
{
    (void)context;
    size_t count;
    const char *const *words = args_list(session->args, "path", &count), *target;
    if (count < 2)
        return error_set(err, ERR_USAGE, "name what to move, and then where to");
    const char *typed = words[--count];
    TRY(session_path(session, typed, &target, err));
    const struct dfs_file *files;
    bool into_folder = count > 1 || typed[strlen(typed) - 1] == '/' ||
                       (dfs_list(session->dfs, target, &files) && !dfs_find(session->dfs, target));
    for (size_t i = 0; i < count; i++) {
        const char *from;
        TRY(session_path(session, words[i], &from, err));
        const char *to = into_folder ? session_join(session, target, basename(from)) : target;
        TRY(dfs_edit_rename(edit, from, to, err));
    }
    return 0;
}

/* An edit would create the warehouse, so a mistyped --root must fail before it. */
static int change_existing(struct dfs_session *session, session_change *change, struct error *err)
{
    struct selection first;
    TRY(session_select(session, args_list(session->args, "path", NULL)[0], &first, err));
    return session_edit(session, change, NULL, err);
}

int run_dfs_mv(struct dfs_session *session, struct error *err)
{
    return change_existing(session, move_paths, err);
}

static int remove_paths(struct dfs_session *session, struct dfs_edit *edit, void *context,
                        struct error *err)
{
    (void)context;
    for (const char *const *word = args_list(session->args, "path", NULL); *word; word++) {
        struct selection selection;
        TRY(session_select(session, *word, &selection, err));
        if (selection.is_folder && !args_flag(session->args, "recursive"))
            return error_set(err, ERR_REFUSED, "dfs:%s is a folder; -r removes all that is in it",
                             selection.path);
        TRY(dfs_edit_remove(edit, selection.path, err));
    }
    return 0;
}

int run_dfs_rm(struct dfs_session *session, struct error *err)
{
    return change_existing(session, remove_paths, err);
}
