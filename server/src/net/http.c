/* Starting and stopping the daemon, and taking requests in. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/cpu.h"
#include "base/memory.h"
#include "net/exchange.h"

enum { MOST_EVENT_THREADS = 16, SHUTDOWN_GRACE_S = 3, DEFAULT_PATIENCE_S = 30, BODIES_AT_ONCE = 4 };

static void *begin_request(void *server, const char *uri, struct MHD_Connection *connection)
{
    (void)server;
    struct exchange *exchange =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    exchange->request = (struct http_request){
        .uri = arena_copy(&exchange->arena, slice_from(uri ? uri : "")).data,
        .arena = &exchange->arena,
        .output.text = exchange->request.output.text,
    };
    return exchange;
}

static void drop_body(struct exchange *exchange)
{
    if (exchange->body.size)
        exchange->server->body_bytes -= exchange->body.size;
    buf_release(&exchange->body);
}

static void end_request(void *context, struct MHD_Connection *connection, void **state,
                        enum MHD_RequestTerminationCode reason)
{
    (void)connection, (void)reason;
    const struct http_options *options = &((struct http_server *)context)->options;
    struct exchange *exchange = *state;
    if (!exchange)
        return;
    reply_end(exchange);
    double now_s = clock_monotonic_s();
    if (options->observe && exchange->request.status)
        options->observe(options->context, &exchange->request, now_s - exchange->begun_s);

    arena_reset(&exchange->arena);
    drop_body(exchange);
    exchange->begun_s = 0;
    exchange->body_refusal = 0;
    exchange->wants_thread = exchange->threaded = false;
    exchange->waiting_since_s = now_s;
}

/* A page from anywhere can reach a loopback port by pointing a name of its own at 127.0.0.1. Its
 * requests still carry that name. */
static bool is_own_host(const struct http_server *server, const char *header)
{
    if (!server->listener.loopback || !header)
        return true;
    const char *colon = strrchr(header, ':');
    bool has_port = colon && !colon[1 + strspn(colon + 1, "0123456789")];
    struct slice host = slice_of(header, has_port ? (size_t)(colon - header) : strlen(header));
    for (const char *const *name = server->options.allowed_hosts; name && *name; name++) {
        if (strlen(*name) == host.size && !strncasecmp(*name, host.data, host.size))
            return true;
    }
    return listener_is_loopback(host);
}

static enum MHD_Result refuse_body(struct exchange *exchange, int status)
{
    const char *message = "the server is receiving too much at once; try again";
    if (status == MHD_HTTP_CONTENT_TOO_LARGE)
        message = arena_printf(&exchange->arena, "a request's body may have at most %zu bytes",
                               exchange->server->options.max_body_bytes);
    return reply_refuse(exchange, status, message);
}

static enum MHD_Result check_head(struct exchange *exchange)
{
    const struct http_server *server = exchange->server;
    if (!is_own_host(server, http_header(&exchange->request, MHD_HTTP_HEADER_HOST)))
        return reply_refuse(exchange, MHD_HTTP_FORBIDDEN,
                            "this server answers only to localhost; --allow-host adds a name to "
                            "those that the Host header may give");
    const char *length = http_header(&exchange->request, MHD_HTTP_HEADER_CONTENT_LENGTH);
    if (length && strtoumax(length, NULL, 10) > server->options.max_body_bytes)
        return refuse_body(exchange, MHD_HTTP_CONTENT_TOO_LARGE);
    /* Replying now, before libmicrohttpd knows that no body follows, would close the connection. */
    return MHD_YES;
}

/* No reply can be sent during an upload, so a chunked body past the limit is read and dropped: for
 * as long as the watchdog allows. */
static void take_body(struct exchange *exchange, const char *data, size_t size)
{
    struct http_server *server = exchange->server;
    if (exchange->body_refusal)
        return;
    buf_append(&exchange->body, data, size);
    size_t total_bytes = atomic_fetch_add(&server->body_bytes, size) + size;
    if (exchange->body.size > server->options.max_body_bytes)
        exchange->body_refusal = MHD_HTTP_CONTENT_TOO_LARGE;
    else if (total_bytes > BODIES_AT_ONCE * server->options.max_body_bytes)
        exchange->body_refusal = MHD_HTTP_SERVICE_UNAVAILABLE;
    if (exchange->body_refusal) {
        exchange->waiting_since_s = clock_monotonic_s();
        drop_body(exchange);
    }
}

static enum MHD_Result add_field(void *cursor, enum MHD_ValueKind kind, const char *name,
                                 size_t name_size, const char *value, size_t value_size)
{
    (void)kind;
    struct http_field **next = cursor;
    *(*next)++ = (struct http_field){ { name, name_size }, { value ? value : "", value_size } };
    return MHD_YES;
}

static void read_query(struct exchange *exchange)
{
    struct http_request *request = &exchange->request;
    request->query_count = (size_t)MHD_get_connection_values_n(exchange->connection,
                                                               MHD_GET_ARGUMENT_KIND, NULL, NULL);
    struct http_field *next = ARENA_ARRAY(request->arena, struct http_field, request->query_count);
    request->query = next;
    MHD_get_connection_values_n(exchange->connection, MHD_GET_ARGUMENT_KIND, add_field, &next);
}

/* Called for the head, for each piece of the body, at the end, and when a thread has a reply. */
static enum MHD_Result advance_request(void *server, struct MHD_Connection *connection,
                                       const char *path, const char *method, const char *version,
                                       const char *upload, size_t *upload_size, void **state)
{
    (void)server, (void)connection, (void)version;
    struct exchange *exchange = *state;
    if (exchange->begun_s == 0) {
        exchange->begun_s = clock_monotonic_s();
        exchange->waiting_since_s = 0;
        exchange->request.method = method;
        exchange->request.path = path;
        read_query(exchange);
        return check_head(exchange);
    }
    if (*upload_size) {
        take_body(exchange, upload, *upload_size);
        *upload_size = 0;
        return MHD_YES;
    }
    if (exchange->body_refusal)
        return refuse_body(exchange, exchange->body_refusal);
    if (!exchange->threaded)
        exchange->request.body = buf_slice(&exchange->body);
    return reply_answer(exchange);
}

/* Not epoll: with that, a thread of libmicrohttpd 0.9.75 stalls once 128 of its connections are
 * ready together. */
static struct MHD_Daemon *start_daemon(struct http_server *server)
{
    /* clang-format off */
    return MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME | MHD_USE_NO_LISTEN_SOCKET,
        0, NULL, NULL, advance_request, server,
        MHD_OPTION_THREAD_POOL_SIZE, (unsigned)MIN(MAX(cpu_count(), 2), MOST_EVENT_THREADS),
        MHD_OPTION_CONNECTION_LIMIT, 4U * HTTP_MAX_CONNECTIONS, /* watch.c stops sooner */
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)HTTP_MAX_HEAD_BYTES,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)server->options.patience_s,
        MHD_OPTION_NOTIFY_CONNECTION, watch_connection, server,
        MHD_OPTION_URI_LOG_CALLBACK, begin_request, server,
        MHD_OPTION_NOTIFY_COMPLETED, end_request, server,
        MHD_OPTION_END);
    /* clang-format on */
}

int http_start(const struct http_options *options, struct http_server **out, struct error *err)
{
    struct listener listener;
    TRY(listener_open(&listener, options->bind, options->port, err));
    struct http_server *server = xmalloc(sizeof *server);
    *server = (struct http_server){ *options, listener, .lock = PTHREAD_MUTEX_INITIALIZER,
                                    .changed = PTHREAD_COND_INITIALIZER };
    if (!options->patience_s)
        server->options.patience_s = DEFAULT_PATIENCE_S;
    snprintf(server->url, sizeof server->url, "http://%s", listener.address);

    server->daemon = start_daemon(server);
    if (server->daemon && !pthread_create(&server->watchdog, NULL, watch_clients, server)) {
        *out = server;
        return 0;
    }
    MHD_stop_daemon(server->daemon);
    close(server->listener.socket);
    free(server);
    return error_set(err, ERR_IO, "cannot start the threads that serve %s", listener.address);
}

void http_stop(struct http_server *server)
{
    if (!server)
        return;
    double deadline_s = clock_monotonic_s() + SHUTDOWN_GRACE_S;
    pthread_mutex_lock(&server->lock);
    server->phase = HTTP_FINISHING;
    shutdown(server->listener.socket, SHUT_RDWR);
    while (server->threaded_count && clock_monotonic_s() < deadline_s)
        watch_wait(&server->changed, &server->lock, 100);

    /* The daemon may not stop with a connection suspended, as one is only while its thread runs. */
    server->phase = HTTP_ABORTING;
    while (server->running_count)
        pthread_cond_wait(&server->changed, &server->lock);
    pthread_mutex_unlock(&server->lock);

    pthread_join(server->watchdog, NULL);
    MHD_stop_daemon(server->daemon);
    close(server->listener.socket);
    free(server);
}

const char *http_url(const struct http_server *server)
{
    return server->url;
}
