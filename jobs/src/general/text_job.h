/* The frame of a job that reads lines and writes a folder of parts. */
#ifndef JOBS_GENERAL_TEXT_JOB_H
#define JOBS_GENERAL_TEXT_JOB_H

#include "general/parts.h"
#include "general/source.h"

/* It is the `state` of every function of the job, so a job that has more state begins with it. */
struct text_job {
    /* The name, and any of the partitioning, the sizes, `end_split` and `combine`. */
    struct mr_job job;
    struct slice settings; /* all else that the output depends on */
    line_mapper *map;
    int (*reduce)(void *state, struct mr_task *task, struct parts *out, struct error *err);

    struct source source;
    struct parts parts;
};

/* Collective. */
int text_job_run(struct text_job *self, const struct job_context *context,
                 const struct job_files *files, struct mr_summary *summary, struct error *err);

#endif
