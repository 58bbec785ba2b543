#include "weather/trend.h"

#include "base/memory.h"
#include "climate/statistics.h"

static struct wx_line line_of(double intercept, double slope, double margin)
{
    return (struct wx_line){ intercept, slope, slope - margin, slope + margin };
}

static void fit_least_squares(struct points points, struct wx_trend *out)
{
    int n = points.count;
    double mean_time = mean_of(points.times, n);
    double mean_value = mean_of(points.values, n);
    double spread = variance_of(points.times, n) * (n - 1);
    double slope = 0;
    for (int i = 0; i < n; i++)
        slope += (points.times[i] - mean_time) * (points.values[i] - mean_value) / spread;

    double squares = 0, products = 0, previous = 0;
    int neighbours = 0;
    for (int i = 0; i < n; i++) {
        double residual = points.values[i] - mean_value - slope * (points.times[i] - mean_time);
        squares += residual * residual;
        if (i > 0 && points.times[i] == points.times[i - 1] + 1) {
            products += residual * previous;
            neighbours++;
        }
        previous = residual;
    }
    out->ols = line_of(mean_value - slope * mean_time, slope,
                       student_95(n - 2) * sqrt(squares / (n - 2) / spread));

    /* Only adjacent years make a pair, and their sum is scaled up to a series without gaps. */
    double r = neighbours > 0 && squares > 0 ? products / squares * (n - 1) / neighbours : 0;
    out->autocorrelation = r = fmax(-1, fmin(1, r));
    out->effective_years = r > 0 ? n * (1 - r) / (1 + r) : n;
    double freedom = out->effective_years - 2;
    out->adjusted_p_value =
        freedom >= 1 ? student_tails(slope / sqrt(squares / freedom / spread), freedom) : NAN;
}

static int sign_of(double x)
{
    return (x > 0) - (x < 0);
}

/* The variance of Kendall's S when there is no trend. */
static double kendall_variance(struct points points)
{
    double n = points.count;
    double sum = n * (n - 1) * (2 * n + 5);
    for (int i = 0; i < points.count; i++) {
        int tied = 0;
        for (int j = 0; j < points.count; j++)
            tied += points.values[j] == points.values[i];
        sum -= (tied - 1) * (2 * tied + 5); /* once for each member of the group */
    }
    return sum / 18;
}

static double median_of(double *values, int count)
{
    sort_values(values, count);
    return quantile_of(values, count, 0.5);
}

static void fit_sen_and_kendall(struct points points, struct arena *arena, struct wx_trend *out)
{
    int n = points.count;
    double *slopes = ARENA_ARRAY(arena, double, n *(n - 1) / 2);
    int pairs = 0;
    for (int i = 0; i < n; i++) {
        for (int j = i + 1; j < n; j++) {
            double rise = points.values[j] - points.values[i];
            slopes[pairs++] = rise / (points.times[j] - points.times[i]);
            out->kendall_s += sign_of(rise);
        }
    }
    double deviation = sqrt(kendall_variance(points));
    out->p_value = 2 * normal_cdf(-fabs((out->kendall_s - sign_of(out->kendall_s)) / deviation));

    out->sen.slope = median_of(slopes, pairs);
    out->sen.low = slopes[MAX(lround((pairs - Z_95 * deviation) / 2) - 1, 0)];
    out->sen.high = slopes[MIN(lround((pairs + Z_95 * deviation) / 2), pairs - 1)];
    double *intercepts = ARENA_ARRAY(arena, double, n);
    for (int i = 0; i < n; i++)
        intercepts[i] = points.values[i] - out->sen.slope * points.times[i];
    out->sen.intercept = median_of(intercepts, n);
}

static void keep_stronger(struct wx_break *strongest, double statistic, double year)
{
    if (statistic > strongest->statistic)
        *strongest = (struct wx_break){ statistic, (int)year };
}

static void find_breaks(struct points points, struct wx_trend *out)
{
    double n = points.count;
    double mean = mean_of(points.values, points.count);
    double deviation = sqrt(variance_of(points.values, points.count));
    double ranks = 0;  /* twice the ranks so far, each less their mean */
    double scores = 0; /* standardised values so far; the rest sum to minus this */
    for (int k = 1; k < points.count; k++) {
        for (int j = 0; j < points.count; j++)
            ranks += sign_of(points.values[k - 1] - points.values[j]);
        scores += (points.values[k - 1] - mean) / deviation;
        keep_stronger(&out->pettitt, fabs(ranks), points.times[k - 1]);
        keep_stronger(&out->snht, scores * scores * n / (k * (n - k)), points.times[k - 1]);
    }
    double k = out->pettitt.statistic;
    out->pettitt_p_value = fmin(1, 2 * exp(-6 * k * k / (n * n * n + n * n)));
}

int wx_trend(struct wx_series years, int min_percent, struct wx_trend *out, struct error *err)
{
    years = wx_series_trim(years);
    struct wx_extremes extremes = wx_series_extremes(years);
    if (extremes.count < WX_TREND_MIN_YEARS)
        return error_set(err, ERR_INPUT, "too little data: %d complete years, and a trend needs %d",
                         extremes.count, WX_TREND_MIN_YEARS);
    if (100 * extremes.count < min_percent * years.count)
        return error_set(err, ERR_INPUT,
                         "too little data: %d complete years are %d%% of %d-%d, and a trend needs "
                         "%d%%",
                         extremes.count, 100 * extremes.count / years.count, years.first,
                         wx_series_end(years) - 1, min_percent);
    if (extremes.highest.value == extremes.lowest.value)
        return error_set(err, ERR_INPUT, "the series is constant, so there is no trend to test");

    struct arena arena = { 0 };
    struct points points = points_of(years, 0, 1, &arena);
    *out = (struct wx_trend){ 0 };
    fit_least_squares(points, out);
    fit_sen_and_kendall(points, &arena, out);
    find_breaks(points, out);
    arena_release(&arena);
    return 0;
}
