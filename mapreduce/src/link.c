/* One thread, the courier, makes every MPI call. It answers other ranks while this one computes,
 * and it sleeps between polls, where a blocking MPI call would burn a core. The longer nothing has
 * happened, the longer it sleeps. A second thread, the porter, serves the slow disk requests.
 *
 * Rank 0 and each other rank exchange pulses. They carry progress and the alarm, and their absence
 * is the only sign of a cut link, on which MPI would wait for ever. */
#include "link.h"

#include <stdatomic.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/memory.h"
#include "threads.h"
#include "wire.h"

/* A request's tag is its service. */
enum { TAG_REPLY = SERVICE_COUNT, TAG_PLAIN, TAG_PULSE };

enum { MIN_SLEEP_US = 40, MAX_SLEEP_US = 1000, MAX_SPARES = 8, MAX_SPARE_BYTES = 8 << 20 };

static const double PULSE_S = 0.1, DEFAULT_TIMEOUT_S = 30;

struct queue {
    struct message *first, *last;
};

struct peer {
    double heard_s;
    uint64_t progress;
};

struct link {
    struct wire wire; /* the courier's, but for rank, size and hosts */
    bool uses_mpi;
    pthread_t courier, porter;
    atomic_uint_fast64_t tickets, progress, alarm;

    /* The courier's own. */
    struct peer *peers;
    double timeout_s, active_s, pulsed_s;
    uint64_t alarm_sent;

    pthread_mutex_t mutex; /* guards the rest */
    pthread_cond_t posted, delivered, requested;
    struct queue outbox, inbox, disk_requests;
    struct message *spares; /* kept for their memory, which is slow to touch first */
    int spare_count, waiting;
    bool started, closing, finalize;
    struct service {
        link_handler *handler;
        void *context;
    } services[SERVICE_COUNT];
};

static void enqueue(struct link *link, struct queue *queue, pthread_cond_t *changed,
                    struct message *message)
{
    message->next = NULL;
    pthread_mutex_lock(&link->mutex);
    *(queue->first ? &queue->last->next : &queue->first) = message;
    queue->last = message;
    pthread_mutex_unlock(&link->mutex);
    pthread_cond_broadcast(changed);
}

static struct message *new_message(void *context)
{
    struct link *link = context;
    pthread_mutex_lock(&link->mutex);
    struct message *message = link->spares;
    if (message) {
        link->spares = message->next;
        link->spare_count--;
    }
    pthread_mutex_unlock(&link->mutex);
    return message ? message : xcalloc(1, sizeof *message);
}

static void free_messages(struct message *message)
{
    for (struct message *next; message; message = next) {
        next = message->next;
        buf_release(&message->bytes);
        free(message);
    }
}

static void recycle(void *context, struct message *message)
{
    struct link *link = context;
    message->bytes.size = 0;
    pthread_mutex_lock(&link->mutex);
    bool keep = link->spare_count < MAX_SPARES && message->bytes.capacity <= MAX_SPARE_BYTES;
    message->next = keep ? link->spares : NULL;
    if (keep) {
        link->spares = message;
        link->spare_count++;
    }
    pthread_mutex_unlock(&link->mutex);
    if (!keep)
        free_messages(message);
}

static struct message *address(struct link *link, int to, int tag, uint64_t number)
{
    struct message *message = new_message(link);
    message->peer = to;
    message->tag = tag;
    message->number = number;
    return message;
}

static void answer(struct link *link, struct message *request)
{
    pthread_mutex_lock(&link->mutex);
    struct service service = link->services[request->tag];
    pthread_mutex_unlock(&link->mutex);

    struct message *reply = address(link, request->peer, TAG_REPLY, request->number);
    service.handler(service.context, request->peer, buf_slice(&request->bytes), &reply->bytes);
    recycle(link, request);
    if (reply->peer == link->wire.rank)
        enqueue(link, &link->inbox, &link->delivered, reply);
    else
        enqueue(link, &link->outbox, &link->posted, reply);
}

static void post(struct link *link, int to, int tag, uint64_t number, struct slice bytes)
{
    struct message *message = address(link, to, tag, number);
    buf_add(&message->bytes, bytes);
    if (to == link->wire.rank)
        answer(link, message);
    else
        enqueue(link, &link->outbox, &link->posted, message);
}

static struct message *remove_match(struct queue *queue, int from, int tag, uint64_t number)
{
    struct message *previous = NULL;
    for (struct message *at = queue->first; at; previous = at, at = at->next) {
        if (at->peer != from || at->tag != tag || at->number != number)
            continue;
        *(previous ? &previous->next : &queue->first) = at->next;
        if (queue->last == at)
            queue->last = previous;
        return at;
    }
    return NULL;
}

static void collect(struct link *link, int from, int tag, uint64_t number, struct buf *out)
{
    struct message *message;
    pthread_mutex_lock(&link->mutex);
    while (!(message = remove_match(&link->inbox, from, tag, number))) {
        link->waiting++;
        pthread_cond_signal(&link->posted);
        pthread_cond_wait(&link->delivered, &link->mutex);
        link->waiting--;
    }
    pthread_mutex_unlock(&link->mutex);

    struct buf old = *out;
    *out = message->bytes;
    message->bytes = old;
    recycle(link, message);
}

static void on_received(void *context, struct message *message)
{
    struct link *link = context;
    struct peer *peer = &link->peers[message->peer];
    peer->heard_s = clock_monotonic_s();
    if (message->tag == TAG_PULSE) {
        uint64_t progress = load_u64(message->bytes.data);
        if (link->wire.rank == 0 && progress > peer->progress) {
            link->progress += progress - peer->progress;
            peer->progress = progress;
        }
        mr_link_raise_alarm(link, message->number);
        recycle(link, message);
        return;
    }
    link->active_s = peer->heard_s;
    if (message->tag == SERVICE_DFS)
        enqueue(link, &link->disk_requests, &link->requested, message);
    else if (message->tag < SERVICE_COUNT)
        answer(link, message);
    else
        enqueue(link, &link->inbox, &link->delivered, message);
}

static void exchange_pulses(struct link *link, double now_s)
{
    const struct wire *wire = &link->wire;
    /* If this process was suspended, the silence was its own. */
    bool was_suspended = now_s - link->pulsed_s > link->timeout_s / 2;
    link->pulsed_s = now_s;
    link->alarm_sent = link->alarm;

    for (int rank = wire->rank ? 0 : 1; rank < (wire->rank ? 1 : wire->size); rank++) {
        struct peer *peer = &link->peers[rank];
        if (was_suspended || !strcmp(wire->hosts[rank], wire->hosts[wire->rank]))
            peer->heard_s = now_s;
        if (now_s - peer->heard_s > link->timeout_s) {
            fprintf(stderr, "isobar: lost contact with rank %d on %s, silent for %g s\n", rank,
                    wire->hosts[rank], link->timeout_s);
            _exit(1);
        }
        struct message *pulse = address(link, rank, TAG_PULSE, link->alarm_sent);
        write_u64(&pulse->bytes, link->progress);
        mr_wire_send(&link->wire, pulse);
    }
}

/* Sleeps unless there is mail to send, and then sends it. Returns false when the link is done. */
static bool send_or_sleep(struct link *link, bool may_sleep)
{
    bool busy = mr_wire_is_busy(&link->wire, TAG_PULSE);
    double quiet_us = (clock_monotonic_s() - link->active_s) * 1e6;

    pthread_mutex_lock(&link->mutex);
    if (may_sleep && !link->outbox.first) {
        /* Polling takes nothing from a worker that is only waiting for it. */
        double sleep_us = quiet_us / (link->waiting ? 16 : 2);
        sleep_us = busy ? MIN(sleep_us, 4 * MIN_SLEEP_US) : MIN(sleep_us, MAX_SLEEP_US);
        wait_at_most(&link->posted, &link->mutex, (long)MAX(sleep_us, MIN_SLEEP_US));
    }
    struct message *message = link->outbox.first;
    link->outbox.first = NULL;
    bool done = link->closing && !message && !busy;
    pthread_mutex_unlock(&link->mutex);

    for (struct message *next; message; message = next) {
        next = message->next;
        mr_wire_send(&link->wire, message);
        link->active_s = clock_monotonic_s();
    }
    return !done;
}

static void *run_courier(void *context)
{
    struct link *link = context;
    const struct wire_client client = { new_message, on_received, recycle, link };
    mr_wire_init(&link->wire);
    prctl(PR_SET_TIMERSLACK, 10000L); /* nanoseconds; the default would double the short sleeps */
    link->peers = xcalloc(link->wire.size, sizeof *link->peers);
    link->active_s = clock_monotonic_s();
    link->pulsed_s = -link->timeout_s;

    pthread_mutex_lock(&link->mutex);
    link->started = true;
    pthread_cond_broadcast(&link->delivered);
    pthread_mutex_unlock(&link->mutex);

    while (send_or_sleep(link, !mr_wire_poll(&link->wire, &client))) {
        double now_s = clock_monotonic_s();
        if (now_s - link->pulsed_s >= PULSE_S || link->alarm != link->alarm_sent)
            exchange_pulses(link, now_s);
    }
    mr_wire_release(&link->wire, &client, link->finalize);
    return NULL;
}

static void *run_porter(void *context)
{
    struct link *link = context;
    for (;;) {
        pthread_mutex_lock(&link->mutex);
        while (!link->disk_requests.first && !link->closing)
            pthread_cond_wait(&link->requested, &link->mutex);
        struct message *request = link->disk_requests.first;
        if (request)
            link->disk_requests.first = request->next;
        pthread_mutex_unlock(&link->mutex);
        if (!request)
            return NULL;
        answer(link, request);
    }
}

struct link *mr_link_open_alone(void)
{
    struct link *link = xmalloc(sizeof *link);
    *link = (struct link){ .wire.size = 1,
                           .mutex = PTHREAD_MUTEX_INITIALIZER,
                           .posted = PTHREAD_COND_INITIALIZER,
                           .delivered = PTHREAD_COND_INITIALIZER,
                           .requested = PTHREAD_COND_INITIALIZER };
    return link;
}

struct link *mr_link_open_mpi(link_handler *serve_dfs)
{
    struct link *link = mr_link_open_alone();
    link->uses_mpi = true;
    mr_link_serve(link, SERVICE_DFS, serve_dfs, NULL);
    const char *timeout = getenv("ISOBAR_PEER_TIMEOUT");
    double timeout_s = timeout ? strtod(timeout, NULL) : 0;
    link->timeout_s = timeout_s >= 1 ? timeout_s : DEFAULT_TIMEOUT_S;

    link->courier = start_thread(run_courier, link);
    link->porter = start_thread(run_porter, link);
    pthread_mutex_lock(&link->mutex);
    while (!link->started)
        pthread_cond_wait(&link->delivered, &link->mutex);
    pthread_mutex_unlock(&link->mutex);
    return link;
}

void mr_link_close(struct link *link, bool finalize)
{
    if (link->uses_mpi) {
        pthread_mutex_lock(&link->mutex);
        link->closing = true;
        link->finalize = finalize;
        pthread_cond_signal(&link->posted);
        pthread_cond_signal(&link->requested);
        pthread_mutex_unlock(&link->mutex);
        pthread_join(link->porter, NULL);
        pthread_join(link->courier, NULL);
    }
    free_messages(link->spares);
    free(link->peers);
    free(link);
}

int mr_link_rank(const struct link *link)
{
    return link->wire.rank;
}

int mr_link_size(const struct link *link)
{
    return link->wire.size;
}

const char *mr_link_host(const struct link *link, int rank)
{
    return link->uses_mpi ? link->wire.hosts[rank] : "localhost";
}

void mr_link_send(struct link *link, int to, uint64_t number, struct slice bytes)
{
    post(link, to, TAG_PLAIN, number, bytes);
}

void mr_link_receive(struct link *link, int from, uint64_t number, struct buf *out)
{
    collect(link, from, TAG_PLAIN, number, out);
}

void mr_link_serve(struct link *link, enum link_service service, link_handler *handler,
                   void *context)
{
    pthread_mutex_lock(&link->mutex);
    link->services[service] = (struct service){ handler, context };
    pthread_mutex_unlock(&link->mutex);
}

uint64_t mr_link_call(struct link *link, int to, enum link_service service, struct slice request)
{
    uint64_t ticket = ++link->tickets;
    post(link, to, (int)service, ticket, request);
    return ticket;
}

void mr_link_await(struct link *link, int from, uint64_t ticket, struct buf *out)
{
    collect(link, from, TAG_REPLY, ticket, out);
}

void mr_link_add_progress(struct link *link, uint64_t amount)
{
    link->progress += amount;
}

uint64_t mr_link_progress(struct link *link)
{
    return link->progress;
}

void mr_link_raise_alarm(struct link *link, uint64_t alarm)
{
    uint_fast64_t seen = link->alarm;
    while (seen < alarm && !atomic_compare_exchange_weak(&link->alarm, &seen, alarm))
        continue;
}

uint64_t mr_link_alarm(struct link *link)
{
    return link->alarm;
}
