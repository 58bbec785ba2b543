/* A rank's sorted runs of records: its spills, oldest first, and then what is left in its buffer.
 * They stay where they are. Whoever reduces a partition fetches that range of each, a window at a
 * time, so the shuffle never holds data twice and no message is large. */
#ifndef MAPREDUCE_RUNS_H
#define MAPREDUCE_RUNS_H

#include "buffer.h"
#include "link.h"
#include "spill.h"

struct runs {
    struct spill **spills;
    size_t spill_count, spill_capacity;
    struct buffer buffer; /* run number `spill_count`, once it is sorted */
};

/* What every rank knows of each run that has records. */
struct run_address {
    int rank;
    uint32_t run;
    bool spilled;
    struct slice first, last; /* short keys */
};

struct fetch {
    uint32_t run;
    struct key_range range;
    uint64_t position; /* zero at first, and again after the last window */
    uint64_t window_bytes;
};

void mr_runs_add_spill(struct runs *runs, struct spill *spill);
void mr_runs_release(struct runs *runs);

/* Gives the address of a local run, or false if it is empty. */
bool mr_runs_address(const struct runs *runs, int rank, uint32_t run, struct run_address *out);

/* The buffer's entries that are in the range. */
void mr_runs_find_entries(const struct runs *runs, struct key_range range,
                          const struct entry **first, const struct entry **end);

/* Appends the next window and moves the position. Of the buffer it is records in the range; of a
 * spill it is stored blocks, which may begin before the range and end after it. */
int mr_runs_fetch(const struct runs *runs, struct fetch *fetch, struct buf *out, struct error *err);

/* The same from another rank, in two steps. `window` lies in `reply`. */
uint64_t mr_runs_ask(struct link *link, int rank, const struct fetch *fetch);
int mr_runs_await(struct link *link, int rank, uint64_t ticket, struct fetch *fetch,
                  struct buf *reply, struct slice *window, struct error *err);

/* Answers mr_runs_ask. The context is the `struct runs`. */
link_handler mr_runs_serve;

#endif
