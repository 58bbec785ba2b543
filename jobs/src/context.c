#include "jobs/context.h"

#include <stdlib.h>

#include "base/memory.h"

int job_context_init(struct job_context *context, struct mr_world *world, const char *root,
                     const struct mr_options *options, struct error *err)
{
    *context = (struct job_context){
        .world = world, .root = root, .options = *options, .jobs_folder = xasprintf("%s/jobs", root)
    };
    context->options.jobs_folder = context->jobs_folder;

    char *folder = xasprintf("%s/dfs", root);
    struct dfs_options dfs_options = { .network = mr_world_network(world) };
    int rc = dfs_open(folder, &dfs_options, &context->options.dfs, err);
    free(folder);
    return mr_world_agree(world, rc, err);
}

void job_context_release(struct job_context *context)
{
    if (context->options.dfs)
        dfs_close(context->options.dfs);
    free(context->jobs_folder);
}
