/* What the commands that run jobs have in common. */
#ifndef CLI_RANKS_H
#define CLI_RANKS_H

#include "frame/command.h"
#include "jobs/context.h"

/* For `shared_params`: --ranks, --memory, --scratch, --checkpoint and --fresh. */
extern const struct param batch_params[];

typedef uint64_t batch_sizer(const struct cli_call *call);
typedef int batch_body(const struct job_context *context, const struct cli_call *call,
                       struct error *err);

/* Calls `run` on every rank, as mr_launch does, and returns what the command should return. Only
 * rank 0 should print. `input_bytes` helps to choose the number of ranks, and may be NULL. */
int batch_run(const struct cli_call *call, batch_sizer *input_bytes, batch_body *run,
              struct error *err);

/* The size of files, folders and dfs: paths, up to a NULL. What cannot be found counts nothing. */
uint64_t batch_input_bytes(const struct cli_call *call, const char *const *paths);

#endif
