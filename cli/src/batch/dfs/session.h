/* What the commands on hdfs-lite share. Each does its work in one process. Under mpirun or srun
 * that is rank 0, and the other ranks lend it their nodes' data folders. */
#ifndef CLI_DFS_SESSION_H
#define CLI_DFS_SESSION_H

#include "dfs/edit.h"
#include "frame/operation.h"

struct dfs_session {
    const struct cli_call *call;
    const struct args *args;
    struct arena *arena;
    struct dfs *dfs;
};

typedef int session_body(struct dfs_session *session, struct error *err);

/* The members of a `struct cli_command` that runs `body` in a session. */
#define IN_SESSION(body)                               \
    .run = session_run, .data = &(session_body *const) \
    {                                                  \
        body                                           \
    }
int session_run(const struct cli_call *call, struct error *err);

/* Prints the tables that `write` makes, as --output says. Its call's context is the session. */
int session_print(struct dfs_session *session,
                  int (*write)(const struct query_call *call, struct error *err),
                  struct error *err);

typedef int session_change(struct dfs_session *session, struct dfs_edit *edit, void *context,
                           struct error *err);

/* Runs `change` in an edit, and commits if it succeeds. */
int session_edit(struct dfs_session *session, session_change *change, void *context,
                 struct error *err);

/* A path as the user typed it, cleaned. It lives in the session's arena. */
int session_path(struct dfs_session *session, const char *text, const char **path,
                 struct error *err);

/* A path that exists, and the files at or under it. */
struct selection {
    const char *path;
    const struct dfs_file *files;
    size_t count;
    bool is_folder;
};

int session_select(struct dfs_session *session, const char *text, struct selection *out,
                   struct error *err);

/* The same for a path that must be a file. */
int session_select_file(struct dfs_session *session, const char *text, const struct dfs_file **out,
                        struct error *err);

/* `name` within `folder`, which may be "/". */
const char *session_join(struct dfs_session *session, const char *folder, const char *name);

#endif
