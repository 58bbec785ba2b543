/* Rank 0's list of who does what. Each task has a home rank. A rank works through its own from the
 * front, so that neighbouring tasks stay together, and then takes from the back of the others'. */
#ifndef MAPREDUCE_SCHEDULE_H
#define MAPREDUCE_SCHEDULE_H

#include "collective.h"

enum { MAX_GRANT = 32 };

#define ANY_NODE UINT64_MAX

struct schedule_task {
    uint32_t id;
    uint64_t weight;
    uint64_t nodes; /* where its input lies: node_bit of each */
};

/* Only a hint, so distant nodes may share a bit. */
static inline uint64_t node_bit(int node)
{
    return UINT64_C(1) << node % 64;
}

struct schedule;

/* On rank 0, before any rank can ask: starts handing out the tasks. A rank is granted up to
 * `max_grant` at once while it has many, and single ones towards the end. */
struct schedule *mr_schedule_open(struct mr_world *world, const struct schedule_task *tasks,
                                  size_t count, size_t max_grant);
/* Once no rank will ask again. Accepts NULL. */
void mr_schedule_close(struct schedule *schedule);

/* A rank's granted tasks. A zeroed one is empty. */
struct grant {
    uint32_t ids[MAX_GRANT];
    size_t next, count;
};

/* On any rank. Returns false when no task is left. */
bool mr_schedule_next(struct mr_world *world, struct grant *grant, uint32_t *id);

#endif
