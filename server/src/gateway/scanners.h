/* Scans that outlive a request. Each reads the store as it was when it was opened. */
#ifndef SERVER_SCANNERS_H
#define SERVER_SCANNERS_H

#include "store/store.h"

/* A scanner keeps its filter and columns, so the requests that opened them have a limit too. */
enum { SCANNERS_MAX = 1024, SCANNERS_MAX_REQUEST_BYTES = 8 << 20 };

struct scanner {
    struct store_view *view;
    struct store_scan *scan;
    struct store_row row; /* what is left of the latest result */

    /* For the protocol to set. */
    int64_t cells_a_reply;
    bool sorts_columns;
};

int scanner_open(struct store *store, const char *table, struct store_range range,
                 const struct store_read *read, struct scanner **out, struct error *err);
void scanner_close(struct scanner *scanner);

/* Makes sure that `scanner->row` has a cell. Returns 1, or 0 at the end. */
int scanner_fill(struct scanner *scanner, struct error *err);

/* Drops the first `count` cells of `scanner->row`. */
void scanner_consume(struct scanner *scanner, size_t count);

/* The open scanners, by number. One that lies unused for `timeout_s` is closed. */
struct scanners;

int scanners_start(double timeout_s, struct scanners **out, struct error *err);
void scanners_stop(struct scanners *scanners); /* accepts NULL */

/* Takes over `scanner`, even if it fails with ERR_LIMIT. Returns its number, which is positive. */
int scanners_add(struct scanners *scanners, struct scanner *scanner, size_t request_bytes,
                 struct error *err);

/* Lends a scanner to one request. Fails with ERR_NOT_FOUND if the number is unknown,
 * SCANNER_EXPIRED if it has expired, and ERR_EXISTS if another request has it. */
enum { SCANNER_EXPIRED = -100 };
int scanners_borrow(struct scanners *scanners, int64_t id, struct scanner **out, struct error *err);

/* After a failure the scanner is closed, since going on could skip cells that were never sent. */
void scanners_return(struct scanners *scanners, int64_t id, int rc);

/* Closes a scanner, now or when it is returned. An expired one is no error. */
int scanners_remove(struct scanners *scanners, int64_t id, struct error *err);

#endif
