#include "weather/normals.h"

#include "base/memory.h"

/* The mean, over the years that have them all, of the highest of `span` months from `month`. */
static struct wx_normal normal_of(struct wx_series months, struct wx_base base, int month, int span)
{
    double sum = 0;
    int years = 0;
    for (int year = base.period.first; year <= base.period.last; year++) {
        int first = wx_month_number(year, month);
        struct wx_series part = wx_series_between(months, first, first + span);
        if (wx_series_present(part) == span) {
            sum += wx_series_extremes(part).highest.value;
            years++;
        }
    }
    return (struct wx_normal){ years >= base.min_years ? sum / years : NAN, years };
}

void wx_normals(struct wx_series months, enum wx_aggregate aggregate, struct wx_base base,
                struct wx_normal out[WX_WHOLE_YEAR + 1])
{
    struct wx_normal year = { .years = wx_years_count(base.period) };
    for (int i = 0; i < 12; i++) {
        out[i] = normal_of(months, base, i + 1, 1);
        year.value += out[i].value;
        year.years = MIN(year.years, out[i].years);
    }
    if (aggregate == WX_MEAN)
        year.value /= 12;
    out[WX_WHOLE_YEAR] = aggregate == WX_MAXIMUM ? normal_of(months, base, 1, 12) : year;
}

struct wx_years wx_choose_period(const struct wx_series *monthly, size_t count, int min_years)
{
    static const struct wx_years periods[] = {
        { 1991, 2020 }, { 1981, 2010 }, { 1971, 2000 },
        { 1961, 1990 }, { 1931, 1960 }, { 1901, 1930 },
    };
    struct wx_years fullest = periods[0];
    int most = 0;
    for (size_t p = 0; p < COUNT_OF(periods); p++) {
        struct wx_base base = { periods[p],
                                min_years ? min_years : wx_standard_min_years(periods[p]) };
        bool complete = true;
        int valid = 0;
        for (size_t i = 0; i < count; i++) {
            for (int month = 1; month <= 12; month++) {
                int years = normal_of(monthly[i], base, month, 1).years;
                complete &= years >= base.min_years;
                valid += years;
            }
        }
        if (complete)
            return base.period;
        if (valid > most) {
            most = valid;
            fullest = base.period;
        }
    }
    return fullest;
}
