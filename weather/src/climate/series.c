#include "weather/series.h"

#include "base/memory.h"

int wx_series_present(struct wx_series series)
{
    int present = 0;
    for (int i = 0; i < series.count; i++)
        present += !isnan(series.values[i]);
    return present;
}

struct wx_series wx_series_between(struct wx_series series, int first, int end)
{
    first = MAX(first, series.first);
    end = MIN(end, wx_series_end(series));
    if (first >= end)
        return (struct wx_series){ .first = first };
    return (struct wx_series){ first, end - first, series.values + (first - series.first) };
}

struct wx_series wx_series_trim(struct wx_series series)
{
    int first = series.first;
    int end = wx_series_end(series);
    while (first < end && isnan(wx_series_at(series, first)))
        first++;
    while (first < end && isnan(wx_series_at(series, end - 1)))
        end--;
    return wx_series_between(series, first, end);
}

static void challenge(struct wx_record *record, bool beaten, int time, double value)
{
    if (beaten)
        *record = (struct wx_record){ .value = value, .time = time };
    else
        record->ties += value == record->value;
}

void wx_extremes_add(struct wx_extremes *extremes, int time, double value)
{
    if (isnan(value))
        return;
    bool first = extremes->count++ == 0;
    challenge(&extremes->highest, first || value > extremes->highest.value, time, value);
    challenge(&extremes->lowest, first || value < extremes->lowest.value, time, value);
}

struct wx_extremes wx_series_extremes(struct wx_series series)
{
    struct wx_extremes extremes = { 0 };
    for (int i = 0; i < series.count; i++)
        wx_extremes_add(&extremes, series.first + i, series.values[i]);
    return extremes;
}

const char *wx_month_name(int month)
{
    static const char *const names[] = { "January",   "February", "March",    "April",
                                         "May",       "June",     "July",     "August",
                                         "September", "October",  "November", "December" };
    return names[month - 1];
}
