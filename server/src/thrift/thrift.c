/* Connections. Clients pool a few and keep them for days, and a call may wait for the disk, so each
 * has a thread that reads a message, answers it, and reads the next. An idle connection is never
 * closed. One that sends something unreadable gets an exception and is then closed, since nothing
 * says where its next message begins. */
#include "thrift/thrift.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "net/listener.h"
#include "thrift/call.h"

enum {
    MAX_CONNECTIONS = 1024,
    MAX_HELD_BYTES = 4 * THRIFT_MAX_BYTES, /* by the requests of all connections */
    KEPT_BYTES = 8 << 20,                  /* a connection frees larger buffers between calls */
    READ_BYTES = 64 << 10,
    STALL_MS = 60000, /* of silence in the middle of a message */
    LINGER_MS = 2000,
};

struct thrift_server {
    const struct gateway *gateway;
    struct listener listener;
    pthread_t acceptor;
    atomic_bool stopping;
    atomic_size_t held_bytes;

    pthread_mutex_t lock;
    pthread_cond_t closed;
    struct connection *connections[MAX_CONNECTIONS];
};

struct connection {
    struct thrift_server *server;
    size_t place; /* in `connections` */
    int socket;
    bool ended; /* by the client or the network */
    struct buf input, reply;
    struct arena arena;
};

/* ---- One connection ---- */

static bool becomes_readable(int socket, int timeout_ms)
{
    return poll(&(struct pollfd){ .fd = socket, .events = POLLIN }, 1, timeout_ms) != 0;
}

static int receive_more(void *context, struct buf *input, struct error *err)
{
    struct connection *self = context;
    if (input->size > READ_BYTES && self->server->held_bytes > MAX_HELD_BYTES)
        return error_set(err, ERR_LIMIT, "The server is receiving too much at once; try again");
    if (input->size && !becomes_readable(self->socket, STALL_MS))
        return error_set(err, ERR_LIMIT, "The rest of a message did not come within %d seconds",
                         STALL_MS / 1000);
    ssize_t count = recv(self->socket, buf_reserve(input, READ_BYTES), READ_BYTES, 0);
    if (count < 0 && errno == EINTR)
        return 0;
    self->ended = count <= 0;
    if (self->ended)
        return error_set(err, ERR_IO, "The connection has ended");
    input->size += (size_t)count;
    self->server->held_bytes += (size_t)count;
    return 0;
}

static bool send_all(int socket, struct slice bytes)
{
    while (bytes.size) {
        ssize_t count = send(socket, bytes.data, bytes.size, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return false;
        bytes = slice_skip(bytes, (size_t)MAX(count, 0));
    }
    return true;
}

static void drop_input(struct connection *self, size_t size)
{
    struct buf *input = &self->input;
    self->server->held_bytes -= size;
    input->size -= size;
    if (input->size)
        memmove(input->data, input->data + size, input->size);
    else if (input->capacity > KEPT_BYTES)
        buf_release(input);
}

/* Closing with unread input would reset the connection, and the client could miss the reason. */
static void refuse(struct connection *self, const struct thrift_message *request,
                   const char *reason)
{
    thrift_refuse(&self->reply, request, reason);
    drop_input(self, self->input.size);
    send_all(self->socket, buf_slice(&self->reply));
    shutdown(self->socket, SHUT_WR);
    double deadline_s = clock_monotonic_s() + LINGER_MS / 1000.0;
    while (clock_monotonic_s() < deadline_s && becomes_readable(self->socket, LINGER_MS) &&
           recv(self->socket, buf_reserve(&self->input, READ_BYTES), READ_BYTES, 0) > 0)
        continue;
}

static bool serve_call(struct connection *self)
{
    struct thrift_message request;
    struct error err;
    if (thrift_receive(&self->input, receive_more, self, &request, &err) < 0) {
        if (!self->ended)
            refuse(self, &request, err.message);
        return false;
    }
    thrift_answer(
        &(struct thrift_call){ self->server->gateway, &self->arena, .reply = &self->reply },
        &request);
    drop_input(self, request.size);
    (self->arena.used_bytes > KEPT_BYTES ? arena_release : arena_reset)(&self->arena);
    bool sent = send_all(self->socket, buf_slice(&self->reply));
    if (self->reply.capacity > KEPT_BYTES)
        buf_release(&self->reply);
    return sent;
}

static void close_connection(struct connection *self)
{
    struct thrift_server *server = self->server;
    drop_input(self, self->input.size);
    buf_release(&self->input);
    buf_release(&self->reply);
    arena_release(&self->arena);
    pthread_mutex_lock(&server->lock);
    close(self->socket);
    server->connections[self->place] = NULL;
    free(self);
    pthread_cond_signal(&server->closed);
    pthread_mutex_unlock(&server->lock);
}

static void *serve_connection(void *connection)
{
    while (serve_call(connection))
        continue;
    close_connection(connection);
    return NULL;
}

/* ---- Accepting ---- */

static struct connection *add_connection(struct thrift_server *server, int socket)
{
    struct connection *connection = NULL;
    pthread_mutex_lock(&server->lock);
    for (size_t i = 0; !connection && i < MAX_CONNECTIONS; i++) {
        if (!server->connections[i]) {
            connection = server->connections[i] = xmalloc(sizeof *connection);
            *connection = (struct connection){ server, i, .socket = socket };
        }
    }
    pthread_mutex_unlock(&server->lock);
    return connection;
}

static void turn_away(int socket)
{
    struct buf reply = { 0 };
    thrift_refuse(&reply, &(struct thrift_message){ 0 }, "The server has too many connections");
    send_all(socket, buf_slice(&reply));
    buf_release(&reply);
    close(socket);
}

static void start_connection(struct thrift_server *server, int socket)
{
    int on = 1;
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    setsockopt(socket, SOL_SOCKET, SO_KEEPALIVE, &on, sizeof on);
    struct connection *connection = add_connection(server, socket);
    pthread_t thread;
    if (!connection)
        turn_away(socket);
    else if (pthread_create(&thread, NULL, serve_connection, connection) == 0)
        pthread_detach(thread);
    else
        close_connection(connection);
}

static void *accept_connections(void *argument)
{
    enum { OUT_OF_DESCRIPTORS_MS = 100 };
    struct thrift_server *server = argument;
    while (becomes_readable(server->listener.socket, -1) && !server->stopping) {
        int socket = accept4(server->listener.socket, NULL, NULL, SOCK_CLOEXEC);
        if (socket >= 0)
            start_connection(server, socket);
        else if (errno != EAGAIN)
            poll(NULL, 0, OUT_OF_DESCRIPTORS_MS);
    }
    return NULL;
}

int thrift_start(const struct gateway *gateway, const char *bind, int port,
                 struct thrift_server **out, struct error *err)
{
    struct listener listener;
    TRY(listener_open(&listener, bind, port, err));
    struct thrift_server *server = xmalloc(sizeof *server);
    *server = (struct thrift_server){ gateway, listener, .lock = PTHREAD_MUTEX_INITIALIZER,
                                      .closed = PTHREAD_COND_INITIALIZER };
    if (pthread_create(&server->acceptor, NULL, accept_connections, server) != 0) {
        close(listener.socket);
        free(server);
        return error_set(err, ERR_IO, "cannot start the thread that serves %s", listener.address);
    }
    *out = server;
    return 0;
}

/* Called with the lock held. Returns whether there are any. */
static bool shut_connections(struct thrift_server *server, int how)
{
    bool any = false;
    for (size_t i = 0; i < MAX_CONNECTIONS; i++) {
        if (server->connections[i]) {
            shutdown(server->connections[i]->socket, how);
            any = true;
        }
    }
    return any;
}

void thrift_stop(struct thrift_server *server)
{
    if (!server)
        return;
    server->stopping = true;
    shutdown(server->listener.socket, SHUT_RDWR); /* wakes the acceptor */
    pthread_join(server->acceptor, NULL);
    close(server->listener.socket);

    /* Calls under way get a moment to send their replies. */
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += LINGER_MS / 1000;
    pthread_mutex_lock(&server->lock);
    while (shut_connections(server, SHUT_RD) &&
           pthread_cond_timedwait(&server->closed, &server->lock, &deadline) == 0)
        continue;
    while (shut_connections(server, SHUT_RDWR))
        pthread_cond_wait(&server->closed, &server->lock);
    pthread_mutex_unlock(&server->lock);
    free(server);
}

const char *thrift_address(const struct thrift_server *server)
{
    return server->listener.address;
}
