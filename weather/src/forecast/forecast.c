#include "weather/forecast.h"

#include "base/arena.h"
#include "climate/statistics.h"

struct wx_forecast_options wx_forecast_defaults(void)
{
    return (struct wx_forecast_options){
        .months = 12,
        .order = { .p = 1, .q = 1, .D = 1, .Q = 1 },
        .lowest = -INFINITY,
        .highest = INFINITY,
    };
}

struct wx_forecast_options wx_forecast_defaults_for(enum wx_variable_id variable)
{
    struct wx_forecast_options options = wx_forecast_defaults();
    const char *unit = wx_variables[variable].unit;
    if (strcmp(unit, "°C") != 0)
        options.lowest = 0;
    if (strcmp(unit, "%") == 0)
        options.highest = 100;
    if (variable == WX_CLOUD_COVER)
        options.highest = 10;
    if (variable == WX_PRECIPITATION || variable == WX_SNOWFALL)
        options.transform = WX_SQRT;
    return options;
}

/* A series as it was observed, and as it is fitted. */
struct history {
    struct wx_series observed, fitted;
};

static int transform(struct wx_series months, enum wx_transform kind, struct arena *arena,
                     struct wx_series *out, struct error *err)
{
    double *values = ARENA_ARRAY(arena, double, months.count);
    for (int i = 0; i < months.count; i++) {
        double x = months.values[i];
        int month = months.first + i;
        if ((kind == WX_LOG && x <= 0) || (kind == WX_SQRT && x < 0))
            return error_set(err, ERR_INPUT, "%04d-%02d is %g, which has no %s", month / 12,
                             month % 12 + 1, x, kind == WX_LOG ? "logarithm" : "square root");
        values[i] = kind == WX_LOG ? log(x) : kind == WX_SQRT ? sqrt(x) : x;
    }
    *out = (struct wx_series){ months.first, months.count, values };
    return 0;
}

static double transform_back(double x, const struct wx_forecast_options *options)
{
    if (options->transform == WX_LOG)
        x = exp(x);
    else if (options->transform == WX_SQRT)
        x = x > 0 ? x * x : 0;
    return fmax(options->lowest, fmin(options->highest, x));
}

static double climatology(struct wx_series months, int month)
{
    double sum = 0;
    int years = 0;
    for (; month >= months.first && years < WX_CLIMATOLOGY_YEARS; month -= 12) {
        double value = wx_series_at(months, month);
        if (!isnan(value)) {
            sum += value;
            years++;
        }
    }
    return sum / years;
}

static void predict(struct history history, const struct wx_sarima *model,
                    const struct wx_forecast_options *options, int count,
                    struct wx_forecast_month *out)
{
    double means[WX_FORECAST_MAX_MONTHS], errors[WX_FORECAST_MAX_MONTHS];
    wx_sarima_predict(history.fitted, model, count, means, errors);
    for (int i = 0; i < count; i++) {
        out[i] = (struct wx_forecast_month){
            .value = transform_back(means[i], options),
            .low95 = transform_back(means[i] - Z_95 * errors[i], options),
            .high95 = transform_back(means[i] + Z_95 * errors[i], options),
            .climatology = climatology(history.observed, wx_series_end(history.observed) + i),
            .fitted_mean = means[i],
            .fitted_error = errors[i],
        };
    }
}

/* Adds to `sums` how the year from `origin` would have been forecast, if it could have been. */
static int test_origin(struct history history, int origin, const struct wx_sarima *model,
                       const struct wx_forecast_options *options, struct wx_backtest *sums,
                       struct error *err)
{
    struct wx_series year =
        wx_series_between(history.observed, origin, origin + WX_BACKTEST_MONTHS);
    if (wx_series_present(year) == 0)
        return 0;
    struct history past = { wx_series_between(history.observed, 0, origin),
                            wx_series_between(history.fitted, 0, origin) };
    struct wx_sarima refitted;
    int rc =
        wx_sarima_fit(past.fitted, model->order,
                      (struct wx_sarima_options){ model, options->deadline_s }, &refitted, err);
    if (rc < 0)
        return rc == ERR_INPUT ? 0 : rc;

    struct wx_forecast_month months[WX_BACKTEST_MONTHS];
    predict(past, &refitted, options, WX_BACKTEST_MONTHS, months);
    sums->origins++;
    for (int i = 0; i < WX_BACKTEST_MONTHS; i++) {
        double actual = wx_series_at(year, origin + i);
        if (!isnan(actual)) {
            sums->months++;
            sums->error += fabs(months[i].value - actual);
            sums->climatology_error += fabs(months[i].climatology - actual);
            sums->coverage += actual >= months[i].low95 && actual <= months[i].high95;
        }
    }
    return 0;
}

static int backtest(struct history history, const struct wx_sarima *model,
                    const struct wx_forecast_options *options, struct wx_backtest *out,
                    struct error *err)
{
    struct wx_series span = wx_series_trim(history.observed);
    *out = (struct wx_backtest){ 0 };
    for (int origin = wx_series_end(span) - WX_BACKTEST_MONTHS;
         origin > span.first && out->origins < WX_BACKTEST_ORIGINS; origin -= WX_BACKTEST_MONTHS)
        TRY(test_origin(history, origin, model, options, out, err));
    double months = out->months ? (double)out->months : NAN;
    out->error /= months;
    out->climatology_error /= months;
    out->coverage /= months;
    return 0;
}

/* Growth that is fitted as logarithms can pass any number that an answer can hold. */
static int check_size(struct wx_series months, const struct wx_forecast_month *forecasts, int count,
                      struct error *err)
{
    const double largest = 1e18;
    for (int i = 0, month = wx_series_end(months); i < count; i++, month++)
        if (!(fmax(-forecasts[i].low95, forecasts[i].high95) < largest))
            return error_set(
                err, ERR_INPUT,
                "the interval passes %g in %04d-%02d; forecast fewer months, or use a larger unit",
                largest, month / 12, month % 12 + 1);
    return 0;
}

static int forecast(struct wx_series months, const struct wx_forecast_options *options,
                    struct arena *arena, struct wx_forecast *out, struct error *err)
{
    struct history history = { .observed = months };
    struct wx_sarima_options limits = { .deadline_s = options->deadline_s };
    TRY(transform(months, options->transform, arena, &history.fitted, err));
    if (options->search)
        TRY(wx_sarima_search(history.fitted, options->deadline_s, &out->model, err));
    else
        TRY(wx_sarima_fit(history.fitted, options->order, limits, &out->model, err));
    predict(history, &out->model, options, options->months, out->months);
    TRY(check_size(months, out->months, options->months, err));
    TRY(backtest(history, &out->model, options, &out->backtest, err));
    wx_sarima_standard_errors(history.fitted, &out->model);
    return 0;
}

int wx_forecast(struct wx_series months, const struct wx_forecast_options *options,
                struct wx_forecast *out, struct error *err)
{
    struct arena arena = { 0 };
    int rc = forecast(months, options, &arena, out, err);
    arena_release(&arena);
    return rc;
}
