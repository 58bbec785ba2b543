/* Accepting connections, and keeping their list. libmicrohttpd could do both, but it gives a burst
 * of clients to whichever event thread wakes first, and keeps for ever one who sends a byte now and
 * then. */
#include <errno.h>
#include <poll.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "net/exchange.h"

static struct exchange *add_connection(struct http_server *server,
                                       struct MHD_Connection *connection)
{
    struct exchange *exchange = xcalloc(1, sizeof *exchange);
    exchange->server = server;
    exchange->connection = connection;
    exchange->socket =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    exchange->waiting_since_s = clock_monotonic_s();

    pthread_mutex_lock(&server->lock);
    exchange->next = server->connections;
    if (exchange->next)
        exchange->next->previous = exchange;
    server->connections = exchange;
    server->connection_count++;
    pthread_mutex_unlock(&server->lock);
    return exchange;
}

static void remove_connection(struct http_server *server, struct exchange *exchange)
{
    pthread_mutex_lock(&server->lock);
    *(exchange->previous ? &exchange->previous->next : &server->connections) = exchange->next;
    if (exchange->next)
        exchange->next->previous = exchange->previous;
    server->connection_count--;
    pthread_mutex_unlock(&server->lock);

    buf_release(&exchange->request.output.text);
    arena_release(&exchange->arena);
    free(exchange);
}

void watch_connection(void *server, struct MHD_Connection *connection, void **exchange,
                      enum MHD_ConnectionNotificationCode event)
{
    if (event == MHD_CONNECTION_NOTIFY_STARTED)
        *exchange = add_connection(server, connection);
    else
        remove_connection(server, *exchange);
}

void watch_wait(pthread_cond_t *condition, pthread_mutex_t *lock, int milliseconds)
{
    int64_t until_ms = clock_wall_ms() + milliseconds;
    struct timespec until = { until_ms / 1000, until_ms % 1000 * 1000000 };
    pthread_cond_timedwait(condition, lock, &until);
}

static void drop_slow_clients(struct http_server *server)
{
    double too_early_s = clock_monotonic_s() - server->options.patience_s;
    pthread_mutex_lock(&server->lock);
    for (struct exchange *each = server->connections; each; each = each->next) {
        double since_s = each->waiting_since_s;
        /* A socket stays open for as long as it is in the list. */
        if (since_s > 0 && since_s < too_early_s)
            shutdown(each->socket, SHUT_RDWR);
    }
    pthread_mutex_unlock(&server->lock);
}

/* Returns false if there is no room for another client just now. */
static bool accept_client(struct http_server *server)
{
    if (server->connection_count >= HTTP_MAX_CONNECTIONS)
        return false;
    struct sockaddr_storage address;
    socklen_t size = sizeof address;
    int client = accept4(server->listener.socket, (struct sockaddr *)&address, &size,
                         SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (client < 0)
        return errno == EAGAIN || errno == ECONNABORTED;
    return MHD_add_connection(server->daemon, client, (struct sockaddr *)&address, size) == MHD_YES;
}

void *watch_clients(void *context)
{
    enum { SWEEP_MS = 1000, FULL_PAUSE_MS = 20 };
    struct http_server *server = context;
    struct pollfd listener = { server->listener.socket, .events = POLLIN };
    for (double swept_s = 0; server->phase == HTTP_SERVING;) {
        if (poll(&listener, 1, SWEEP_MS) > 0 && !accept_client(server))
            poll(NULL, 0, FULL_PAUSE_MS);
        if (clock_monotonic_s() - swept_s > SWEEP_MS / 1e3) {
            drop_slow_clients(server);
            swept_s = clock_monotonic_s();
        }
    }
    return NULL;
}

int http_connection_count(const struct http_request *request)
{
    return exchange_of(request)->server->connection_count;
}
