#include "status/status.h"
#include "session.h"

static int write_status(const struct query_call *call, struct error *err)
{
    const struct dfs_session *session = call->context;
    return status_write(call, session->dfs, err);
}

static int run(struct dfs_session *session, struct error *err)
{
    return session_print(session, write_status, err);
}

const struct cli_command command_status = {
    .description = "Shows the tables and their regions, and what hdfs-lite holds on each node. It "
                   "sees which replicas are missing, but reads none: `isobar dfs fsck` does.",
    .examples = "isobar status\nisobar status --output json",
    .params = cli_output_params,
    IN_SESSION(run),
};
