/* Running this program again, as several ranks on this machine. */
#ifndef MAPREDUCE_MPIRUN_H
#define MAPREDUCE_MPIRUN_H

#include "base/error.h"
#include "base/slice.h"

/* Waits for the ranks and returns their outcome. If `*started` is false, MPI cannot run here and
 * no rank has done anything. */
int mr_mpirun_self(int ranks, bool *started, struct error *err);

#endif
