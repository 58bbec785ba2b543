#include "gateways.h"

#include <stdlib.h>

#include "base/memory.h"
#include "gateway/scanners.h"
#include "net/listener.h"
#include "rest/rest.h"
#include "thrift/thrift.h"

/* A client may stop reading a scan for a long time while it works on what it has. */
enum { MIN_TOKEN_BYTES = 16, REST_PATIENCE_S = 600 };

struct gateways {
    struct gateway shared;
    struct rest rest;
    struct http_server *http;
    struct thrift_server *thrift;
};

static int check_exposure(const char *bind, const struct gateway_options *options,
                          struct error *err)
{
    if (options->rest && options->rest_token && strlen(options->rest_token) < MIN_TOKEN_BYTES)
        return error_set(err, ERR_USAGE, "ISOBAR_REST_TOKEN needs at least %d characters",
                         MIN_TOKEN_BYTES);
    if (listener_is_loopback(slice_from(bind)))
        return 0;
    if (options->rest && !options->rest_token)
        return error_set(err, ERR_USAGE,
                         "on %s, REST needs a token: put a secret in ISOBAR_REST_TOKEN", bind);
    if (options->thrift && !options->trust_network)
        return error_set(err, ERR_USAGE,
                         "Thrift has no authentication, so on %s anyone who can reach this machine "
                         "could use it. If that is what you want, add --trust-network",
                         bind);
    return 0;
}

static int start(struct gateways *self, const struct server_options *options, struct error *err)
{
    const struct gateway_options *wanted = &options->gateways;
    if (wanted->rest || wanted->thrift)
        TRY(scanners_start(wanted->scanner_timeout_s, &self->shared.scanners, err));
    if (wanted->thrift)
        TRY(thrift_start(&self->shared, options->bind, wanted->thrift_port, &self->thrift, err));
    if (!wanted->rest)
        return 0;
    self->rest = (struct rest){ &self->shared, wanted->rest_token };
    struct http_options http = {
        .bind = options->bind,
        .port = wanted->rest_port,
        .allowed_hosts = options->allowed_hosts,
        .max_body_bytes = REST_MAX_BODY_BYTES,
        .patience_s = REST_PATIENCE_S,
        .handle = rest_handle,
        .context = &self->rest,
    };
    return http_start(&http, &self->http, err);
}

int gateways_start(const struct server_options *options, struct store *store, struct gateways **out,
                   struct error *err)
{
    TRY(check_exposure(options->bind, &options->gateways, err));
    struct gateways *self = xcalloc(1, sizeof *self);
    self->shared = (struct gateway){ store, .allow_writes = options->gateways.allow_writes };
    int rc = start(self, options, err);
    if (rc < 0) {
        gateways_stop(self);
        return rc;
    }
    *out = self;
    return 0;
}

void gateways_stop(struct gateways *gateways)
{
    if (!gateways)
        return;
    http_stop(gateways->http);
    thrift_stop(gateways->thrift);
    scanners_stop(gateways->shared.scanners);
    free(gateways);
}

const char *gateways_rest_url(const struct gateways *gateways)
{
    return gateways->http ? http_url(gateways->http) : NULL;
}

const char *gateways_thrift_address(const struct gateways *gateways)
{
    return gateways->thrift ? thrift_address(gateways->thrift) : NULL;
}
