/* Tests of a value against its neighbours in time. Each has a loop that does next to nothing
 * until it meets something unusual. */
#include "qc/tests.h"

#include <stdlib.h>

#include "base/memory.h"

void test_flat_line(struct inspection *inspection, const struct subject *subject)
{
    const struct wx_limits *limits = subject->limits;
    const wx_value *values = subject->series->values;
    const size_t count = subject->series->count,
                 least = (size_t)MAX(limits->flat_values / WX_ONE, 0);

    /* Any run that is long enough holds two successive multiples of half that length. */
    const size_t stride = least / 2;
    if (stride == 0)
        return;
    for (size_t probe = 0; probe + stride < count; probe += stride) {
        wx_value value = values[probe];
        bool is_exempt = (limits->flat_exempt_below && value < limits->flat_exempt_below) ||
                         (limits->flat_exempt_above && value > limits->flat_exempt_above);
        if (is_exempt | (value != values[probe + stride]))
            continue;
        size_t first = probe, end = probe + 1;
        while (first > 0 && values[first - 1] == value)
            first--;
        while (end < count && values[end] == value)
            end++;
        int days = gap_between(inspection, subject->series, first, end - 1) / WX_MINUTES_PER_DAY;
        if (end - first >= least && days >= limits->flat_days / WX_ONE)
            for (size_t i = first; i < end; i++)
                report(inspection, subject, i, WX_TEST_FLAT_LINE, FAILED);
        probe = (end - 1) / stride * stride;
    }
}

/* The first index from `at` on whose value is over `least` from the one before; or the count. */
static size_t next_jump(const struct wx_series *series, size_t at, wx_value least)
{
    const wx_value *values = series->values;
    const size_t count = series->count;
    while (at < count && (uint64_t)(values[at] - values[at - 1] + least) <= 2 * (uint64_t)least)
        at++;
    return at;
}

/* Whether the value about a day before or after, as `step` is -1 or 1, is within `reach`. */
static bool recurs(const struct inspection *inspection, const struct wx_series *series, size_t i,
                   int step, wx_value reach)
{
    for (size_t j = i + (size_t)step; j < series->count; j += (size_t)step) {
        int beyond = gap_between(inspection, series, MIN(i, j), MAX(i, j)) - WX_MINUTES_PER_DAY;
        if (beyond > CLOSE_MINUTES)
            break;
        if (beyond >= -CLOSE_MINUTES && llabs(series->values[j] - series->values[i]) <= reach)
            return true;
    }
    return false;
}

/* In a high desert that is read at dawn and after noon, every reading is a leap from the last. */
static bool is_daily_cycle(const struct inspection *inspection, const struct wx_series *series,
                           size_t i, wx_value reach)
{
    return gap_between(inspection, series, i - 1, i) > CLOSE_MINUTES &&
           gap_between(inspection, series, i, i + 1) > CLOSE_MINUTES &&
           (recurs(inspection, series, i, -1, reach) || recurs(inspection, series, i, 1, reach));
}

void test_spike(struct inspection *inspection, const struct subject *subject)
{
    const struct wx_series *series = subject->series;
    wx_value least = subject->limits->spike;
    for (size_t i = 1; least > 0 && (i = next_jump(series, i, least - 1)) + 1 < series->count;
         i++) {
        wx_value rise = series->values[i] - series->values[i - 1],
                 fall = series->values[i] - series->values[i + 1];
        if ((rise > 0) == (fall > 0) && llabs(fall) >= least &&
            gap_between(inspection, series, i - 1, i) <= WX_MINUTES_PER_DAY &&
            gap_between(inspection, series, i, i + 1) <= WX_MINUTES_PER_DAY &&
            !is_daily_cycle(inspection, series, i, least / 2))
            report(inspection, subject, i, WX_TEST_SPIKE, FAILED);
    }
}

/* The largest unremarkable change over that many minutes, or 0 if any is. */
static wx_value step_limit(const struct wx_limits *limits, int minutes)
{
    static const int hours[WX_STEP_INTERVALS] = { 1, 2, 3, 6, 12 };
    for (int i = 0; i < WX_STEP_INTERVALS; i++)
        if (minutes <= hours[i] * 60 && limits->step[i] > 0)
            return limits->step[i];
    return 0;
}

void test_step(struct inspection *inspection, const struct subject *subject)
{
    const struct wx_series *series = subject->series;
    wx_value least = step_limit(subject->limits, inspection->shortest_gap);
    for (size_t i = 1; least > 0 && (i = next_jump(series, i, least)) < series->count; i++) {
        wx_value limit = step_limit(subject->limits, gap_between(inspection, series, i - 1, i));
        if (limit && llabs(series->values[i] - series->values[i - 1]) > limit)
            report(inspection, subject, i, WX_TEST_STEP, SUSPECT);
    }
}
