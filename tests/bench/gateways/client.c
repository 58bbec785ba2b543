/* Usage: bench-gateways rest|thrift PORT empty|get|scan|put CONNECTIONS SECONDS <KEYS
 * Prints how many requests (empty, get) or rows (scan, put) it did, and in how many seconds. KEYS
 * has the keys to get or the prefixes to scan, one a line. Scans go through them once. */
#include "client.h"

#include <arpa/inet.h>
#include <inttypes.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"

enum { MAX_CONNECTIONS = 64, READ_BYTES = 256 << 10 };

struct job {
    const struct protocol *protocol;
    int port;
    const char *work;
    double end_s;
    struct slice *keys;
    size_t key_count;
};

struct worker {
    const struct job *job;
    unsigned number;
    pthread_t thread;
    uint64_t done;
};

void require(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "bench-gateways: expected %s\n", what);
    exit(1);
}

void link_send(struct link *link)
{
    require(write(link->socket, link->request.data, link->request.size) ==
                (ssize_t)link->request.size,
            "to send a request");
    link->request.size = link->reply.size = 0;
}

void link_receive(struct link *link, size_t size)
{
    while (link->reply.size < size) {
        ssize_t count = read(link->socket, buf_reserve(&link->reply, READ_BYTES), READ_BYTES);
        require(count > 0, "more of a reply");
        link->reply.size += (size_t)count;
    }
}

static struct link link_open(int port)
{
    struct sockaddr_in address = { .sin_family = AF_INET,
                                   .sin_port = htons((uint16_t)port),
                                   .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
    struct link link = { .socket = socket(AF_INET, SOCK_STREAM, 0) };
    require(connect(link.socket, (struct sockaddr *)&address, sizeof address) == 0, "a server");
    setsockopt(link.socket, IPPROTO_TCP, TCP_NODELAY, &(int){ 1 }, sizeof(int));
    return link;
}

static uint64_t step(const struct worker *worker, struct link *link, unsigned *seed)
{
    const struct job *job = worker->job;
    if (!strcmp(job->work, "put")) {
        char prefix[64];
        snprintf(prefix, sizeof prefix, "%08x-%d-%u-%" PRIu64 "-", rand_r(seed), getpid(),
                 worker->number, worker->done);
        job->protocol->put(link, prefix);
        return PUT_ROWS;
    }
    if (!strcmp(job->work, "get"))
        job->protocol->get(link, job->keys[(size_t)rand_r(seed) % job->key_count]);
    else
        job->protocol->empty(link);
    return 1;
}

static void *work(void *argument)
{
    struct worker *worker = argument;
    const struct job *job = worker->job;
    struct link link = link_open(job->port);
    unsigned seed = worker->number + 1;
    if (!strcmp(job->work, "scan")) {
        for (size_t i = 0; i < job->key_count; i++)
            worker->done += job->protocol->scan(&link, job->keys[i]);
    } else {
        while (clock_monotonic_s() < job->end_s)
            worker->done += step(worker, &link, &seed);
    }
    close(link.socket);
    buf_release(&link.request);
    buf_release(&link.reply);
    return NULL;
}

static void read_keys(struct job *job, struct buf *text)
{
    for (int c; (c = getchar_unlocked()) != EOF;)
        buf_add_char(text, (char)c);
    size_t capacity = 0;
    for (struct slice rest = buf_slice(text); rest.size; job->key_count++) {
        ARRAY_RESERVE(job->keys, capacity, job->key_count + 1);
        job->keys[job->key_count] = slice_cut(&rest, '\n');
    }
    require(job->key_count > 0, "keys on stdin");
}

int main(int argc, char **argv)
{
    require(argc == 6, "rest|thrift PORT empty|get|scan|put CONNECTIONS SECONDS");
    struct job job = { strcmp(argv[1], "rest") ? &thrift_protocol : &rest_protocol,
                       (int)strtol(argv[2], NULL, 10), .work = argv[3] };
    unsigned count = (unsigned)MIN(strtoul(argv[4], NULL, 10), MAX_CONNECTIONS);
    struct buf keys = { 0 };
    read_keys(&job, &keys);

    struct worker workers[MAX_CONNECTIONS];
    double start_s = clock_monotonic_s();
    job.end_s = start_s + strtod(argv[5], NULL);
    for (unsigned i = 0; i < count; i++) {
        workers[i] = (struct worker){ &job, .number = i };
        require(!pthread_create(&workers[i].thread, NULL, work, &workers[i]), "a thread");
    }
    uint64_t done = 0;
    for (unsigned i = 0; i < count; i++) {
        pthread_join(workers[i].thread, NULL);
        done += workers[i].done;
    }
    printf("%" PRIu64 " %f\n", done, clock_monotonic_s() - start_s);
    free(job.keys);
    buf_release(&keys);
    return 0;
}
