/* Messages and calls between ranks. Only wire.c knows that MPI carries them.
 *
 * Nothing here fails. No MPI job outlives a rank, so when one is lost the process says so and
 * exits. All functions may be called from any thread. */
#ifndef MAPREDUCE_LINK_H
#define MAPREDUCE_LINK_H

#include <stdint.h>

#include "base/buf.h"

enum link_service { SERVICE_DFS, SERVICE_SCHEDULE, SERVICE_RESULT, SERVICE_FETCH, SERVICE_COUNT };

/* Appends the reply. It runs on a thread of the link, or on the caller's if the rank calls itself.
 * Only SERVICE_DFS may take long: the others hold up the rank's messages while they run. */
typedef void link_handler(void *context, int caller, struct slice request, struct buf *reply);

struct link;

/* A link of one rank, with no MPI and no threads. */
struct link *mr_link_open_alone(void);
/* Collective. Starts MPI. `serve_dfs` answers SERVICE_DFS from the first moment. */
struct link *mr_link_open_mpi(link_handler *serve_dfs);
/* Once no rank will call another. Finalizing MPI takes 50 ms, and only its launcher needs it. */
void mr_link_close(struct link *link, bool finalize);

int mr_link_rank(const struct link *link);
int mr_link_size(const struct link *link);
const char *mr_link_host(const struct link *link, int rank);

/* Sends another rank a copy, without waiting. It asks for it by its sender and `number`. */
void mr_link_send(struct link *link, int to, uint64_t number, struct slice bytes);
/* Waits for a message, which replaces the contents of `out`. */
void mr_link_receive(struct link *link, int from, uint64_t number, struct buf *out);

/* The caller sees to it that no call is on its way while a handler is changed. */
void mr_link_serve(struct link *link, enum link_service service, link_handler *handler,
                   void *context);

/* Starts a call and returns its ticket, with which the reply must be awaited. The reply replaces
 * the contents of `out`. */
uint64_t mr_link_call(struct link *link, int to, enum link_service service, struct slice request);
void mr_link_await(struct link *link, int from, uint64_t ticket, struct buf *out);

/* Two numbers spread by themselves, a moment late: the sum of all ranks' progress reaches rank 0,
 * and the highest alarm that any rank has raised reaches all. */
void mr_link_add_progress(struct link *link, uint64_t amount);
uint64_t mr_link_progress(struct link *link);
void mr_link_raise_alarm(struct link *link, uint64_t alarm);
uint64_t mr_link_alarm(struct link *link);

#endif
