#include <stdlib.h>
#include <unistd.h>

#include "session.h"
#include "status/status.h"

static const struct param params[] = {
    { .name = "data-dirs",
      .value = "A,B,C",
      .help = "Folders for hdfs-lite's data: one for each disk, the same paths on every node" },
    { "replicas", "N", "Copies to keep of everything, each in another folder", PARAM_INTEGER,
      .min = 1, .max = DFS_MAX_REPLICAS },
    { 0 },
};

/* Links are not resolved, since they may lead elsewhere on each node. */
static int make_absolute(struct arena *arena, struct slice folder, const char **out,
                         struct error *err)
{
    while (folder.size > 1 && folder.data[folder.size - 1] == '/')
        folder.size--;
    if (!folder.size)
        return error_set(err, ERR_USAGE, "--data-dirs has an empty entry");
    /* The shell leaves a ~ alone unless it begins a word. */
    if (folder.data[0] == '~')
        return error_set(err, ERR_USAGE, "in --data-dirs, write $HOME for the ~ of %.*s",
                         SLICE_ARGS(folder));
    char *here = folder.data[0] == '/' ? NULL : get_current_dir_name();
    if (folder.data[0] != '/' && !here)
        return error_from_errno(err, "cannot find the working folder");
    *out = arena_printf(arena, "%s%s%.*s", here ? here : "", here ? "/" : "", SLICE_ARGS(folder));
    free(here);
    return 0;
}

static int parse_folders(struct arena *arena, const char *list, struct dfs_settings *settings,
                         struct error *err)
{
    const char **folders = ARENA_ARRAY(arena, const char *, strlen(list) + 1);
    struct slice rest = slice_from(list);
    size_t count = 0;
    do
        TRY(make_absolute(arena, slice_trim(slice_cut(&rest, ',')), &folders[count++], err));
    while (rest.size);
    settings->data_folders = folders;
    settings->data_folder_count = count;
    return 0;
}

static int configure(struct dfs_session *session, struct dfs_edit *edit, void *context,
                     struct error *err)
{
    (void)context;
    struct dfs_settings settings = dfs_settings(session->dfs);
    if (args_given(session->args, "replicas"))
        settings.replicas = (int)args_integer(session->args, "replicas");
    if (args_given(session->args, "data-dirs"))
        TRY(parse_folders(session->arena, args_text(session->args, "data-dirs"), &settings, err));
    return dfs_edit_configure(edit, &settings, err);
}

static int write_folders(const struct query_call *call, struct error *err)
{
    const struct dfs_session *session = call->context;
    int replicas = dfs_settings(session->dfs).replicas;
    TRY(status_write_nodes(call, session->dfs, "rows", err));
    query_rule(call->result, "replicas", "%d", replicas);
    struct error why;
    if (dfs_can_write(session->dfs, &why) < 0)
        query_note(call->result, "Nothing can be written from here alone: %s.", why.message);
    return 0;
}

static int run(struct dfs_session *session, struct error *err)
{
    TRY(session_edit(session, configure, NULL, err));
    return session_print(session, write_folders, err);
}

const struct cli_command command_init = {
    .description =
        "A warehouse needs no init: by default hdfs-lite keeps one copy of its data in the "
        "warehouse folder. This command puts it on other disks, or on each node's own, with "
        "replicas on different nodes wherever possible. An option left out keeps its value.\n"
        "New settings apply to new data. `isobar dfs fsck --repair` brings the rest in line.",
    .examples = "isobar init --data-dirs /disk1/isobar,/disk2/isobar --replicas 2\n"
                "srun --mpi=pmix isobar init --data-dirs /local/isobar --replicas 3",
    .params = params,
    .shared_params = cli_output_params,
    IN_SESSION(run),
};
