#ifndef MAPREDUCE_THREADS_H
#define MAPREDUCE_THREADS_H

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* Like allocation, this aborts instead of failing. */
static inline pthread_t start_thread(void *(*run)(void *), void *context)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, context)) {
        fputs("isobar: cannot start a thread\n", stderr);
        abort();
    }
    return thread;
}

static inline void wait_at_most(pthread_cond_t *condition, pthread_mutex_t *mutex, long wait_us)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    long ns = until.tv_nsec + wait_us * 1000;
    until.tv_sec += ns / 1000000000;
    until.tv_nsec = ns % 1000000000;
    pthread_cond_clockwait(condition, mutex, CLOCK_MONOTONIC, &until);
}

#endif
