#include "weather/indices.h"

#include "base/memory.h"
#include "climate/percentiles.h"
#include "climate/spi.h"
#include "climate/statistics.h"

enum { MIN_SPELL_DAYS = 6, WET_MM = 1 };

struct wx_indices {
    struct arena *arena;
    struct wx_base base;
    struct wx_years years;
    wx_day first;
    int count;
    double *inputs[WX_INDEX_INPUT_COUNT]; /* `count` days from `first` */
    int *gaps[WX_INDEX_INPUT_COUNT];      /* missing days, by month */
    struct day_pools *pools[WX_INDEX_INPUT_COUNT];
    struct points wet_days; /* of the base period; the values are sorted */
    double *scores;
};

static struct wx_series input_of(const struct wx_indices *station, enum wx_index_input input)
{
    return (struct wx_series){ station->first, station->count, station->inputs[input] };
}

/* Defines a scorer that looks at one day: `x` is its value and `limit` the index's parameter. */
#define DAY_BY_DAY(name, expression)                                                          \
    static int name(struct wx_indices *station, const struct wx_index *index, double *scores, \
                    struct error *err)                                                        \
    {                                                                                         \
        const double limit = index->parameter;                                                \
        (void)limit, (void)err;                                                               \
        for (int i = 0; i < station->count; i++) {                                            \
            double x = station->inputs[index->input][i];                                      \
            scores[i] = (expression);                                                         \
        }                                                                                     \
        return 0;                                                                             \
    }
DAY_BY_DAY(value, x)
DAY_BY_DAY(below, x < limit)
DAY_BY_DAY(above, x > limit)
DAY_BY_DAY(at_least, x >= limit)
DAY_BY_DAY(wet_amount, x >= limit ? x : NAN)

/* A missing day adds nothing. */
static int five_day_sum(struct wx_indices *station, const struct wx_index *index, double *scores,
                        struct error *err)
{
    const double *x = station->inputs[index->input];
    (void)err;
    for (int i = 0; i < station->count; i++) {
        scores[i] = 0;
        for (int j = MAX(i - 2, 0); j <= MIN(i + 2, station->count - 1); j++)
            scores[i] += isnan(x[j]) ? 0 : x[j];
    }
    return 0;
}

/* Turns ones and zeros into each run's length, on its last day. Its other days do not count. */
static void measure_runs(double *scores, int count)
{
    for (int i = 1; i < count; i++) {
        if (scores[i] > 0 && scores[i - 1] > 0) {
            scores[i] += scores[i - 1];
            scores[i - 1] = NAN;
        }
    }
}

static int dry_runs(struct wx_indices *station, const struct wx_index *index, double *scores,
                    struct error *err)
{
    TRY(below(station, index, scores, err));
    measure_runs(scores, station->count);
    return 0;
}

static int wet_runs(struct wx_indices *station, const struct wx_index *index, double *scores,
                    struct error *err)
{
    TRY(at_least(station, index, scores, err));
    measure_runs(scores, station->count);
    return 0;
}

static int sort_wet_days(struct wx_indices *station, struct error *err)
{
    struct wx_years base = station->base.period;
    struct wx_series days = wx_series_between(input_of(station, WX_RR), wx_new_year(base.first),
                                              wx_new_year(base.last + 1));
    struct points all = points_of(days, 0, 1, station->arena);
    if (all.count / 365 < station->base.min_years)
        return error_set(err, ERR_INPUT, "%d-%d has %d years of data, and needs %d", base.first,
                         base.last, all.count / 365, station->base.min_years);
    int wet = 0;
    for (int i = 0; i < all.count; i++)
        if (all.values[i] >= WET_MM)
            all.values[wet++] = all.values[i];
    if (wet == 0)
        return error_set(err, ERR_INPUT, "%d-%d has no wet day", base.first, base.last);
    sort_values(all.values, wet);
    station->wet_days = (struct points){ .count = wet, .values = all.values };
    return 0;
}

static int heavy_amount(struct wx_indices *station, const struct wx_index *index, double *scores,
                        struct error *err)
{
    if (!station->wet_days.count)
        TRY(sort_wet_days(station, err));
    double limit =
        quantile_of(station->wet_days.values, station->wet_days.count, index->parameter / 100);
    for (int i = 0; i < station->count; i++)
        scores[i] = station->inputs[WX_RR][i] > limit ? station->inputs[WX_RR][i] : 0;
    return 0;
}

static int judge_days(struct wx_indices *station, const struct wx_index *index, bool bootstrap,
                      double *scores, struct error *err)
{
    struct day_pools **pools = &station->pools[index->input];
    if (!*pools)
        TRY(day_pools_new(input_of(station, index->input), station->base, station->arena, pools,
                          err));
    day_pools_judge(*pools, index->parameter, bootstrap, scores);
    return 0;
}

static int percent_beyond(struct wx_indices *station, const struct wx_index *index, double *scores,
                          struct error *err)
{
    TRY(judge_days(station, index, true, scores, err));
    for (int i = 0; i < station->count; i++)
        scores[i] *= 100;
    return 0;
}

/* Spells stop at New Year. */
static int spell_days(struct wx_indices *station, const struct wx_index *index, double *scores,
                      struct error *err)
{
    TRY(judge_days(station, index, false, scores, err));
    for (int year = station->years.first; year <= station->years.last; year++)
        measure_runs(scores + (wx_new_year(year) - station->first),
                     wx_new_year(year + 1) - wx_new_year(year));
    for (int i = 0; i < station->count; i++)
        scores[i] = scores[i] >= MIN_SPELL_DAYS ? scores[i] : 0;
    return 0;
}

/* clang-format off */
#define BOTH (WX_YEARLY | WX_MONTHLY)
const struct wx_index wx_index_table[WX_INDEX_COUNT] = {
    { "txx",     "°C",     "Highest maximum",             WX_TX, BOTH,       WX_SCORE_MAX,  value,          0 },
    { "txn",     "°C",     "Lowest maximum",              WX_TX, BOTH,       WX_SCORE_MIN,  value,          0 },
    { "su",      "days",   "Summer days",                 WX_TX, BOTH,       WX_SCORE_SUM,  above,          25 },
    { "id",      "days",   "Ice days",                    WX_TX, BOTH,       WX_SCORE_SUM,  below,          0 },
    { "tx90p",   "%",      "Warm days",                   WX_TX, BOTH,       WX_SCORE_MEAN, percent_beyond, 90 },
    { "tx10p",   "%",      "Cool days",                   WX_TX, BOTH,       WX_SCORE_MEAN, percent_beyond, 10 },
    { "wsdi",    "days",   "Days in warm spells",         WX_TX, WX_YEARLY,  WX_SCORE_SUM,  spell_days,     90 },
    { "tnx",     "°C",     "Highest minimum",             WX_TN, BOTH,       WX_SCORE_MAX,  value,          0 },
    { "tnn",     "°C",     "Lowest minimum",              WX_TN, BOTH,       WX_SCORE_MIN,  value,          0 },
    { "tr",      "days",   "Tropical nights",             WX_TN, BOTH,       WX_SCORE_SUM,  above,          20 },
    { "fd",      "days",   "Frost days",                  WX_TN, BOTH,       WX_SCORE_SUM,  below,          0 },
    { "tn90p",   "%",      "Warm nights",                 WX_TN, BOTH,       WX_SCORE_MEAN, percent_beyond, 90 },
    { "tn10p",   "%",      "Cool nights",                 WX_TN, BOTH,       WX_SCORE_MEAN, percent_beyond, 10 },
    { "csdi",    "days",   "Days in cold spells",         WX_TN, WX_YEARLY,  WX_SCORE_SUM,  spell_days,     10 },
    { "dtr",     "°C",     "Mean daily range",   WX_DAILY_RANGE, BOTH,       WX_SCORE_MEAN, value,          0 },
    { "prcptot", "mm",     "Total of wet days",           WX_RR, BOTH,       WX_SCORE_SUM,  wet_amount,     WET_MM },
    { "sdii",    "mm/day", "Mean of wet days",            WX_RR, BOTH,       WX_SCORE_MEAN, wet_amount,     WET_MM },
    { "rx1day",  "mm",     "Wettest day",                 WX_RR, BOTH,       WX_SCORE_MAX,  value,          0 },
    { "rx5day",  "mm",     "Wettest five days",           WX_RR, BOTH,       WX_SCORE_MAX,  five_day_sum,   0 },
    { "r10mm",   "days",   "Days of 10 mm or more",       WX_RR, BOTH,       WX_SCORE_SUM,  at_least,       10 },
    { "r20mm",   "days",   "Days of 20 mm or more",       WX_RR, BOTH,       WX_SCORE_SUM,  at_least,       20 },
    { "cdd",     "days",   "Longest dry spell",           WX_RR, WX_YEARLY,  WX_SCORE_MAX,  dry_runs,       WET_MM },
    { "cwd",     "days",   "Longest wet spell",           WX_RR, WX_YEARLY,  WX_SCORE_MAX,  wet_runs,       WET_MM },
    { "r95p",    "mm",     "Total of very wet days",      WX_RR, WX_YEARLY,  WX_SCORE_SUM,  heavy_amount,   95 },
    { "r99p",    "mm",     "Total of extremely wet days", WX_RR, WX_YEARLY,  WX_SCORE_SUM,  heavy_amount,   99 },
    { "spi1",    NULL,     "SPI of 1 month",              WX_RR, WX_MONTHLY, WX_SCORE_SPI,  value,          1 },
    { "spi3",    NULL,     "SPI of 3 months",             WX_RR, WX_MONTHLY, WX_SCORE_SPI,  value,          3 },
    { "spi6",    NULL,     "SPI of 6 months",             WX_RR, WX_MONTHLY, WX_SCORE_SPI,  value,          6 },
    { "spi12",   NULL,     "SPI of 12 months",            WX_RR, WX_MONTHLY, WX_SCORE_SPI,  value,          12 },
};
/* clang-format on */

static struct wx_years years_touched(const struct wx_series *days, int count)
{
    struct wx_years years = { WX_LAST_YEAR, WX_FIRST_YEAR };
    for (int i = 0; i < count; i++) {
        if (days[i].count > 0) {
            years.first = MIN(years.first, wx_date_of_day(days[i].first).year);
            years.last = MAX(years.last, wx_date_of_day(wx_series_end(days[i]) - 1).year);
        }
    }
    years.last = MAX(years.last, years.first - 1);
    return years;
}

/* The days of `span` months, from the one with this place in the station's years. */
static struct wx_series months_of(const struct wx_indices *station, const double *days, int place,
                                  int span)
{
    int month = station->years.first * 12 + place;
    return wx_series_between((struct wx_series){ station->first, station->count, days },
                             wx_month_start(month), wx_month_start(month + span));
}

struct wx_indices *wx_indices_new(struct wx_series max_temp, struct wx_series min_temp,
                                  struct wx_series precipitation, struct wx_base base,
                                  struct arena *arena)
{
    const struct wx_series given[] = { [WX_TX] = max_temp, [WX_TN] = min_temp, precipitation };
    struct wx_indices *station = ARENA_ARRAY(arena, struct wx_indices, 1);
    struct wx_years years = years_touched(given, COUNT_OF(given));
    *station = (struct wx_indices){ arena, base, years, .first = wx_new_year(years.first) };
    station->count = wx_new_year(years.last + 1) - station->first;
    station->scores = ARENA_ARRAY(arena, double, station->count);

    int months = 12 * wx_years_count(years);
    for (int input = 0; input < WX_INDEX_INPUT_COUNT; input++) {
        double *x = station->inputs[input] = ARENA_ARRAY(arena, double, station->count);
        for (int i = 0; i < station->count; i++)
            x[i] = input == WX_DAILY_RANGE ? station->inputs[WX_TX][i] - station->inputs[WX_TN][i]
                                           : wx_series_at(given[input], station->first + i);
        station->gaps[input] = ARENA_ARRAY(arena, int, months);
        for (int month = 0; month < months; month++) {
            struct wx_series days = months_of(station, x, month, 1);
            station->gaps[input][month] = days.count - wx_series_present(days);
        }
    }
    return station;
}

struct wx_years wx_indices_years(const struct wx_indices *station)
{
    return station->years;
}

/* A series of the station's years or months, with room for its values. */
static struct wx_series new_result(struct wx_indices *station, bool monthly, double **values)
{
    int per_year = monthly ? 12 : 1;
    int count = wx_years_count(station->years) * per_year;
    *values = arena_calloc(station->arena, count, sizeof **values);
    return (struct wx_series){ station->years.first * per_year, count, *values };
}

struct wx_series wx_indices_gaps(struct wx_indices *station, enum wx_index_input input,
                                 bool monthly)
{
    double *values = NULL;
    struct wx_series result = new_result(station, monthly, &values);
    for (int month = 0; month < 12 * wx_years_count(station->years); month++)
        values[monthly ? month : month / 12] += station->gaps[input][month];
    return result;
}

static bool complete_enough(const struct wx_index *index, const int *gaps, int months)
{
    int total = 0;
    for (int month = 0; month < months; month++) {
        if (gaps[month] > (index->summary == WX_SCORE_SPI ? 0 : WX_INDEX_MONTH_GAPS))
            return false;
        total += gaps[month];
    }
    return total <= WX_INDEX_YEAR_GAPS;
}

static double sum_up(const struct wx_index *index, struct wx_series scores)
{
    if (index->summary == WX_SCORE_MAX || index->summary == WX_SCORE_MIN) {
        struct wx_extremes extremes = wx_series_extremes(scores);
        if (extremes.count == 0)
            return NAN;
        return index->summary == WX_SCORE_MAX ? extremes.highest.value : extremes.lowest.value;
    }
    double sum = 0;
    for (int i = 0; i < scores.count; i++)
        sum += isnan(scores.values[i]) ? 0 : scores.values[i];
    if (index->summary != WX_SCORE_MEAN)
        return sum;
    int counted = wx_series_present(scores);
    return counted ? sum / counted : 0;
}

int wx_indices_compute(struct wx_indices *station, const struct wx_index *index, bool monthly,
                       struct wx_series *out, struct error *err)
{
    TRY(index->score(station, index, station->scores, err));
    int span = monthly ? 1 : 12;
    double *values = NULL;
    struct wx_series result = new_result(station, monthly, &values);
    for (int i = 0, month = 0; i < result.count; i++, month += span)
        values[i] = complete_enough(index, station->gaps[index->input] + month, span)
                        ? sum_up(index, months_of(station, station->scores, month, span))
                        : NAN;
    if (index->summary == WX_SCORE_SPI) {
        struct wx_series totals = result;
        result = new_result(station, monthly, &values);
        TRY(spi_of(totals, (int)index->parameter, station->base, station->arena, values, err));
    }
    *out = result;
    return 0;
}
