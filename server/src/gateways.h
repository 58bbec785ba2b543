/* Starting and stopping whichever of the HBase gateways the options ask for. */
#ifndef SERVER_GATEWAYS_H
#define SERVER_GATEWAYS_H

#include "server/server.h"
#include "store/store.h"

struct gateways;

int gateways_start(const struct server_options *options, struct store *store, struct gateways **out,
                   struct error *err);
void gateways_stop(struct gateways *gateways); /* accepts NULL */

/* NULL for one that is off. */
const char *gateways_rest_url(const struct gateways *gateways);
const char *gateways_thrift_address(const struct gateways *gateways);

#endif
