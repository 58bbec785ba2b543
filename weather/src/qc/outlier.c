/* A value against the climate of its calendar month. One pass finds each month's mean, deviation
 * and extremes, which clears nearly every series; only the others are looked at again. */
#include "qc/tests.h"

#include <math.h>

#include "base/memory.h"

enum {
    LEAST_VALUES = 100,
    TRIM_DEVIATIONS = 4,
    TRIM_ROUNDS = 3,
    NEIGHBOUR_MINUTES = 2 * WX_MINUTES_PER_DAY,
    COARSE_BITS = 30, /* dropping these leaves about a thousandth of a unit, whose squares add up */
};

struct climate {
    wx_value low, high; /* what counts */
    wx_value least, most;
    double count, sum, squares;
    double mean, deviation;
};

static void measure(const struct inspection *inspection, const struct wx_series *series,
                    struct climate climates[12])
{
    for (int m = 0; m < 12; m++)
        climates[m] = (struct climate){ climates[m].low, climates[m].high, .least = INT64_MAX,
                                        .most = INT64_MIN };

    size_t i = 0;
    for (const struct month *month = inspection->months.of; i < series->count; month++) {
        struct climate *climate = &climates[month->number - 1];
        int64_t count = 0, sum = 0, squares = 0;
        wx_value least = climate->least, most = climate->most;
        for (; i < series->count && series->rows[i] < month->end; i++) {
            wx_value value = series->values[i], coarse = value >> COARSE_BITS;
            if (value < climate->low || value > climate->high)
                continue;
            count++;
            sum += coarse;
            squares += coarse * coarse;
            least = MIN(least, value);
            most = MAX(most, value);
        }
        climate->least = least;
        climate->most = most;
        climate->count += (double)count;
        climate->sum += (double)sum;
        climate->squares += (double)squares;
    }

    for (struct climate *climate = climates; climate < climates + 12; climate++) {
        double mean = climate->count ? climate->sum / climate->count : 0;
        double variance = climate->count ? climate->squares / climate->count - mean * mean : 0;
        climate->mean = mean * (1 << COARSE_BITS);
        climate->deviation = sqrt(MAX(variance, 0)) * (1 << COARSE_BITS);
    }
}

/* Stops counting what is far out. Returns whether any such value had counted. */
static bool trim(struct climate climates[12], const struct wx_limits *limits)
{
    double deviations = MIN(TRIM_DEVIATIONS, (double)limits->outlier_deviations / WX_ONE);
    bool any = false;
    for (struct climate *climate = climates; climate < climates + 12; climate++) {
        if (climate->count < LEAST_VALUES)
            continue;
        double reach = MAX(deviations * climate->deviation, (double)limits->outlier_distance);
        climate->low = (wx_value)(climate->mean - reach);
        climate->high = (wx_value)(climate->mean + reach);
        any |= climate->least < climate->low || climate->most > climate->high;
    }
    return any;
}

/* Real extremes take time to build and to pass, so a neighbour shows some of them too. */
static bool is_borne_out(const struct inspection *inspection, const struct wx_series *series,
                         size_t i, double mean)
{
    double half = ((double)series->values[i] - mean) / 2;
    bool has_before = i > 0 && gap_between(inspection, series, i - 1, i) <= NEIGHBOUR_MINUTES;
    bool has_after =
        i + 1 < series->count && gap_between(inspection, series, i, i + 1) <= NEIGHBOUR_MINUTES;
    return (has_before && ((double)series->values[i - 1] - mean) / half >= 1) ||
           (has_after && ((double)series->values[i + 1] - mean) / half >= 1);
}

static void judge(struct inspection *inspection, const struct subject *subject,
                  const struct climate climates[12])
{
    const struct wx_series *series = subject->series;
    const struct wx_limits *limits = subject->limits;
    const struct month *month = inspection->months.of;
    for (size_t i = 0; i < series->count; i++) {
        while (series->rows[i] >= month->end)
            month++;
        const struct climate *climate = &climates[month->number - 1];
        double distance = fabs((double)series->values[i] - climate->mean);
        if (distance < (double)limits->outlier_distance || climate->low == INT64_MIN ||
            distance < climate->deviation * (double)limits->outlier_deviations / WX_ONE)
            continue;
        bool is_gross = limits->outlier_gross && distance >= (double)limits->outlier_gross;
        bool is_alone = limits->outlier_alone && distance >= (double)limits->outlier_alone &&
                        !is_borne_out(inspection, series, i, climate->mean);
        report(inspection, subject, i, WX_TEST_OUTLIER, is_gross || is_alone ? FAILED : SUSPECT);
    }
}

void test_outlier(struct inspection *inspection, const struct subject *subject)
{
    const struct wx_series *series = subject->series;
    const struct wx_limits *limits = subject->limits;
    for (size_t i = 0; limits->suspect_above && i < series->count; i++)
        if (series->values[i] > limits->suspect_above)
            report(inspection, subject, i, WX_TEST_OUTLIER, SUSPECT);
    if (limits->outlier_deviations <= 0 || series->count < LEAST_VALUES)
        return;

    struct climate climates[12];
    for (int m = 0; m < 12; m++)
        climates[m] = (struct climate){ .low = INT64_MIN, .high = INT64_MAX };
    int round = 0;
    do
        measure(inspection, series, climates);
    while (round < TRIM_ROUNDS && trim(climates, limits) && ++round);
    if (round > 0)
        judge(inspection, subject, climates);
}
