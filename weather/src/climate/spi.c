#include "climate/spi.h"

#include "base/memory.h"
#include "climate/statistics.h"

enum { MIN_WET_YEARS = 4 };
static const double SPI_LIMIT = 3.09;

/* A share of zeros, and a gamma distribution for the rest; its shape is NAN if none fits. */
struct rain_distribution {
    double dry_share, shape, scale;
};

/* By Thom's approximation to maximum likelihood. */
static struct rain_distribution fit(struct points totals)
{
    double sum = 0, logs = 0;
    int wet = 0;
    for (int i = 0; i < totals.count; i++) {
        if (totals.values[i] > 0) {
            sum += totals.values[i];
            logs += log(totals.values[i]);
            wet++;
        }
    }
    double a = wet >= MIN_WET_YEARS ? log(sum / wet) - logs / wet : 0;
    double shape = a > 1e-6 ? (1 + sqrt(1 + 4 * a / 3)) / (4 * a) : NAN;
    return (struct rain_distribution){ 1 - (double)wet / totals.count, shape, sum / wet / shape };
}

static double score(struct rain_distribution rain, double total)
{
    if (isnan(total) || (total > 0 && isnan(rain.shape)))
        return NAN;
    /* No rain stands in the middle of all the dry years. At their top, it would count as wet in a
     * month that is usually dry. */
    double probability = rain.dry_share / 2;
    if (total > 0)
        probability =
            rain.dry_share + (1 - rain.dry_share) * gamma_cdf(total / rain.scale, rain.shape);
    double least = normal_cdf(-SPI_LIMIT);
    return normal_quantile(fmax(least, fmin(1 - least, probability)));
}

int spi_of(struct wx_series totals, int span, struct wx_base base, struct arena *arena, double *out,
           struct error *err)
{
    for (int i = 0; i < totals.count; i++) {
        out[i] = 0;
        for (int back = 0; back < span; back++)
            out[i] += wx_series_at(totals, totals.first + i - back);
    }
    struct wx_series sums = wx_series_between((struct wx_series){ totals.first, totals.count, out },
                                              base.period.first * 12, (base.period.last + 1) * 12);
    int most = 0;
    for (int month = 0; month < 12; month++) {
        struct points years = points_of(sums, month, 12, arena);
        struct rain_distribution rain = fit(years);
        most = MAX(most, years.count);
        for (int i = month; i < totals.count; i += 12)
            out[i] = years.count >= base.min_years ? score(rain, out[i]) : NAN;
    }
    if (most < base.min_years)
        return error_set(err, ERR_INPUT,
                         "no calendar month has over %d years in %d-%d, and each needs %d", most,
                         base.period.first, base.period.last, base.min_years);
    return 0;
}
