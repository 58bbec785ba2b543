/* A listening TCP socket. */
#ifndef SERVER_NET_LISTENER_H
#define SERVER_NET_LISTENER_H

#include "base/error.h"
#include "base/slice.h"

struct listener {
    int socket;       /* non-blocking; the caller closes it */
    bool loopback;    /* only this machine can reach it */
    char address[80]; /* "127.0.0.1:8080" or "[::1]:8080" */
};

/* `host` is an IPv4 or IPv6 address, or "localhost". Port 0 takes any that is free. A port that is
 * taken is ERR_EXISTS. */
int listener_open(struct listener *listener, const char *host, int port, struct error *err);

/* Whether such a host, which may be in brackets, is this machine's own. Asks no name server. */
bool listener_is_loopback(struct slice host);

#endif
