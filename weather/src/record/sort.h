#ifndef WEATHER_RECORD_SORT_H
#define WEATHER_RECORD_SORT_H

#include "base/arena.h"
#include "weather/calendar.h"

/* A stamp in the high half, and the row's place in the low one. */
typedef uint64_t row_ref;

static inline row_ref row_ref_of(wx_stamp stamp, uint32_t place)
{
    return (uint64_t)stamp << 32 | place;
}

static inline wx_stamp row_ref_stamp(row_ref ref)
{
    return (wx_stamp)(ref >> 32);
}

/* Sorts by stamp, stably. Returns where the result is: in `refs`, or in `arena`. */
const row_ref *row_refs_sort(row_ref *refs, size_t count, struct arena *arena);

#endif
