#include "weather/record.h"

struct wx_series wx_series_new(size_t capacity, struct arena *arena)
{
    return (struct wx_series){
        .rows = ARENA_ARRAY(arena, uint32_t, capacity),
        .values = ARENA_ARRAY(arena, wx_value, capacity),
        .marks = arena_calloc(arena, capacity, 1),
    };
}

static size_t count_below(const uint32_t *ascending, size_t count, uint32_t limit)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (ascending[middle] < limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t wx_series_seek(const struct wx_series *series, uint32_t row)
{
    return count_below(series->rows, series->count, row);
}

uint32_t wx_record_seek(const struct wx_record *record, wx_stamp stamp)
{
    return (uint32_t)count_below(record->stamps, record->row_count, stamp);
}

/* A value that is known to be wrong displaces only another such. */
static bool is_weak(enum wx_mark mark)
{
    return mark == WX_OUT_OF_RANGE || mark == WX_AGENCY_FAILED;
}

bool wx_series_offer(struct wx_series *series, uint32_t row, wx_value value, enum wx_mark mark)
{
    bool is_new = series->count == 0 || series->rows[series->count - 1] != row;
    series->count += is_new;
    size_t at = series->count - 1;
    if (!is_new && is_weak(mark) && !is_weak(series->marks[at]))
        return false;
    bool clashes = !is_new && series->marks[at] < WX_OUT_OF_RANGE && series->values[at] != value;
    series->rows[at] = row;
    series->values[at] = value;
    series->marks[at] = (uint8_t)mark;
    return clashes;
}
