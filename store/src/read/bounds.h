/* A range of rows as [low, high), in memory of its own. An empty `high` is open. */
#ifndef STORE_READ_BOUNDS_H
#define STORE_READ_BOUNDS_H

#include "base/buf.h"
#include "store/read.h"

/* A zeroed one is ready. */
struct bounds {
    struct buf low, high, scratch;
};

void bounds_set(struct bounds *bounds, struct store_range range, bool reversed);
void bounds_narrow(struct bounds *bounds, struct slice low, struct slice high);
void bounds_release(struct bounds *bounds);

#endif
