#include "net/listener.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

union address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

/* Returns the address's size, or 0 if `host` is none. */
static socklen_t parse_address(struct slice host, int port, union address *out)
{
    if (host.size > 2 && host.data[0] == '[' && host.data[host.size - 1] == ']')
        host = slice_of(host.data + 1, host.size - 2);
    char text[INET6_ADDRSTRLEN];
    if (!host.size || host.size >= sizeof text)
        return 0;
    memcpy(text, host.data, host.size);
    text[host.size] = '\0';

    out->v4 = (struct sockaddr_in){ .sin_family = AF_INET, .sin_port = htons((uint16_t)port) };
    if (inet_pton(AF_INET, strcasecmp(text, "localhost") ? text : "127.0.0.1", &out->v4.sin_addr))
        return sizeof out->v4;
    out->v6 = (struct sockaddr_in6){ .sin6_family = AF_INET6, .sin6_port = htons((uint16_t)port) };
    return inet_pton(AF_INET6, text, &out->v6.sin6_addr) ? sizeof out->v6 : 0;
}

bool listener_is_loopback(struct slice host)
{
    union address address;
    if (!parse_address(host, 0, &address))
        return false;
    if (address.any.sa_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&address.v6.sin6_addr);
    return ntohl(address.v4.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

static void describe(const union address *address, struct listener *listener)
{
    char host[INET6_ADDRSTRLEN];
    if (address->any.sa_family == AF_INET6)
        snprintf(listener->address, sizeof listener->address, "[%s]:%d",
                 inet_ntop(AF_INET6, &address->v6.sin6_addr, host, sizeof host),
                 ntohs(address->v6.sin6_port));
    else
        snprintf(listener->address, sizeof listener->address, "%s:%d",
                 inet_ntop(AF_INET, &address->v4.sin_addr, host, sizeof host),
                 ntohs(address->v4.sin_port));
}

int listener_open(struct listener *listener, const char *host, int port, struct error *err)
{
    union address address;
    socklen_t size = parse_address(slice_from(host), port, &address);
    if (!size)
        return error_set(err, ERR_USAGE, "'%s' is not an address such as 127.0.0.1 or 0.0.0.0",
                         host);
    describe(&address, listener);

    int fd = socket(address.any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0), on = 1;
    if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) < 0 ||
        bind(fd, &address.any, size) < 0 || listen(fd, SOMAXCONN) < 0 ||
        getsockname(fd, &address.any, &size) < 0) {
        bool taken = errno == EADDRINUSE;
        int rc = error_from_errno(err, "cannot listen on %s", listener->address);
        if (fd >= 0)
            close(fd);
        return taken ? ERR_EXISTS : rc;
    }
    describe(&address, listener);
    listener->socket = fd;
    listener->loopback = listener_is_loopback(slice_from(host));
    return 0;
}
