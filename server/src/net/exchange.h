/* The state that http.c, reply.c and watch.c share. */
#ifndef SERVER_NET_EXCHANGE_H
#define SERVER_NET_EXCHANGE_H

#include <microhttpd.h>
#include <pthread.h>
#include <stdatomic.h>

#include "net/http.h"
#include "net/listener.h"

enum {
    HTTP_MAX_CONNECTIONS = 1024,
    HTTP_MAX_HEAD_BYTES = 32 << 10,
    HTTP_CHUNK_BYTES = 128 << 10,
    HTTP_MAX_REPLY_HEADERS = 8,
};

enum http_phase {
    HTTP_SERVING,
    HTTP_FINISHING, /* no request may take a thread */
    HTTP_ABORTING,  /* and those that have one fail at their next write */
};

struct http_server {
    struct http_options options;
    struct listener listener;
    char url[96];
    struct MHD_Daemon *daemon;
    _Atomic enum http_phase phase;
    atomic_size_t body_bytes; /* of all requests */

    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct exchange *connections;
    atomic_int connection_count;
    int threaded_count; /* requests that took a thread and are not over */
    int running_count;  /* of those, the ones whose thread still runs */
    pthread_t watchdog;
};

/* Between a handler's thread and the event thread that sends what it writes. */
struct stream {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t emptied;
    struct buf ready;
    size_t sent_bytes; /* of `ready` */
    bool suspended, finished, failed, client_gone;
};

/* A connection, and its current request. Its memory serves one request after another. */
struct exchange {
    struct http_request request; /* first, so that either leads to the other */
    struct http_server *server;
    struct MHD_Connection *connection;
    struct exchange *previous, *next;
    int socket;
    _Atomic double waiting_since_s; /* for a request's head, or 0 while it has one */

    struct arena arena;
    struct buf body;
    const char *headers[HTTP_MAX_REPLY_HEADERS][2];
    size_t header_count;
    double begun_s;   /* 0 until the head is whole */
    int body_refusal; /* the status to answer with, once the body has been dropped */
    bool wants_thread, threaded;
    struct stream stream;
};

static inline struct exchange *exchange_of(const struct http_request *request)
{
    return (struct exchange *)request;
}

/* reply.c */

/* Runs the handler and queues its reply. Called again once a thread has something to send. */
enum MHD_Result reply_answer(struct exchange *exchange);
enum MHD_Result reply_refuse(struct exchange *exchange, int status, const char *message);
/* Waits for the request's thread, if it took one. */
void reply_end(struct exchange *exchange);

/* watch.c */

/* libmicrohttpd's notice that a connection has opened or closed. */
void watch_connection(void *server, struct MHD_Connection *connection, void **exchange,
                      enum MHD_ConnectionNotificationCode event);
/* A thread that accepts clients, and drops those who trickle a request, while the server serves. */
void *watch_clients(void *context);

/* Waits on a condition of the real-time clock for at most this long. */
void watch_wait(pthread_cond_t *condition, pthread_mutex_t *lock, int milliseconds);

#endif
