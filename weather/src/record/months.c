#include "record/months.h"

#include "base/memory.h"

struct months months_of(const wx_stamp *stamps, size_t count, struct arena *arena)
{
    size_t most =
        count ? (size_t)(wx_stamp_day(stamps[count - 1]) - wx_stamp_day(stamps[0])) / 28 + 2 : 0;
    struct months months = { ARENA_ARRAY(arena, struct month, MIN(most, count)), 0 };
    for (uint32_t end = 0; end < count;) {
        wx_day day = wx_stamp_day(stamps[end]);
        struct wx_date date = wx_date_of_day(day);
        struct month month = { 0, date.year, date.month, wx_days_in_month(date.year, date.month),
                               day - date.day + 1 };
        for (wx_stamp next = wx_stamp_of(month.first_day + month.length, 0);
             end < count && stamps[end] < next;)
            end++;
        month.end = end;
        months.of[months.count++] = month;
    }
    return months;
}
