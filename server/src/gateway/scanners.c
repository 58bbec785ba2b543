/* A number is a slot and a random tag, so that one left over from an earlier scanner or an earlier
 * server does not find somebody else's. Slots are used in turn, and remember an expired number
 * until their next turn. */
#include "gateway/scanners.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"

int scanner_open(struct store *store, const char *table, struct store_range range,
                 const struct store_read *read, struct scanner **out, struct error *err)
{
    struct scanner *scanner = xcalloc(1, sizeof *scanner);
    int rc = store_view_open(store, &scanner->view, err);
    if (rc == 0)
        rc = store_scan_open(scanner->view, table, range, read, &scanner->scan, err);
    if (rc < 0) {
        scanner_close(scanner);
        return rc;
    }
    *out = scanner;
    return 0;
}

void scanner_close(struct scanner *scanner)
{
    if (!scanner)
        return;
    store_scan_close(scanner->scan);
    store_view_close(scanner->view);
    free(scanner);
}

int scanner_fill(struct scanner *scanner, struct error *err)
{
    if (scanner->row.count)
        return 1;
    int rc = store_scan_next(scanner->scan, &scanner->row, err);
    if (rc <= 0)
        scanner->row.count = 0;
    return rc;
}

void scanner_consume(struct scanner *scanner, size_t count)
{
    scanner->row.cells += count;
    scanner->row.count -= count;
    scanner->row.continued = true;
}

/* ---- The registry ---- */

struct slot {
    int id;
    struct scanner *scanner; /* NULL if the slot is free */
    size_t request_bytes;
    double used_s;
    bool lent, removed;
};

struct scanners {
    pthread_mutex_t lock;
    pthread_cond_t stop;
    pthread_t sweeper;
    bool stopping;
    double timeout_s;
    size_t last_place;
    struct slot slots[SCANNERS_MAX];
};

static void *sweep(void *argument)
{
    struct scanners *self = argument;
    pthread_mutex_lock(&self->lock);
    while (!self->stopping) {
        double oldest_s = clock_monotonic_s() - self->timeout_s;
        for (struct slot *slot = self->slots; slot < self->slots + SCANNERS_MAX; slot++) {
            if (slot->scanner && !slot->lent && slot->used_s < oldest_s) {
                scanner_close(slot->scanner);
                slot->scanner = NULL;
            }
        }
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec++;
        pthread_cond_timedwait(&self->stop, &self->lock, &until);
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

int scanners_start(double timeout_s, struct scanners **out, struct error *err)
{
    struct scanners *self = xcalloc(1, sizeof *self);
    self->timeout_s = timeout_s;
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->stop, NULL);
    if (pthread_create(&self->sweeper, NULL, sweep, self) != 0) {
        free(self);
        return error_set(err, ERR_IO, "cannot start a thread");
    }
    *out = self;
    return 0;
}

void scanners_stop(struct scanners *scanners)
{
    if (!scanners)
        return;
    pthread_mutex_lock(&scanners->lock);
    scanners->stopping = true;
    pthread_cond_signal(&scanners->stop);
    pthread_mutex_unlock(&scanners->lock);
    pthread_join(scanners->sweeper, NULL);
    for (size_t i = 0; i < SCANNERS_MAX; i++)
        scanner_close(scanners->slots[i].scanner);
    pthread_cond_destroy(&scanners->stop);
    pthread_mutex_destroy(&scanners->lock);
    free(scanners);
}

/* Returns the place of a free slot, or an error. */
static int find_room(struct scanners *scanners, size_t request_bytes, struct error *err)
{
    int place = -1;
    for (size_t i = SCANNERS_MAX; i > 0; i--) {
        size_t at = (scanners->last_place + i) % SCANNERS_MAX;
        if (scanners->slots[at].scanner)
            request_bytes += scanners->slots[at].request_bytes;
        else
            place = (int)at;
    }
    if (request_bytes > SCANNERS_MAX_REQUEST_BYTES)
        return error_set(err, ERR_LIMIT,
                         "The open scanners' filters and columns are past the limit of %d MiB",
                         SCANNERS_MAX_REQUEST_BYTES >> 20);
    if (place < 0)
        return error_set(err, ERR_LIMIT, "The limit of %d open scanners is reached; close some",
                         SCANNERS_MAX);
    return place;
}

int scanners_add(struct scanners *scanners, struct scanner *scanner, size_t request_bytes,
                 struct error *err)
{
    int id = SCANNERS_MAX * (1 + (int)arc4random_uniform(INT32_MAX / SCANNERS_MAX));
    pthread_mutex_lock(&scanners->lock);
    int place = find_room(scanners, request_bytes, err);
    if (place >= 0) {
        scanners->last_place = (size_t)place;
        scanners->slots[place] =
            (struct slot){ id + place, scanner, request_bytes, .used_s = clock_monotonic_s() };
    }
    pthread_mutex_unlock(&scanners->lock);
    if (place < 0)
        scanner_close(scanner);
    return place < 0 ? place : id + place;
}

static struct slot *slot_of(struct scanners *scanners, int64_t id)
{
    return &scanners->slots[(uint64_t)id % SCANNERS_MAX];
}

static int check_known(const struct slot *slot, int64_t id, struct error *err)
{
    if (id > 0 && slot->id == id && !slot->removed)
        return 0;
    return error_set(err, ERR_NOT_FOUND, "scanner ID is invalid: %" PRId64, id);
}

int scanners_borrow(struct scanners *scanners, int64_t id, struct scanner **out, struct error *err)
{
    struct slot *slot = slot_of(scanners, id);
    pthread_mutex_lock(&scanners->lock);
    int rc = check_known(slot, id, err);
    if (rc == 0 && !slot->scanner)
        rc = error_set(err, SCANNER_EXPIRED, "The scanner expired after %g seconds without use",
                       scanners->timeout_s);
    else if (rc == 0 && slot->lent)
        rc = error_set(err, ERR_EXISTS, "Another request is reading from this scanner");
    if (rc == 0) {
        slot->lent = true;
        *out = slot->scanner;
    }
    pthread_mutex_unlock(&scanners->lock);
    return rc;
}

/* Unlocks, and closes the slot's scanner if nobody wants it any more. */
static void unlock_slot(struct scanners *scanners, struct slot *slot)
{
    struct scanner *unwanted = NULL;
    if (slot->removed && !slot->lent) {
        unwanted = slot->scanner;
        slot->scanner = NULL;
    }
    pthread_mutex_unlock(&scanners->lock);
    scanner_close(unwanted);
}

void scanners_return(struct scanners *scanners, int64_t id, int rc)
{
    struct slot *slot = slot_of(scanners, id);
    pthread_mutex_lock(&scanners->lock);
    slot->removed |= rc < 0;
    slot->lent = false;
    slot->used_s = clock_monotonic_s();
    unlock_slot(scanners, slot);
}

int scanners_remove(struct scanners *scanners, int64_t id, struct error *err)
{
    struct slot *slot = slot_of(scanners, id);
    pthread_mutex_lock(&scanners->lock);
    int rc = check_known(slot, id, err);
    slot->removed |= rc == 0;
    unlock_slot(scanners, slot);
    return rc;
}
