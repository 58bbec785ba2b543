/* The fast way to a line's station and time: recalling what keys.c has worked out before. */
#ifndef WEATHER_PARSE_KEY_MEMOS_H
#define WEATHER_PARSE_KEY_MEMOS_H

#include "parse/memo.h"
#include "weather/calendar.h"

enum { MONTH_LENGTH_BITS = 5, NOT_RECALLED = -1 };

/* The fixed shape that the file's dates have had so far, such as DD/MM/YYYY. With the day's two
 * digits masked out, a date's text is the key of its month. */
struct date_shape {
    size_t size, day_at; /* a size of 0 is no shape yet */
    struct memo_key without_day;
};

struct key_memos {
    struct memo stations; /* id as written -> its index in the grouper; for one block */
    struct memo months;   /* date without its day -> the month's first day << 5 | its length */
    struct memo clocks;   /* time of day as written -> what it adds to a stamp */
    struct date_shape shape;
};

/* These return NOT_RECALLED if the memo does not have the answer. */

static ALWAYS_INLINE int64_t recall_text(const struct memo *memo, struct slice text)
{
    uint32_t value;
    return LIKELY(memo_find(memo, memo_key_of_text(text), &value)) ? (int64_t)value : NOT_RECALLED;
}

static ALWAYS_INLINE struct memo_key month_key(const struct date_shape *shape, const char *date)
{
    return (struct memo_key){ load_u64(date) & shape->without_day.low,
                              load_u64(date + 8) & shape->without_day.high };
}

/* The stamp of the midnight that starts the date, whose text is at least as long as the shape. */
static ALWAYS_INLINE int64_t recall_date(const struct key_memos *memos, const char *date)
{
    uint32_t tens = (uint32_t)(date[memos->shape.day_at] - '0'),
             ones = (uint32_t)(date[memos->shape.day_at + 1] - '0');
    uint32_t days_before = tens * 10 + ones - 1, month;
    if (UNLIKELY(tens > 9 || ones > 9 ||
                 !memo_find(&memos->months, month_key(&memos->shape, date), &month) ||
                 days_before >= month % (1 << MONTH_LENGTH_BITS)))
        return NOT_RECALLED;
    return wx_stamp_of((wx_day)((month >> MONTH_LENGTH_BITS) + days_before), 0);
}

/* `hour` is NULL if the time of day, or nothing, follows the date in its column. */
static ALWAYS_INLINE int64_t recall_stamp(const struct key_memos *memos, struct slice date,
                                          const struct slice *hour)
{
    size_t size = memos->shape.size;
    if (UNLIKELY(hour ? date.size != size : date.size < size))
        return NOT_RECALLED;
    int64_t midnight = recall_date(memos, date.data);
    int64_t time_of_day =
        recall_text(&memos->clocks, hour ? *hour : slice_of(date.data + size, date.size - size));
    return LIKELY((midnight | time_of_day) >= 0) ? midnight + time_of_day : NOT_RECALLED;
}

#endif
