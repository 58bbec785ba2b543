/* A message travels as its bytes followed by its number. MPI's own failures are fatal. */
#include "wire.h"

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): requests end in MPI_Test, unknown to it */
#include <limits.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/memory.h"

struct transfer {
    MPI_Request request;
    struct message *message;
    bool incoming;
};

void mr_wire_init(struct wire *wire)
{
    *wire = (struct wire){ 0 };
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &wire->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &wire->size);

    char host[WIRE_HOST_BYTES] = "";
    gethostname(host, sizeof host - 1);
    wire->hosts = xcalloc(wire->size, sizeof host);
    MPI_Allgather(host, sizeof host, MPI_CHAR, wire->hosts, sizeof host, MPI_CHAR, MPI_COMM_WORLD);
}

void mr_wire_release(struct wire *wire, const struct wire_client *client, bool finalize)
{
    for (size_t i = 0; i < wire->transfer_count; i++)
        MPI_Request_free(&wire->transfers[i].request);
    if (finalize)
        MPI_Finalize();
    for (size_t i = 0; i < wire->transfer_count; i++)
        client->sent(client->context, wire->transfers[i].message);
    free(wire->transfers);
    free(wire->hosts);
}

static MPI_Request *add_transfer(struct wire *wire, struct message *message, bool incoming)
{
    ARRAY_RESERVE(wire->transfers, wire->transfer_capacity, wire->transfer_count + 1);
    struct transfer *transfer = &wire->transfers[wire->transfer_count++];
    *transfer = (struct transfer){ .message = message, .incoming = incoming };
    return &transfer->request;
}

void mr_wire_send(struct wire *wire, struct message *message)
{
    write_u64(&message->bytes, message->number);
    if (message->bytes.size > INT_MAX) {
        fputs("isobar: a job's plan or reports are over the limit of 2 GiB\n", stderr);
        _exit(1);
    }
    MPI_Isend(message->bytes.data, (int)message->bytes.size, MPI_BYTE, message->peer, message->tag,
              MPI_COMM_WORLD, add_transfer(wire, message, false));
}

static bool start_receiving(struct wire *wire, const struct wire_client *client)
{
    int found = 0, size;
    MPI_Message handle;
    MPI_Status status;
    /* A probe that finds nothing then looks at the network, so a second may find what it saw. */
    for (int attempt = 0; attempt < 2 && !found; attempt++)
        MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &handle, &status);
    if (!found)
        return false;
    MPI_Get_count(&status, MPI_BYTE, &size);

    struct message *message = client->new_message(client->context);
    message->peer = status.MPI_SOURCE;
    message->tag = status.MPI_TAG;
    char *room = buf_reserve(&message->bytes, size);
    message->bytes.size = size - sizeof message->number;
    MPI_Imrecv(room, size, MPI_BYTE, &handle, add_transfer(wire, message, true));
    return true;
}

bool mr_wire_poll(struct wire *wire, const struct wire_client *client)
{
    bool arrived = start_receiving(wire, client);
    for (size_t i = 0; i < wire->transfer_count;) {
        int done;
        MPI_Test(&wire->transfers[i].request, &done, MPI_STATUS_IGNORE);
        if (!done) {
            i++;
            continue;
        }
        struct transfer transfer = wire->transfers[i];
        wire->transfers[i] = wire->transfers[--wire->transfer_count];
        struct message *message = transfer.message;
        if (transfer.incoming) {
            message->number = load_u64(message->bytes.data + message->bytes.size);
            client->received(client->context, message);
            arrived = true;
        } else {
            client->sent(client->context, message);
        }
    }
    return arrived;
}

bool mr_wire_is_busy(const struct wire *wire, int ignored_tag)
{
    for (size_t i = 0; i < wire->transfer_count; i++)
        if (wire->transfers[i].message->tag != ignored_tag)
            return true;
    return false;
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */
