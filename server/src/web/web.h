/* The port that serves the pages and the API. */
#ifndef SERVER_WEB_WEB_H
#define SERVER_WEB_WEB_H

#include "server/server.h"
#include "store/store.h"

struct web;

int web_start(const struct server_options *options, struct store *store, struct web **out,
              struct error *err);
void web_stop(struct web *web); /* accepts NULL */
const char *web_url(const struct web *web);

#endif
