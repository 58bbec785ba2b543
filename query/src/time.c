#include "query/time.h"

#include <ctype.h>

enum { YEAR, MONTH, DAY, HOUR, MINUTE, PART_COUNT };

/* Reads the parts that are there and returns how many, or 0 for text of another shape. */
static int read_parts(struct slice text, int parts[PART_COUNT])
{
    static const char *const separators[] = { [MONTH] = "-", "-", "Tt ", ":" };
    size_t at = 0;
    int count = 0;
    for (; count < PART_COUNT && at < text.size; count++) {
        if (count != YEAR && (!text.data[at] || !strchr(separators[count], text.data[at++])))
            return 0;
        size_t start = at, most = count == YEAR ? 4 : 2;
        for (parts[count] = 0; at < text.size && at - start < most; at++) {
            if (!isdigit((unsigned char)text.data[at]))
                break;
            parts[count] = parts[count] * 10 + (text.data[at] - '0');
        }
        if (at - start < (count == YEAR || count == MINUTE ? most : 1))
            return 0;
    }
    struct slice rest = slice_skip(text, at);
    return !rest.size || slice_equal(rest, SLICE(":00")) ? count : 0;
}

int query_time_parse(struct slice text, struct query_range *out, struct error *err)
{
    int part[PART_COUNT] = { [MONTH] = 1, [DAY] = 1 };
    int count = read_parts(slice_trim(text), part);
    if (!count)
        return error_set(err, ERR_USAGE,
                         "'%.*s' is not a time such as 1961, 1961-01, 1961-01-31 or "
                         "1961-01-31T12:00",
                         SLICE_ARGS(text));
    struct wx_date date = { part[YEAR], part[MONTH], part[DAY] };
    if (date.year < WX_FIRST_YEAR || date.year > WX_LAST_YEAR)
        return error_set(err, ERR_USAGE, "'%.*s' is outside the years %d to %d", SLICE_ARGS(text),
                         WX_FIRST_YEAR, WX_LAST_YEAR);
    if (!wx_date_valid(date) || part[HOUR] > 23 || part[MINUTE] > 59)
        return error_set(err, ERR_USAGE, "there is no such %s as '%.*s'",
                         count > HOUR ? "time" : "date", SLICE_ARGS(text));

    wx_stamp first = wx_stamp_of(wx_day_of_date(date), part[HOUR] * 60 + part[MINUTE]);
    wx_stamp last = count > MINUTE ? first : first + 59;
    if (count <= HOUR) {
        static const enum query_resolution span[] = { QUERY_BY_YEAR, QUERY_BY_MONTH, QUERY_BY_DAY };
        last = wx_stamp_of(wx_stamp_day(query_time_next(first, span[count - 1])) - 1, WX_WHOLE_DAY);
    }
    *out = (struct query_range){ first, last };
    return 0;
}

int query_period_parse(struct slice text, struct query_range *out, struct error *err)
{
    struct slice rest = slice_trim(text);
    bool two_years = rest.size == 9 && rest.data[4] == '-' && !memchr(rest.data + 5, '-', 4);
    struct slice start = slice_cut(&rest, two_years ? '-' : '/');
    struct query_range from = { 0 }, to = { 0 };
    if (query_time_parse(start, &from, err) < 0 ||
        query_time_parse(rest.size ? rest : start, &to, err) < 0)
        return error_set(err, ERR_USAGE, "'%.*s' is not a period such as 1961-1990",
                         SLICE_ARGS(text));
    if (from.first > to.last)
        return error_set(err, ERR_USAGE, "'%.*s' ends before it begins", SLICE_ARGS(text));
    *out = (struct query_range){ from.first, to.last };
    return 0;
}

static void put_pair(char *out, unsigned number)
{
    out[0] = (char)('0' + number / 10);
    out[1] = (char)('0' + number % 10);
}

size_t query_time_reprint(wx_stamp stamp, wx_stamp previous, enum query_resolution by,
                          char out[QUERY_TIME_BYTES])
{
    static const size_t lengths[] = { 16, 10, 7, 4 };
    if (wx_stamp_day(stamp) != wx_stamp_day(previous)) {
        struct wx_date date = wx_date_of_day(wx_stamp_day(stamp));
        memcpy(out, "YYYY-MM-DDThh:mm", QUERY_TIME_BYTES);
        put_pair(out, (unsigned)date.year / 100);
        put_pair(out + 2, (unsigned)date.year % 100);
        put_pair(out + 5, (unsigned)date.month);
        put_pair(out + 8, (unsigned)date.day);
    }
    unsigned minute = (unsigned)wx_stamp_minute(stamp);
    put_pair(out + 11, minute / 60);
    put_pair(out + 14, minute % 60);
    return lengths[by == QUERY_BY_OBSERVATION && minute == WX_WHOLE_DAY ? QUERY_BY_DAY : by];
}

size_t query_time_print(wx_stamp stamp, enum query_resolution by, char out[QUERY_TIME_BYTES])
{
    return query_time_reprint(stamp, UINT32_MAX, by, out);
}

wx_stamp query_time_floor(wx_stamp stamp, enum query_resolution by)
{
    if (by == QUERY_BY_OBSERVATION)
        return stamp;
    if (by == QUERY_BY_DAY)
        return stamp | WX_WHOLE_DAY;
    struct wx_date date = wx_date_of_day(wx_stamp_day(stamp));
    return query_stamp_of_date(date.year, by == QUERY_BY_MONTH ? date.month : 1, 1);
}

wx_stamp query_time_next(wx_stamp stamp, enum query_resolution by)
{
    /* Enough days to reach the next period from the start of one, and too few to pass it. */
    static const int days[] = { [QUERY_BY_DAY] = 1, [QUERY_BY_MONTH] = 31, [QUERY_BY_YEAR] = 366 };
    if (by == QUERY_BY_OBSERVATION)
        return stamp + 1;
    wx_day start = wx_stamp_day(query_time_floor(stamp, by));
    return query_time_floor(wx_stamp_of(start + days[by], 0), by);
}
