/* Admits a request, routes it, and turns a failure into a status.
 *
 * A web page cannot use this port. Its browser names the page's origin, which is refused; cannot
 * send JSON, PUT or DELETE without a preflight that is never granted; and sends a Host that the
 * HTTP layer refuses if the page has pointed its own name at this machine. */
#include "rest/rest.h"

#include <strings.h>

#include "base/memory.h"
#include "rest/call.h"

enum method { OTHER, GET, PUT, DELETE }; /* HEAD counts as GET, and POST as PUT */

enum {
    WRITES = 1,     /* needs --allow-writes */
    BLOCKS = 2,     /* may be slow, or has an effect even so */
    READS = 4,      /* needs a view */
    RAW_VALUES = 8, /* also speaks octet-stream */
};

/* In a path, ? is any one segment, and a final * any that remain. The first match wins. */
static const struct route {
    const char *path;
    enum method method;
    rest_handler *handle;
    unsigned flags;
} routes[] = {
    { "", GET, rest_list_tables, READS },
    { "version", GET, rest_version, 0 },
    { "version/rest", GET, rest_version, 0 },
    { "version/cluster", GET, rest_cluster_version, 0 },
    { "status/cluster", GET, rest_cluster_status, READS },
    { "?/exists", GET, rest_exists, READS | RAW_VALUES },
    { "?/schema", GET, rest_get_schema, READS },
    { "?/schema", PUT, rest_put_schema, READS | WRITES },
    { "?/schema", DELETE, rest_delete_schema, READS | WRITES },
    { "?/regions", GET, rest_regions, READS },
    { "?/multiget", GET, rest_multiget, READS },
    { "?/scanner", PUT, rest_open_scanner, BLOCKS },
    { "?/scanner/?", GET, rest_read_scanner, BLOCKS | RAW_VALUES },
    { "?/scanner/?", DELETE, rest_close_scanner, 0 },
    { "?/?/*", GET, rest_get_rows, READS | RAW_VALUES },
    { "?/?/*", PUT, rest_put_rows, WRITES | RAW_VALUES },
    { "?/?/*", DELETE, rest_delete_row, WRITES },
};

static int refuse(struct http_request *request, int status, const char *message, struct error *err)
{
    request->status = status;
    return error_set(err, ERR_REFUSED, "%s", message);
}

/* ---- Admission ---- */

/* Takes a time that depends only on the length of what was sent. */
static bool bears_token(const char *header, const char *token)
{
    static const char scheme[] = "Bearer ";
    if (!header || strncasecmp(header, scheme, sizeof scheme - 1) != 0)
        return false;
    struct slice given = slice_trim(slice_from(header + sizeof scheme - 1));
    size_t token_size = strlen(token);
    volatile size_t difference = given.size ^ token_size;
    for (size_t i = 0; i < given.size; i++)
        difference |= (unsigned char)(given.data[i] ^ token[i % token_size]);
    return !difference;
}

static int admit(const struct rest *rest, struct http_request *request, struct error *err)
{
    if (http_header(request, "Origin"))
        return refuse(request, 403, "This port does not serve web pages' requests", err);
    if (rest->token && !bears_token(http_header(request, "Authorization"), rest->token)) {
        http_add_header(request, "WWW-Authenticate", "Bearer");
        return refuse(request, 401, "Send the token, as 'Authorization: Bearer TOKEN'", err);
    }
    return 0;
}

static bool is_type(const char *header, const char *type)
{
    struct slice rest = slice_from(header ? header : "");
    struct slice given = slice_trim(slice_cut(&rest, ';'));
    return given.size == strlen(type) && !strncasecmp(given.data, type, given.size);
}

#define TYPES "application/json or, for one value, application/octet-stream"

static int negotiate(struct rest_call *call, const struct route *route, struct error *err)
{
    bool raw_too = route->flags & RAW_VALUES;
    if (route->method == PUT) {
        const char *type = http_header(call->http, "Content-Type");
        call->sends_bytes = raw_too && is_type(type, "application/octet-stream");
        if (!call->sends_bytes && !is_type(type, "application/json"))
            return refuse(call->http, 415, "The Content-Type must be " TYPES, err);
    } else if (route->method == GET) {
        const char *accept = http_header(call->http, "Accept");
        if (!accept || strcasestr(accept, "application/json"))
            return 0;
        call->wants_bytes = raw_too && strcasestr(accept, "application/octet-stream");
        if (!call->wants_bytes && !strstr(accept, "*/*") && !strcasestr(accept, "application/*"))
            return refuse(call->http, 406, "Accept " TYPES, err);
    }
    return 0;
}

/* ---- Routing ---- */

static enum method method_named(const char *name)
{
    if (!strcmp(name, "GET") || !strcmp(name, "HEAD"))
        return GET;
    if (!strcmp(name, "PUT") || !strcmp(name, "POST"))
        return PUT;
    return strcmp(name, "DELETE") ? OTHER : DELETE;
}

static bool path_matches(const char *pattern, const struct slice *segments)
{
    struct slice rest = slice_from(pattern);
    for (size_t i = 0; i < REST_MAX_SEGMENTS; i++) {
        struct slice wanted = slice_cut(&rest, '/');
        if (slice_equal(wanted, SLICE("*")))
            return true;
        if (slice_equal(wanted, SLICE("?")) ? !segments[i].size : !slice_equal(wanted, segments[i]))
            return false;
    }
    return true;
}

/* Returns the route's place in `routes`, or an error. */
static int find_route(struct rest_call *call, struct error *err)
{
    struct slice uri = slice_from(call->http->uri);
    struct slice path = slice_cut(&uri, '?');
    slice_cut(&path, '/');
    for (size_t i = 0; i < REST_MAX_SEGMENTS; i++)
        call->segments[i] = slice_cut(&path, '/');
    if (path.size)
        return error_set(err, ERR_USAGE, "The path has too many parts; write a key's / as %%2F");

    enum method method = method_named(call->http->method);
    const char *matched = NULL;
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        if (matched ? strcmp(routes[i].path, matched)
                    : !path_matches(routes[i].path, call->segments))
            continue;
        matched = routes[i].path;
        if (routes[i].method == method)
            return (int)i;
    }
    return matched ? refuse(call->http, 405, "That method is not allowed here", err)
                   : error_set(err, ERR_NOT_FOUND, "Not found");
}

static int serve(const struct rest *rest, struct rest_call *call, struct error *err)
{
    TRY(admit(rest, call->http, err));
    int place = find_route(call, err);
    TRY(place);
    const struct route *route = &routes[place];
    if (route->flags & WRITES)
        TRY(gateway_check_writable(call->gateway, err));
    TRY(negotiate(call, route, err));
    if (route->flags & (WRITES | BLOCKS) && http_needs_thread(call->http))
        return 0;

    struct slice table;
    TRY(rest_decode(call->segments[0], call->arena, &table, err));
    TRY(gateway_table_name(table, call->arena, &call->table, err));
    if (route->flags & READS)
        TRY(store_view_open(call->gateway->store, &call->view, err));
    return route->handle(call, err);
}

static int status_of(int rc)
{
    switch (rc) {
    case ERR_USAGE:
    case ERR_INPUT:
    case ERR_LIMIT:
        return 400;
    case ERR_REFUSED:
        return 403;
    case ERR_NOT_FOUND:
        return 404;
    case ERR_EXISTS:
        return 409;
    default:
        return 503;
    }
}

int rest_handle(void *context, struct http_request *request, struct error *err)
{
    const struct rest *rest = context;
    struct rest_call call = { rest->gateway, request, .arena = request->arena };
    int rc = serve(rest, &call, err);
    store_view_close(call.view);
    if (rc >= 0)
        return 0;
    if (request->status < 400) {
        if (!http_restart_reply(request))
            return rc;
        request->status = status_of(rc);
    }
    buf_printf(&request->output.text, "%s\n", err->message);
    return 0;
}
