#include "server/server.h"

#include <stdlib.h>
#include <sys/resource.h>

#include "base/memory.h"
#include "query/schema.h"
#include "web/web.h"

struct server {
    struct store *store;
    struct web *web;
};

/* The usual soft limit of 1,024 descriptors is below the limit on connections. */
static void allow_many_connections(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

int server_start(const struct server_options *options, struct server **out, struct error *err)
{
    allow_many_connections();
    struct server *server = xcalloc(1, sizeof *server);
    server->store = schema_store_open(options->root, NULL);
    int rc = web_start(options, server->store, &server->web, err);
    if (rc < 0) {
        server_stop(server);
        return rc;
    }
    *out = server;
    return 0;
}

const char *server_web_url(const struct server *server)
{
    return web_url(server->web);
}

void server_stop(struct server *server)
{
    web_stop(server->web);
    store_close(server->store);
    free(server);
}
