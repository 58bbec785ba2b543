/* Tests of one variable against another. */
#include "qc/tests.h"

#include <stdlib.h>

#include "record/cursor.h"

/* Cells from `first` to `last` of one series. */
struct spell {
    const struct subject *subject;
    size_t first, last;
};

/* How far a spell lies above the readings just before and after it; only close ones count, since
 * the day's own cycle is no evidence. */
static wx_value rise_of(const struct inspection *inspection, const struct spell *spell)
{
    const struct wx_series *series = spell->subject->series;
    wx_value rise = 0;
    if (spell->first > 0 &&
        gap_between(inspection, series, spell->first - 1, spell->first) <= CLOSE_MINUTES)
        rise += series->values[spell->first] - series->values[spell->first - 1];
    if (spell->last + 1 < series->count &&
        gap_between(inspection, series, spell->last, spell->last + 1) <= CLOSE_MINUTES)
        rise += series->values[spell->last] - series->values[spell->last + 1];
    return rise;
}

static bool goes_on(const struct spell *moist, const struct spell *dry)
{
    const struct wx_series *m = moist->subject->series, *d = dry->subject->series;
    size_t i = moist->last + 1, j = dry->last + 1;
    return i < m->count && j < d->count && m->rows[i] == d->rows[j] &&
           m->values[i] > d->values[j] + moist->subject->limits->tolerance;
}

/* A wet bulb or a dew point cannot be above the temperature. They are the harder to measure, so
 * they take the blame for a spell of that, unless it is the temperature that has dropped into it.
 */
void test_below_temperature(struct inspection *inspection, enum wx_span span,
                            enum wx_variable_id id)
{
    struct subject moist = subject_of(inspection, span, id),
                   dry = subject_of(inspection, span, WX_TEMPERATURE);
    struct cursor temperature = cursor_of(dry.series);
    const struct wx_series series = *moist.series;
    const wx_value tolerance = moist.limits->tolerance;
    for (size_t i = 0; i < series.count; i++) {
        if (!cursor_find_row(&temperature, series.rows[i]) ||
            series.values[i] <= cursor_value(&temperature) + tolerance)
            continue;
        struct spell above = { &moist, i, i }, below = { &dry, temperature.at, temperature.at };
        for (; goes_on(&above, &below); below.last++)
            i = ++above.last;
        const struct spell *culprit =
            -rise_of(inspection, &below) > llabs(rise_of(inspection, &above)) ? &below : &above;
        for (size_t at = culprit->first; at <= culprit->last; at++)
            report(inspection, culprit->subject, at, WX_TEST_CONSISTENCY, FAILED);
    }
}

/* There is no telling which of the two is wrong. INMET files a day's on different rows. */
void test_extremes_in_order(struct inspection *inspection, enum wx_span span)
{
    const struct wx_record *record = inspection->record;
    struct subject high = subject_of(inspection, span, WX_MAX_TEMP),
                   low = subject_of(inspection, span, WX_MIN_TEMP);
    struct cursor lows = cursor_of(low.series);
    for (size_t i = 0; i < high.series->count; i++) {
        uint32_t row = high.series->rows[i];
        bool found = record->day_rule == WX_RULE_INMET
                         ? cursor_find_day(&lows, record->stamps, wx_stamp_day(record->stamps[row]))
                         : cursor_find_row(&lows, row);
        if (found && high.series->values[i] + high.limits->tolerance < cursor_value(&lows)) {
            report(inspection, &high, i, WX_TEST_CONSISTENCY, FAILED);
            report(inspection, &low, lows.at, WX_TEST_CONSISTENCY, FAILED);
        }
    }
}

/* Only suspect, since an extreme's 24 hours are seldom just those of the day's readings. */
static void test_within_extremes(struct inspection *inspection, enum wx_span span_of_extremes)
{
    const struct wx_record *record = inspection->record;
    struct subject readings = subject_of(inspection, WX_TIMED, WX_TEMPERATURE);
    struct cursor highs = cursor_of(&record->series[span_of_extremes][WX_MAX_TEMP]);
    struct cursor lows = cursor_of(&record->series[span_of_extremes][WX_MIN_TEMP]);
    wx_value tolerance = readings.limits->tolerance;
    wx_stamp lag = wx_rule_closes_at_midnight(record->day_rule);
    for (size_t i = 0; highs.count + lows.count > 0 && i < readings.series->count; i++) {
        wx_day day = wx_stamp_day(record->stamps[readings.series->rows[i]] - lag);
        wx_value value = readings.series->values[i];
        if ((cursor_find_day(&highs, record->stamps, day) &&
             value > cursor_value(&highs) + tolerance) ||
            (cursor_find_day(&lows, record->stamps, day) &&
             value < cursor_value(&lows) - tolerance))
            report(inspection, &readings, i, WX_TEST_CONSISTENCY, SUSPECT);
    }
}

static void test_calms(struct inspection *inspection)
{
    struct subject speeds = subject_of(inspection, WX_TIMED, WX_WIND_SPEED);
    const struct wx_series *directions = &inspection->record->series[WX_TIMED][WX_WIND_DIRECTION];
    struct cursor speed = cursor_of(speeds.series);
    for (size_t i = 0; i < directions->count; i++)
        if (cursor_find_row(&speed, directions->rows[i]) &&
            ((directions->values[i] == 0) & (cursor_value(&speed) > speeds.limits->tolerance)))
            report(inspection, &speeds, speed.at, WX_TEST_CONSISTENCY, SUSPECT);
}

void test_unlikely_pairs(struct inspection *inspection)
{
    test_within_extremes(inspection, WX_DAILY);
    if (inspection->record->day_rule == WX_RULE_INMET)
        test_within_extremes(inspection, WX_TIMED);
    test_calms(inspection);
}
