/* The thin layer over MPI. All of it is called from one thread, which must keep polling. */
#ifndef MAPREDUCE_WIRE_H
#define MAPREDUCE_WIRE_H

#include <stdint.h>

#include "base/buf.h"

enum { WIRE_HOST_BYTES = 256 };

struct message {
    struct message *next;
    int peer, tag;
    uint64_t number;
    struct buf bytes;
};

struct wire {
    int rank, size;
    char (*hosts)[WIRE_HOST_BYTES]; /* for each rank */
    struct transfer *transfers;
    size_t transfer_count, transfer_capacity;
};

/* How messages enter and leave the wire. */
struct wire_client {
    struct message *(*new_message)(void *context);
    void (*received)(void *context, struct message *message);
    void (*sent)(void *context, struct message *message);
    void *context;
};

/* Collective. */
void mr_wire_init(struct wire *wire);
/* Gives up the transfers that are left, as if they had been sent. */
void mr_wire_release(struct wire *wire, const struct wire_client *client, bool finalize);

void mr_wire_send(struct wire *wire, struct message *message);

/* Moves transfers along without blocking. Returns whether a message arrived or began to. */
bool mr_wire_poll(struct wire *wire, const struct wire_client *client);

/* Whether any message with another tag than `ignored_tag` is on its way in or out. */
bool mr_wire_is_busy(const struct wire *wire, int ignored_tag);

#endif
