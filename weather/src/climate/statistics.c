#include "climate/statistics.h"

#include <stdlib.h>

#include "base/memory.h"

enum { MAX_TERMS = 100000 };
static const double NEGLIGIBLE = 1e-16;

struct points points_of(struct wx_series series, int offset, int step, struct arena *arena)
{
    int room = series.count / step + 1;
    struct points points = { .times = ARENA_ARRAY(arena, double, room),
                             .values = ARENA_ARRAY(arena, double, room) };
    for (int i = offset; i < series.count; i += step) {
        if (!isnan(series.values[i])) {
            points.times[points.count] = series.first + i;
            points.values[points.count++] = series.values[i];
        }
    }
    return points;
}

double mean_of(const double *values, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i];
    return sum / count;
}

double variance_of(const double *values, int count)
{
    double mean = mean_of(values, count);
    double squares = 0;
    for (int i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    return squares / (count - 1);
}

double lagged_products(const double *values, int count, int lag)
{
    double sum = 0;
    for (int i = lag; i < count; i++)
        sum += values[i - lag] * values[i];
    return sum;
}

static int compare_values(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

void sort_values(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, compare_values);
}

struct quantile_place quantile_place(int count, double probability)
{
    double place = fmax(0, fmin(count - 1, (count + 1.0 / 3) * probability - 2.0 / 3));
    /* A place that is whole but for rounding must give the sample's own value, or days that tie
     * with the quantile would count as beyond it. */
    if (fabs(place - round(place)) < 1e-9)
        place = round(place);
    int low = (int)place;
    return (struct quantile_place){ low, MIN(low + 1, count - 1), place - low };
}

double quantile_of(const double *sorted, int count, double probability)
{
    struct quantile_place place = quantile_place(count, probability);
    return interpolate(sorted[place.low], sorted[place.high], place.fraction);
}

double normal_cdf(double z)
{
    return erfc(-z * M_SQRT1_2) / 2;
}

/* Newton's method from the centre, which cannot overshoot: the curve bends away on both sides. */
double normal_quantile(double probability)
{
    double z = 0;
    for (int i = 0; i < 100; i++) {
        double step = (probability - normal_cdf(z)) * sqrt(2 * M_PI) * exp(z * z / 2);
        z += step;
        if (fabs(step) < 1e-8)
            break;
    }
    return z;
}

static double log_gamma(double x)
{
    int sign = 0;
    return lgamma_r(x, &sign);
}

/* By its power series, whose terms are all positive. */
double gamma_cdf(double x, double shape)
{
    if (x > shape + 40 + 10 * sqrt(shape))
        return 1;
    double term = exp(shape * log(x) - x - log_gamma(shape + 1));
    double sum = term;
    for (int n = 1; n < MAX_TERMS && term > NEGLIGIBLE * sum; n++) {
        term *= x / (shape + n);
        sum += term;
    }
    return fmin(sum, 1);
}

/* The regularised incomplete beta function, by a hypergeometric series in the smaller of x and
 * 1 - x, whose terms are all positive. */
static double beta_cdf(double x, double a, double b)
{
    double near = fmin(x, 1 - x);
    double first = x <= 0.5 ? a : b;
    double term =
        exp(a * log(x) + b * log1p(-x) + log_gamma(a + b) - log_gamma(a) - log_gamma(b)) / first;
    double sum = term;
    for (int n = 0; n < MAX_TERMS && term > NEGLIGIBLE * sum; n++) {
        term *= near * (a + b + n) / (first + 1 + n);
        sum += term;
    }
    return x <= 0.5 ? sum : fmax(0, 1 - sum);
}

double student_tails(double t, double freedom)
{
    return beta_cdf(freedom / (freedom + t * t), freedom / 2, 0.5);
}

double student_95(double freedom)
{
    double low = Z_95;
    double high = 13; /* enough for one degree of freedom */
    while (high - low > 1e-11) {
        double middle = (low + high) / 2;
        *(student_tails(middle, freedom) > 0.05 ? &low : &high) = middle;
    }
    return low;
}
