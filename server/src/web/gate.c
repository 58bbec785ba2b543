#include "web/gate.h"

#include <sys/resource.h>
#include <unistd.h>

#include "base/cpu.h"

enum { MOST_WAITING = 16, LOW_PRIORITY = 10 };

void gate_init(struct gate *gate)
{
    sem_init(&gate->places, 0, (unsigned)cpu_count());
    gate->admitted = 0;
    gate->most_admitted = cpu_count() + MOST_WAITING;
}

void gate_release(struct gate *gate)
{
    sem_destroy(&gate->places);
}

bool gate_enter(struct gate *gate)
{
    if (++gate->admitted > gate->most_admitted) {
        gate->admitted--;
        return false;
    }
    /* On Linux, each thread has a priority of its own. */
    setpriority(PRIO_PROCESS, (id_t)gettid(), LOW_PRIORITY);
    while (sem_wait(&gate->places) < 0)
        continue;
    return true;
}

void gate_leave(struct gate *gate)
{
    sem_post(&gate->places);
    gate->admitted--;
}
