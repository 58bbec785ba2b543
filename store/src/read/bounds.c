#include "read/bounds.h"

#include "table.h"

/* The least key after `row`, or an open bound if `row` is one. */
static void set_successor(struct buf *out, struct slice row)
{
    buf_set(out, row);
    if (row.size)
        buf_add_char(out, '\0');
}

void bounds_set(struct bounds *bounds, struct store_range range, bool reversed)
{
    bool one_row = slice_equal(range.start, range.stop);
    if (reversed && !one_row)
        set_successor(&bounds->low, range.stop);
    else
        buf_set(&bounds->low, range.start);
    if (reversed || one_row)
        set_successor(&bounds->high, range.start);
    else
        buf_set(&bounds->high, range.stop);
    if (range.prefix.size) {
        char *room = buf_reserve(&bounds->scratch, range.prefix.size);
        bounds_narrow(bounds, range.prefix, store_prefix_end(range.prefix, room));
    }
}

void bounds_narrow(struct bounds *bounds, struct slice low, struct slice high)
{
    if (slice_compare(low, buf_slice(&bounds->low)) > 0)
        buf_set(&bounds->low, low);
    if (high.size && row_is_before(high, buf_slice(&bounds->high)))
        buf_set(&bounds->high, high);
}

void bounds_release(struct bounds *bounds)
{
    buf_release(&bounds->low);
    buf_release(&bounds->high);
    buf_release(&bounds->scratch);
}
