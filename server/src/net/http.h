/* An HTTP server over libmicrohttpd, with the Host check, limits and shutdown that every HTTP port
 * shares.
 *
 * A handler is plain blocking code that fills in a reply. It is first called on one of a few event
 * threads, where it must be quick. If it calls `http_needs_thread`, or writes a long reply, it is
 * abandoned and called afresh on a thread of its own, where it may block, and from which its reply
 * is streamed. So it must change nothing before either could happen. */
#ifndef SERVER_NET_HTTP_H
#define SERVER_NET_HTTP_H

#include "query/writer.h"

struct http_field {
    struct slice name, value; /* each followed by a NUL */
};

struct http_request {
    const char *method;
    const char *uri;  /* as sent, with its query */
    const char *path; /* decoded, without its query */
    const struct http_field *query;
    size_t query_count;
    struct slice body;
    struct arena *arena; /* lasts until the reply has been sent */

    /* The reply. Its head is sent when `output` first drains: pass that to a query writer, or
     * append to `output.text` and call `http_flush` now and then. */
    int status;               /* 200 to begin with */
    const char *content_type; /* plain text to begin with */
    struct query_output output;
    bool started; /* the head has been sent */
    int route;    /* the handler's own, for `observe` */
};

struct http_options {
    const char *bind;
    int port;
    const char *const *allowed_hosts; /* may be NULL */
    size_t max_body_bytes;            /* all requests together may hold four times this */
    int patience_s; /* with silence, and for the whole of a request's head; default 30 */

    /* A failure before the head has gone is a 500 with its message. After that, it cuts the
     * connection, so that the client cannot take the reply for whole. */
    int (*handle)(void *context, struct http_request *request, struct error *err);
    /* Told of each request once it is over. May be NULL. */
    void (*observe)(void *context, const struct http_request *request, double seconds);
    void *context;
};

struct http_server;

int http_start(const struct http_options *options, struct http_server **out, struct error *err);
void http_stop(struct http_server *server); /* accepts NULL */
const char *http_url(const struct http_server *server);

/* The value of a header of the request, or NULL. */
const char *http_header(const struct http_request *request, const char *name);

/* Adds a header to the reply. Both strings must last as long as the request's arena. */
void http_add_header(struct http_request *request, const char *name, const char *value);

/* Forgets the reply so far, to send another. False if it is too late for that. */
bool http_restart_reply(struct http_request *request);

/* If true, return at once: the handler will be called again where it may block. */
bool http_needs_thread(struct http_request *request);

/* Sends the output so far, if there is enough. On failure, return it at once. */
int http_flush(struct http_request *request, struct error *err);

/* How many connections the request's server has open. */
int http_connection_count(const struct http_request *request);

/* Whether the server is shutting down, so that nothing long should begin. */
bool http_stopping(const struct http_request *request);

#endif
