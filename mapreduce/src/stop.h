/* The signal that asks a job to save its work and stop, as Slurm can send before a time limit. */
#ifndef MAPREDUCE_STOP_H
#define MAPREDUCE_STOP_H

#include <signal.h>
#include <stdbool.h>

#define STOP_SIGNAL SIGUSR1

void mr_stop_listen(void);
bool mr_stop_is_requested(void);
/* The same, but it answers yes only once for each request. */
bool mr_stop_take_request(void);

#endif
