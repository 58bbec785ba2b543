#include "weather/record.h"

enum { NOON = 12 * 60, EVENING = 18 * 60 };

static bool only_at(const struct wx_record *record, enum wx_variable_id id, int minute)
{
    const struct wx_series *series = &record->series[WX_TIMED][id];
    for (size_t i = 0; i < series->count; i++)
        if (wx_stamp_minute(record->stamps[series->rows[i]]) != minute)
            return false;
    return true;
}

/* So that INMET's observations, exported as plain CSV, make the same days when loaded back. */
static bool has_inmet_shape(const struct wx_record *record)
{
    for (size_t row = 0; row < record->row_count; row++) {
        int minute = wx_stamp_minute(record->stamps[row]);
        if (minute != 0 && minute != NOON && minute != EVENING && minute != WX_WHOLE_DAY)
            return false;
    }
    const struct wx_series *timed = record->series[WX_TIMED];
    return timed[WX_MAX_TEMP].count + timed[WX_MIN_TEMP].count + timed[WX_PRECIPITATION].count >
               0 &&
           only_at(record, WX_MAX_TEMP, 0) && only_at(record, WX_MIN_TEMP, NOON) &&
           only_at(record, WX_PRECIPITATION, NOON);
}

enum wx_day_rule wx_record_day_rule(const struct wx_record *record)
{
    for (int rule = WX_RULE_NONE + 1; rule < WX_RULE_COUNT; rule++)
        if (slice_equal(record->facts.of[WX_FACT_DAY_RULE], slice_from(wx_day_rule_names[rule])))
            return rule;
    return has_inmet_shape(record) ? WX_RULE_INMET : WX_RULE_REGULAR;
}
