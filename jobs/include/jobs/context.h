/* What any job in a warehouse starts from, on each rank. */
#ifndef JOBS_CONTEXT_H
#define JOBS_CONTEXT_H

#include "mapreduce/job.h"

struct job_context {
    struct mr_world *world;
    const char *root;          /* the warehouse, which may not exist yet */
    struct mr_options options; /* for mr_run, with the warehouse's hdfs-lite open in `dfs` */
    char *jobs_folder;
};

/* Collective. Completes `options` with the hdfs-lite and the history of the warehouse at `root`.
 * It writes nothing. Release the context whatever the result. */
int job_context_init(struct job_context *context, struct mr_world *world, const char *root,
                     const struct mr_options *options, struct error *err);
void job_context_release(struct job_context *context);

#endif
