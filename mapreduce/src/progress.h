/* A progress bar on a terminal, redrawn by a thread of its own. Every function accepts NULL. */
#ifndef MAPREDUCE_PROGRESS_H
#define MAPREDUCE_PROGRESS_H

#include <stdint.h>
#include <stdio.h>

struct progress;

/* Returns NULL unless `out` is a terminal. `done` is called on the bar's thread. */
struct progress *mr_progress_start(FILE *out, uint64_t (*done)(void *context), void *context);

/* Starts a bar that is full when `done` has grown by `total_bytes`. `label` is not copied. */
void mr_progress_stage(struct progress *progress, const char *label, uint64_t total_bytes);

/* Erases the bar. */
void mr_progress_stop(struct progress *progress);

#endif
