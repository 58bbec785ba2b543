/* Running a handler and sending what it wrote.
 *
 * A handler pushes text, and libmicrohttpd pulls it. For a long reply, two buffers pass between
 * the handler's thread and the event thread: the handler waits while the other buffer is still
 * being sent, and the connection is suspended while there is nothing to send. A slow client thus
 * holds one sleeping thread and two buffers, and delays nobody. */
#include <assert.h>
#include <stddef.h>

#include "base/memory.h"
#include "net/exchange.h"

/* These two are called with the stream's lock held. */
static void suspend(struct exchange *exchange)
{
    exchange->stream.suspended = true;
    MHD_suspend_connection(exchange->connection);
}

static void resume(struct exchange *exchange)
{
    if (exchange->stream.suspended)
        MHD_resume_connection(exchange->connection);
    exchange->stream.suspended = false;
}

static int hand_over(struct query_output *output, struct error *err)
{
    enum { SHUTDOWN_CHECK_MS = 200 };
    struct exchange *exchange =
        (struct exchange *)((char *)output - offsetof(struct exchange, request.output));
    if (http_needs_thread(&exchange->request))
        return error_set(err, ERR_LIMIT, "the reply is too long for an event thread");

    struct stream *stream = &exchange->stream;
    pthread_mutex_lock(&stream->lock);
    while (stream->ready.size && !stream->client_gone && exchange->server->phase != HTTP_ABORTING)
        watch_wait(&stream->emptied, &stream->lock, SHUTDOWN_CHECK_MS);
    bool cut = stream->client_gone || exchange->server->phase == HTTP_ABORTING;
    if (!cut) {
        struct buf empty = stream->ready;
        stream->ready = output->text;
        output->text = empty;
        exchange->request.started = true;
        resume(exchange);
    }
    pthread_mutex_unlock(&stream->lock);
    return cut ? error_set(err, ERR_IO, "the reply was cut short") : 0;
}

static ssize_t read_stream(void *context, uint64_t position, char *out, size_t room)
{
    (void)position;
    struct exchange *exchange = context;
    struct stream *stream = &exchange->stream;
    pthread_mutex_lock(&stream->lock);
    ssize_t count = (ssize_t)MIN(room, stream->ready.size - stream->sent_bytes);
    if (count) {
        memcpy(out, stream->ready.data + stream->sent_bytes, (size_t)count);
        stream->sent_bytes += (size_t)count;
        if (stream->sent_bytes == stream->ready.size) {
            stream->ready.size = stream->sent_bytes = 0;
            pthread_cond_signal(&stream->emptied);
        }
    } else if (stream->finished) {
        count =
            stream->failed ? MHD_CONTENT_READER_END_WITH_ERROR : MHD_CONTENT_READER_END_OF_STREAM;
    } else {
        suspend(exchange);
    }
    pthread_mutex_unlock(&stream->lock);
    return count;
}

bool http_restart_reply(struct http_request *request)
{
    if (request->started)
        return false;
    request->status = MHD_HTTP_OK;
    request->content_type = "text/plain; charset=utf-8";
    request->output = (struct query_output){ request->output.text, HTTP_CHUNK_BYTES, hand_over };
    request->output.text.size = 0;
    exchange_of(request)->header_count = 0;
    return true;
}

static void write_plain(struct http_request *request, int status, const char *message)
{
    request->status = status;
    buf_printf(&request->output.text, "%s\n", message);
}

/* Returns false if the reply is broken past repair. */
static bool run_handler(struct exchange *exchange)
{
    struct http_request *request = &exchange->request;
    const struct http_options *options = &exchange->server->options;
    struct error err;
    http_restart_reply(request);
    if (options->handle(options->context, request, &err) >= 0)
        return !request->started || hand_over(&request->output, &err) == 0;
    if (!http_restart_reply(request))
        return false;
    write_plain(request, MHD_HTTP_INTERNAL_SERVER_ERROR, err.message);
    return true;
}

static void count_threads(struct http_server *server, int threaded, int running)
{
    pthread_mutex_lock(&server->lock);
    server->threaded_count += threaded;
    server->running_count += running;
    if (server->phase != HTTP_SERVING)
        pthread_cond_broadcast(&server->changed);
    pthread_mutex_unlock(&server->lock);
}

static void *run_thread(void *argument)
{
    struct exchange *exchange = argument;
    bool whole = run_handler(exchange);
    pthread_mutex_lock(&exchange->stream.lock);
    exchange->stream.finished = true;
    exchange->stream.failed = !whole;
    resume(exchange);
    pthread_mutex_unlock(&exchange->stream.lock);
    count_threads(exchange->server, 0, -1);
    return NULL;
}

static bool start_thread(struct exchange *exchange)
{
    struct stream *stream = &exchange->stream;
    *stream =
        (struct stream){ .lock = PTHREAD_MUTEX_INITIALIZER, .emptied = PTHREAD_COND_INITIALIZER };
    /* Counted before the phase is read, so that a shutdown either sees it or is seen. */
    count_threads(exchange->server, 1, 1);
    pthread_mutex_lock(&stream->lock);
    exchange->threaded = true;
    bool started = exchange->server->phase == HTTP_SERVING &&
                   pthread_create(&stream->thread, NULL, run_thread, exchange) == 0;
    if (started)
        suspend(exchange);
    pthread_mutex_unlock(&stream->lock);
    if (!started) {
        exchange->threaded = false;
        count_threads(exchange->server, -1, -1);
    }
    return started;
}

static enum MHD_Result send_reply(struct exchange *exchange)
{
    struct http_request *request = &exchange->request;
    if (exchange->threaded)
        pthread_mutex_lock(&exchange->stream.lock);
    struct MHD_Response *response =
        request->started
            ? MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, HTTP_CHUNK_BYTES, read_stream,
                                                exchange, NULL)
            : MHD_create_response_from_buffer(request->output.text.size, request->output.text.data,
                                              MHD_RESPMEM_PERSISTENT);
    if (exchange->threaded)
        pthread_mutex_unlock(&exchange->stream.lock);
    if (!response)
        return MHD_NO;

    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, request->content_type);
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    for (size_t i = 0; i < exchange->header_count; i++)
        MHD_add_response_header(response, exchange->headers[i][0], exchange->headers[i][1]);
    enum MHD_Result queued =
        MHD_queue_response(exchange->connection, (unsigned)request->status, response);
    MHD_destroy_response(response);
    return queued;
}

enum MHD_Result reply_refuse(struct exchange *exchange, int status, const char *message)
{
    http_restart_reply(&exchange->request);
    write_plain(&exchange->request, status, message);
    return send_reply(exchange);
}

enum MHD_Result reply_answer(struct exchange *exchange)
{
    if (exchange->threaded)
        return send_reply(exchange);
    run_handler(exchange);
    if (!exchange->wants_thread)
        return send_reply(exchange);
    if (start_thread(exchange))
        return MHD_YES;
    return reply_refuse(exchange, MHD_HTTP_SERVICE_UNAVAILABLE, "the server is busy or stopping");
}

void reply_end(struct exchange *exchange)
{
    struct stream *stream = &exchange->stream;
    if (!exchange->threaded)
        return;
    pthread_mutex_lock(&stream->lock);
    stream->client_gone = true;
    pthread_cond_signal(&stream->emptied);
    pthread_mutex_unlock(&stream->lock);
    pthread_join(stream->thread, NULL);
    buf_release(&stream->ready);
    buf_release(&exchange->request.output.text);
    arena_release(&exchange->arena);
    count_threads(exchange->server, -1, 0);
}

const char *http_header(const struct http_request *request, const char *name)
{
    return MHD_lookup_connection_value(exchange_of(request)->connection, MHD_HEADER_KIND, name);
}

void http_add_header(struct http_request *request, const char *name, const char *value)
{
    struct exchange *exchange = exchange_of(request);
    assert(exchange->header_count < HTTP_MAX_REPLY_HEADERS && !request->started);
    exchange->headers[exchange->header_count][0] = name;
    exchange->headers[exchange->header_count++][1] = value;
}

bool http_needs_thread(struct http_request *request)
{
    struct exchange *exchange = exchange_of(request);
    exchange->wants_thread = !exchange->threaded;
    return exchange->wants_thread;
}

int http_flush(struct http_request *request, struct error *err)
{
    struct query_output *output = &request->output;
    return output->text.size < output->drain_bytes ? 0 : hand_over(output, err);
}

bool http_stopping(const struct http_request *request)
{
    return exchange_of(request)->server->phase != HTTP_SERVING;
}
