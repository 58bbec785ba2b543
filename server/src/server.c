#include "server/server.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "gateways.h"
#include "query/schema.h"
#include "web/web.h"

struct server {
    struct store *store;
    struct web *web;
    struct gateways *gateways;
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

/* Left to itself, malloc learns to keep large blocks, and every thread's heap holds on to the most
 * that it ever needed. More heaps than cores gain nothing. */
static void give_back_large_blocks(void)
{
    mallopt(M_MMAP_THRESHOLD, 128 << 10);
    mallopt(M_ARENA_MAX, cpu_count());
}

int server_start(const struct server_options *options, struct server **out, struct error *err)
{
    allow_many_connections();
    give_back_large_blocks();
    struct server *server = xcalloc(1, sizeof *server);
    server->store = schema_store_open(options->root, NULL);
    int rc = gateways_start(options, server->store, &server->gateways, err);
    if (rc == 0)
        rc = web_start(options, server->store, &server->web, err);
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

const char *server_rest_url(const struct server *server)
{
    return gateways_rest_url(server->gateways);
}

const char *server_thrift_address(const struct server *server)
{
    return gateways_thrift_address(server->gateways);
}

void server_stop(struct server *server)
{
    gateways_stop(server->gateways);
    web_stop(server->web);
    store_close(server->store);
    free(server);
}
