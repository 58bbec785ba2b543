/* One request to the web port, and what its routes share. */
#ifndef SERVER_WEB_CALL_H
#define SERVER_WEB_CALL_H

#include "net/http.h"
#include "query/operation.h"

struct web_call {
    struct http_request *request;
    struct arena *arena;
    const char *root;
    struct store_view *view; /* one snapshot for the whole request */
    struct query_station_cache *stations;
    struct gate *gate;
};

/* Not an `enum error_code`: too many costly requests are waiting. */
enum { WEB_ERR_BUSY = -100 };

/* The status that answers an error. */
int web_status_of(int code);

/* Adds the URL's parameters to `args`. A field that a form left empty counts as absent. */
int web_read_params(const struct web_call *call, struct args *args, struct error *err);

/* Runs an operation, once it is its turn if it is costly. */
int web_run(const struct web_call *call, const struct query_operation *operation,
            const struct args *args, struct query_sink *sink, struct error *err);

#endif
