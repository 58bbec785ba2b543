#include "session.h"

#include <stdlib.h>

#include "jobs/context.h"

static int run_on_rank(struct mr_world *world, void *context, struct error *err)
{
    const struct cli_call *call = context;
    struct job_context job;
    int rc = job_context_init(&job, world, call->root, &(struct mr_options){ 0 }, err);
    if (rc == 0 && mr_world_rank(world) == 0) {
        struct dfs_session session = { call, call->args, call->arena, job.options.dfs };
        session_body *const *body = call->command->data;
        rc = (*body)(&session, err);
    }
    job_context_release(&job);
    return rc;
}

int session_run(const struct cli_call *call, struct error *err)
{
    return mr_launch(&(struct mr_launch){ .ranks = 1, .run = run_on_rank, .context = (void *)call },
                     err);
}

int session_print(struct dfs_session *session,
                  int (*write)(const struct query_call *call, struct error *err), struct error *err)
{
    struct query_operation operation = { .run = write, .context = session };
    return cli_run_operation(session->call, &operation, err);
}

int session_edit(struct dfs_session *session, session_change *change, void *context,
                 struct error *err)
{
    struct dfs_edit *edit;
    TRY(dfs_edit_begin(session->dfs, &edit, err));
    int rc = change(session, edit, context, err);
    if (rc == 0)
        rc = dfs_edit_commit(edit, err);
    dfs_edit_close(edit);
    return rc;
}

int session_path(struct dfs_session *session, const char *text, const char **path,
                 struct error *err)
{
    char *clean;
    TRY(dfs_path_parse(text, &clean, err));
    *path = arena_printf(session->arena, "%s", clean);
    free(clean);
    return 0;
}

int session_select(struct dfs_session *session, const char *text, struct selection *out,
                   struct error *err)
{
    TRY(session_path(session, text, &out->path, err));
    out->count = dfs_list(session->dfs, out->path, &out->files);
    out->is_folder = !dfs_find(session->dfs, out->path);
    if (!out->count && strcmp(out->path, "/") != 0)
        return error_set(err, ERR_NOT_FOUND, "dfs:%s: no such file or folder", out->path);
    return 0;
}

int session_select_file(struct dfs_session *session, const char *text, const struct dfs_file **out,
                        struct error *err)
{
    struct selection selection;
    TRY(session_select(session, text, &selection, err));
    *out = selection.files;
    return selection.is_folder ? error_set(err, ERR_INPUT, "dfs:%s is a folder", selection.path)
                               : 0;
}

const char *session_join(struct dfs_session *session, const char *folder, const char *name)
{
    return arena_printf(session->arena, "%s/%s", strcmp(folder, "/") ? folder : "", name);
}
