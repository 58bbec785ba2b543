/* Lets a few costly requests compute at once and a few more wait, and turns the rest away. */
#ifndef SERVER_WEB_GATE_H
#define SERVER_WEB_GATE_H

#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>

struct gate {
    sem_t places;
    atomic_int admitted;
    int most_admitted;
};

void gate_init(struct gate *gate);
void gate_release(struct gate *gate);

/* Waits for a place, or returns false at once if the queue is full. It lowers the priority of the
 * calling thread for good, so that quick requests go first. */
bool gate_enter(struct gate *gate);
void gate_leave(struct gate *gate);

#endif
