/* A Unix socket between the process that the user started and each rank that its mpirun starts.
 *
 * Down it go the user's open descriptors, which mpirun would close or replace by pipes. Up it come
 * the rank's number, word that MPI has started, and the outcome. And it ties their lives together:
 * the launcher notices a rank's death, and the kernel kills a rank whose lifeline is closed. */
#ifndef MAPREDUCE_LIFELINE_H
#define MAPREDUCE_LIFELINE_H

#include "base/error.h"
#include "base/slice.h"

/* Gives a rank the socket's name. */
#define LIFELINE_VARIABLE "ISOBAR_LIFELINE"

enum { LIFELINE_NAME_BYTES = 16 };

/* Each returns a socket, or a negative error. */
int mr_lifeline_listen(char name[LIFELINE_NAME_BYTES], struct error *err);
/* Refuses another user's process. */
int mr_lifeline_accept(int listener, struct error *err);
/* Takes over the launcher's descriptors: all of them on rank 0, and stderr elsewhere. The latter
 * is only returned, so that MPI can complain into the old one while it starts. */
int mr_lifeline_connect(const char *name, int rank, int *stderr_fd, struct error *err);

#endif
