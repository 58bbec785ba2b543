/* A load client for the gateways, which does the least that still checks each answer. */
#ifndef BENCH_GATEWAYS_CLIENT_H
#define BENCH_GATEWAYS_CLIENT_H

#include <stdint.h>

#include "base/buf.h"

enum { PUT_ROWS = 1000, PUT_COLUMNS = 10 };

struct link {
    int socket;
    struct buf request, reply;
};

/* Gets and scans read `observations`. Puts go to the family `f` of the table `puts`. */
struct protocol {
    void (*empty)(struct link *link);
    void (*get)(struct link *link, struct slice key);
    uint64_t (*scan)(struct link *link, struct slice prefix); /* returns the count of rows */
    void (*put)(struct link *link, const char *key_prefix);   /* of PUT_ROWS rows */
};

extern const struct protocol rest_protocol, thrift_protocol;

/* Ends the program unless `holds`. */
void require(bool holds, const char *what);

/* Sends `request`, and empties both buffers. */
void link_send(struct link *link);

/* Receives until `reply` has `size` bytes or more. */
void link_receive(struct link *link, size_t size);

#endif
