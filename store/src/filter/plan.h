/* A filter compiled for one read: checked, copied, and with room for what it remembers. */
#ifndef STORE_FILTER_PLAN_H
#define STORE_FILTER_PLAN_H

#include "base/buf.h"
#include "filter/matcher.h"

struct filter_node {
    /* Its test and operands are below instead. Prefix and stop filters have become the row and
     * qualifier filters that they abbreviate. Timestamps are sorted, newest first. */
    struct store_filter filter;
    struct matcher matcher;
    struct filter_node *operands;
    struct slice low, high; /* the row keys that it may accept; an empty bound is open */

    int key_verdict;  /* on the row's key */
    int rest_verdict; /* on the rest of the row, or FILTER_KEEP while that is undecided */
    int64_t columns;  /* seen in this pass over the row */
    struct buf last_family, last_qualifier;
    bool found, matched, failed; /* in the preview */
    struct buf timestamps;       /* of the column that others depend on, newest first */
};

struct filter_plan {
    struct filter_node root;
    bool previews;  /* some node needs to see a whole row before it decides */
    bool has_while; /* so a rejected row may end the read, and must not be jumped over */
    bool reversed;
    size_t node_count;
    struct arena arena;
};

/* `plan` must be released, also after a failure. */
int filter_plan_init(struct filter_plan *plan, const struct store_filter *filter, bool reversed,
                     struct error *err);
void filter_plan_release(struct filter_plan *plan);

/* Refuses a filter past STORE_FILTER_MAX_DEPTH or STORE_FILTER_MAX_NODES. */
int filter_check_size(int depth, size_t nodes, struct error *err);

/* For qsort and bsearch on timestamps. */
int filter_newest_first(const void *a, const void *b);

#endif
