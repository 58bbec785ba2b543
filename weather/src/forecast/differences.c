#include "forecast/differences.h"

#include "base/memory.h"
#include "climate/statistics.h"
#include "forecast/arma.h"

/* The smoothing windows of Hyndman and Khandakar's STL: in years, then in months. */
enum { SEASONAL_WINDOW = 11, LOW_PASS_WINDOW = 13, TREND_WINDOW = 21, STL_PASSES = 2 };

static const double STRONG_SEASON = 0.64;
static const double KPSS_5_PERCENT = 0.463;

static struct points points_in(const double *values, int count, struct arena *arena)
{
    return points_of((struct wx_series){ 0, count, values }, 0, 1, arena);
}

/* A local mean, or a local line, through `count` points from `first`, with tricube weights. */
static double local_fit(struct points points, int first, int count, double time, double radius,
                        bool line)
{
    double weights = 0, sum_x = 0, sum_y = 0, sum_xx = 0, sum_xy = 0;
    for (int i = first; i < first + count; i++) {
        double x = points.times[i] - time;
        double far = fabs(x) / radius;
        double near = 1 - far * far * far;
        double weight = near * near * near + 1e-12;
        weights += weight;
        sum_x += weight * x;
        sum_y += weight * points.values[i];
        sum_xx += weight * x * x;
        sum_xy += weight * x * points.values[i];
    }
    double spread = weights * sum_xx - sum_x * sum_x;
    return line && spread > 1e-9 ? (sum_xx * sum_y - sum_x * sum_xy) / spread : sum_y / weights;
}

/* Loess over the nearest `window` points, at every step-th time from `first` to before `end`. */
static void loess(struct points points, int window, bool line, int first, int end, int step,
                  double *out)
{
    int count = MIN(window, points.count);
    int widening = (window - count) / 2 * step;
    for (int t = first, low = 0; t < end; t += step) {
        while (low + count < points.count && points.times[low + count] - t < t - points.times[low])
            low++;
        double radius = fmax(t - points.times[low], points.times[low + count - 1] - t) + widening;
        out[t] = local_fit(points, low, count, t, radius, line);
    }
}

/* Replaces x[t] by the mean of `width` values from there, and returns how many remain. */
static int moving_mean(double *x, int count, int width)
{
    for (int t = 0; t + width <= count; t++)
        x[t] = mean_of(x + t, width);
    return count - width + 1;
}

/* Smooths each calendar month over the years, then takes out whatever trend that caught. */
static void estimate_season(const double *detrended, int count, double *season, struct arena *arena)
{
    int padded = count + 2 * SEASON;
    double *cycle = ARENA_ARRAY(arena, double, padded);
    for (int month = 0; month < SEASON; month++)
        loess(points_of((struct wx_series){ 0, count, detrended }, month, SEASON, arena),
              SEASONAL_WINDOW, false, month - SEASON, count + SEASON, SEASON, cycle + SEASON);
    memcpy(season, cycle + SEASON, (size_t)count * sizeof *season);

    moving_mean(cycle, moving_mean(cycle, moving_mean(cycle, padded, SEASON), SEASON), 3);
    loess(points_in(cycle, count, arena), LOW_PASS_WINDOW, true, 0, count, 1, cycle);
    for (int t = 0; t < count; t++)
        season[t] -= cycle[t];
}

static double *subtract(const double *a, const double *b, int count, struct arena *arena)
{
    double *difference = ARENA_ARRAY(arena, double, count);
    for (int t = 0; t < count; t++)
        difference[t] = a[t] - b[t];
    return difference;
}

static double variance_of_present(const double *values, int count, struct arena *arena)
{
    struct points points = points_in(values, count, arena);
    return variance_of(points.values, points.count);
}

double seasonal_strength(struct wx_series months, struct arena *arena)
{
    int count = months.count;
    double *trend = arena_calloc(arena, count, sizeof *trend);
    double *season = ARENA_ARRAY(arena, double, count);
    for (int pass = 0; pass < STL_PASSES; pass++) {
        estimate_season(subtract(months.values, trend, count, arena), count, season, arena);
        double *adjusted = subtract(months.values, season, count, arena);
        loess(points_in(adjusted, count, arena), TREND_WINDOW, true, 0, count, 1, trend);
    }
    double *detrended = subtract(months.values, trend, count, arena);
    double *remainder = subtract(detrended, season, count, arena);
    return fmax(0, 1 - variance_of_present(remainder, count, arena) /
                           variance_of_present(detrended, count, arena));
}

double kpss_statistic(struct wx_series months, struct arena *arena)
{
    struct points points = points_of(months, 0, 1, arena);
    int n = points.count;
    double *x = points.values;
    double mean = mean_of(x, n);
    double running = 0, squares = 0;
    for (int t = 0; t < n; t++) {
        x[t] -= mean;
        running += x[t];
        squares += running * running;
    }
    int lags = (int)(3 * sqrt(n) / 13);
    double long_run = lagged_products(x, n, 0);
    for (int lag = 1; lag <= lags; lag++)
        long_run += 2 * (1 - lag / (lags + 1.0)) * lagged_products(x, n, lag);
    return squares / (n * long_run);
}

static struct wx_series difference(struct wx_series months, int lag, struct arena *arena)
{
    int count = months.count - lag;
    return (struct wx_series){ months.first + lag, count,
                               subtract(months.values + lag, months.values, count, arena) };
}

struct wx_sarima_order choose_differences(struct wx_series months)
{
    struct arena arena = { 0 };
    struct wx_sarima_order order = { .D = seasonal_strength(months, &arena) > STRONG_SEASON };
    if (order.D)
        months = difference(months, SEASON, &arena);
    for (; order.d < WX_SARIMA_MAX_DIFFERENCES && kpss_statistic(months, &arena) > KPSS_5_PERCENT;
         order.d++)
        months = difference(months, 1, &arena);
    arena_release(&arena);
    return order;
}
