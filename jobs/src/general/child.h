/* A user's shell command, fed and read through pipes by one task. */
#ifndef JOBS_GENERAL_CHILD_H
#define JOBS_GENERAL_CHILD_H

#include <poll.h>
#include <sys/types.h>

#include "mapreduce/job.h"

/* Set the first five members and zero the rest. The caller ignores SIGPIPE. */
struct child {
    const char *role; /* for messages: "mapper" */
    const char *command;
    struct mr_task *task;
    /* Takes whole lines of its output, of which only the last may lack an LF. */
    int (*take_lines)(void *context, struct slice lines, struct error *err);
    void *context;

    pid_t pid, guard; /* the guard ends the command if this process dies */
    int guard_pipe;
    struct pollfd pipes[3]; /* to its stdin, and from its stdout and stderr */
    struct buf unfinished[3];
    struct buf last_words; /* on stderr */
};

/* `variable` is NULL, or "NAME=value" for its environment. */
int child_start(struct child *child, const char *variable, struct error *err);

/* Gives it input, and meanwhile takes its output. It need not read all of its input. What it says
 * on stderr is passed on, but for lines of the form reporter:counter:GROUP,NAME,AMOUNT, which are
 * added to the task's counters. */
int child_feed(struct child *child, struct slice input, struct error *err);

/* Takes the rest of its output, and fails unless it exits with 0. If `rc` is a failure already, it
 * is killed instead, with all that it started. Follows every child_start, and leaves `child` ready
 * for another. */
int child_finish(struct child *child, int rc, struct error *err);

#endif
