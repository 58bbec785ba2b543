/* The list of open connections. libmicrohttpd drops a client that falls silent, but would keep for
 * ever one that sends a byte now and then. */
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

void *watch_for_slow_clients(void *argument)
{
    struct http_server *server = argument;
    pthread_mutex_lock(&server->lock);
    while (server->phase != HTTP_ABORTING) {
        double too_early_s = clock_monotonic_s() - server->options.patience_s;
        for (struct exchange *each = server->connections; each; each = each->next) {
            double since_s = each->waiting_since_s;
            /* A socket stays open for as long as it is in the list. */
            if (since_s > 0 && since_s < too_early_s)
                shutdown(each->socket, SHUT_RDWR);
        }
        watch_wait(&server->changed, &server->lock, 1000);
    }
    pthread_mutex_unlock(&server->lock);
    return NULL;
}

int http_connection_count(const struct http_request *request)
{
    struct http_server *server = exchange_of(request)->server;
    pthread_mutex_lock(&server->lock);
    int count = server->connection_count;
    pthread_mutex_unlock(&server->lock);
    return count;
}
