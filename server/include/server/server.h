/* The web pages and API, and the HBase gateways, over one warehouse. */
#ifndef SERVER_SERVER_H
#define SERVER_SERVER_H

#include <stdbool.h>

#include "base/error.h"

struct gateway_options {
    bool rest, thrift;          /* whether to start each */
    int rest_port, thrift_port; /* 0 takes any that is free */
    bool allow_writes;
    const char *rest_token; /* that every REST request must bear; needed off loopback */
    bool trust_network;     /* allows Thrift off loopback */
    int scanner_timeout_s;
};

struct server_options {
    const char *root;
    const char *bind; /* an IPv4 or IPv6 address, or "localhost" */
    int port;         /* of the pages and the API; 0 takes any that is free */
    /* Host names to answer to on a loopback address, beside its own. Ends with NULL. */
    const char *const *allowed_hosts;
    struct gateway_options gateways;
};

struct server;

/* Serves on threads of its own, which inherit the caller's signal mask. What the options point to
 * must outlive the server. */
int server_start(const struct server_options *options, struct server **out, struct error *err);

/* Such as "http://127.0.0.1:8080". */
const char *server_web_url(const struct server *server);

/* The same for the gateways, or NULL for one that is off. Thrift's has no scheme. */
const char *server_rest_url(const struct server *server);
const char *server_thrift_address(const struct server *server);

/* Takes no more requests, gives those under way a moment to finish, and frees the server. */
void server_stop(struct server *server);

#endif
