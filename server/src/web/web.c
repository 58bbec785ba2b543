/* The routes of the web port: a table made at start from the operations, pages and assets. */
#include "web/web.h"

#include <stdlib.h>

#include "base/memory.h"
#include "pages/page.h"
#include "web/api.h"
#include "web/assets.h"
#include "web/gate.h"
#include "web/metrics.h"
#include "web/snapshots.h"

enum route_kind {
    ROUTE_UNKNOWN,
    ROUTE_OPERATION,
    ROUTE_PAGE,
    ROUTE_ASSET,
    ROUTE_OPENAPI,
    ROUTE_HEALTH,
    ROUTE_METRICS,
};

struct route {
    enum route_kind kind;
    const void *target; /* the operation, page or asset */
};

struct web {
    const char *root;
    struct snapshots snapshots;
    struct http_server *http;
    struct metrics *metrics;
    struct gate gate;

    struct arena arena;
    const char **paths; /* of each route; the first stands for all unknown ones */
    struct route *routes;
    size_t route_count, path_capacity, route_capacity;
};

static void add_route(struct web *web, const char *folder, const char *name, struct route route)
{
    ARRAY_RESERVE(web->paths, web->path_capacity, web->route_count + 1);
    ARRAY_RESERVE(web->routes, web->route_capacity, web->route_count + 1);
    web->paths[web->route_count] = arena_printf(&web->arena, "%s%s", folder, name);
    web->routes[web->route_count++] = route;
}

static void add_routes(struct web *web)
{
    add_route(web, "", "other", (struct route){ ROUTE_UNKNOWN, NULL });
    for (const struct query_operation *const *each = query_operations; *each; each++)
        add_route(web, "/api/", (*each)->name, (struct route){ ROUTE_OPERATION, *each });
    for (const struct page_kind *const *each = page_kinds; *each; each++)
        add_route(web, "", (*each)->path, (struct route){ ROUTE_PAGE, *each });
    for (const struct embedded_file *each = web_assets; each->name; each++)
        add_route(web, "/assets/", each->name, (struct route){ ROUTE_ASSET, each });
    add_route(web, "/api/", "openapi.json", (struct route){ ROUTE_OPENAPI, NULL });
    add_route(web, "/", "openapi.json", (struct route){ ROUTE_OPENAPI, NULL });
    add_route(web, "/", "healthz", (struct route){ ROUTE_HEALTH, NULL });
    add_route(web, "/", "metrics", (struct route){ ROUTE_METRICS, NULL });
}

static int find_route(const struct web *web, const char *path)
{
    for (size_t i = 1; i < web->route_count; i++) {
        if (!strcmp(web->paths[i], path))
            return (int)i;
    }
    return 0;
}

static bool is_slow(struct route route)
{
    const struct query_operation *operation = route.target;
    return route.kind == ROUTE_PAGE || (route.kind == ROUTE_OPERATION && !operation->quick);
}

static int follow_route(struct web *web, struct route route, const struct web_call *call,
                        struct error *err)
{
    struct http_request *request = call->request;
    switch (route.kind) {
    case ROUTE_OPERATION:
        return api_answer(call, route.target, err);
    case ROUTE_PAGE:
        return page_answer(call, route.target, err);
    case ROUTE_ASSET:
        web_asset_send(route.target, request);
        return 0;
    case ROUTE_OPENAPI:
        request->content_type = "application/json";
        api_write_openapi(&request->output.text);
        return 0;
    case ROUTE_HEALTH:
        buf_add_text(&request->output.text, "ok\n");
        return 0;
    case ROUTE_METRICS:
        request->content_type = "text/plain; version=0.0.4; charset=utf-8";
        metrics_write(web->metrics, http_connection_count(request), call->view,
                      &request->output.text);
        return 0;
    default:
        return error_set(err, ERR_NOT_FOUND, "there is nothing at %s", request->path);
    }
}

static int handle(void *context, struct http_request *request, struct error *err)
{
    struct web *web = context;
    request->route = find_route(web, request->path);
    if (strcmp(request->method, "GET") != 0 && strcmp(request->method, "HEAD") != 0) {
        http_add_header(request, "Allow", "GET, HEAD");
        api_write_error(request, 405, "this port is read-only: it answers GET and HEAD");
        return 0;
    }
    struct route route = web->routes[request->route];
    if (is_slow(route) && http_needs_thread(request))
        return 0;

    struct snapshot *snapshot;
    int rc = snapshots_take(&web->snapshots, &snapshot, err);
    if (rc >= 0) {
        struct web_call call = { request,        request->arena,      web->root,
                                 snapshot->view, &snapshot->stations, &web->gate };
        rc = follow_route(web, route, &call, err);
        snapshots_give_back(&web->snapshots, snapshot);
    }
    if (rc >= 0 || !http_restart_reply(request))
        return rc;

    if (rc == WEB_ERR_BUSY)
        http_add_header(request, "Retry-After", "5");
    bool for_programs = !strncmp(request->path, "/api/", strlen("/api/")) ||
                        route.kind == ROUTE_HEALTH || route.kind == ROUTE_METRICS;
    (for_programs ? api_write_error : page_write_error)(request, web_status_of(rc), err->message);
    return 0;
}

static void observe(void *context, const struct http_request *request, double seconds)
{
    struct web *web = context;
    metrics_count(web->metrics, (size_t)request->route, request->status, seconds);
}

int web_start(const struct server_options *options, struct store *store, struct web **out,
              struct error *err)
{
    struct web *web = xcalloc(1, sizeof *web);
    web->root = options->root;
    web->snapshots = (struct snapshots){ store, .lock = PTHREAD_MUTEX_INITIALIZER };
    add_routes(web);
    web->metrics = metrics_new(web->paths, web->route_count);
    gate_init(&web->gate);

    struct http_options http = { options->bind,    options->port,      options->allowed_hosts,
                                 .handle = handle, .observe = observe, .context = web };
    int rc = http_start(&http, &web->http, err);
    if (rc < 0) {
        web_stop(web);
        return rc;
    }
    *out = web;
    return 0;
}

void web_stop(struct web *web)
{
    if (!web)
        return;
    http_stop(web->http);
    snapshots_release(&web->snapshots);
    gate_release(&web->gate);
    metrics_free(web->metrics);
    free(web->paths);
    free(web->routes);
    arena_release(&web->arena);
    free(web);
}

const char *web_url(const struct web *web)
{
    return http_url(web->http);
}
