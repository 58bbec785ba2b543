/* HBase's REST gateway. */
#ifndef SERVER_REST_H
#define SERVER_REST_H

#include "gateway/gateway.h"
#include "net/http.h"

enum { REST_MAX_BODY_BYTES = 64 << 20 };

struct rest {
    const struct gateway *gateway;
    const char *token; /* that every request must bear, or NULL */
};

/* An HTTP handler, whose context is a `struct rest`. */
int rest_handle(void *context, struct http_request *request, struct error *err);

#endif
