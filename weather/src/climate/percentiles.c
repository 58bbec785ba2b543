/* The bootstrap needs 870 more thresholds for each calendar day of a 30-year base. None of them is
 * sorted for: a pool is sorted once, with each value's year beside it, and a threshold is found by
 * counting in from the tail, skipping one year and doubling another. That moves it only a few
 * places, so most days are judged without looking. */
#include "climate/percentiles.h"

#include "base/memory.h"
#include "climate/statistics.h"

enum { YEAR_DAYS = 365, LAST_OF_FEBRUARY = 58, WINDOW = 5, NO_YEAR = -1 };

/* The most places that a threshold moves: a window's worth, one for the change in the pool's size,
 * and one for interpolation. */
enum { REACH = WINDOW + 2 };

struct entry {
    double value;
    int year; /* from 0, within the base period */
    int day;  /* of the 365 */
};

struct pool {
    struct entry *entries; /* ascending */
    int count;
    uint8_t *year_counts; /* entries of each year */
};

struct day_pools {
    struct wx_series days;
    struct wx_years base;
    struct pool pools[YEAR_DAYS];
};

/* Where a day of the 365 falls in a real year. */
static wx_day real_day(int year, int day)
{
    return day <= LAST_OF_FEBRUARY ? wx_new_year(year) + day
                                   : wx_new_year(year + 1) - YEAR_DAYS + day;
}

/* One calendar day's values in the base period, by insertion sort. */
static struct pool gather_day(const struct day_pools *pools, int day, struct arena *arena)
{
    int years = wx_years_count(pools->base);
    struct pool pool = { .entries = ARENA_ARRAY(arena, struct entry, years) };
    for (int year = 0; year < years; year++) {
        double value = wx_series_at(pools->days, real_day(pools->base.first + year, day));
        if (isnan(value))
            continue;
        int i = pool.count++;
        for (; i > 0 && pool.entries[i - 1].value > value; i--)
            pool.entries[i] = pool.entries[i - 1];
        pool.entries[i] = (struct entry){ value, year, day };
    }
    return pool;
}

/* Moves a window on: merges in one day's values, and drops those of `leaving`. */
static struct pool slide(struct pool window, struct pool entering, int leaving, int years,
                         struct arena *arena)
{
    struct pool next = { .entries = ARENA_ARRAY(arena, struct entry, window.count + entering.count),
                         .year_counts = arena_calloc(arena, years, 1) };
    for (int i = 0, j = 0; i < window.count || j < entering.count;) {
        bool old = j == entering.count ||
                   (i < window.count && window.entries[i].value <= entering.entries[j].value);
        struct entry entry = old ? window.entries[i++] : entering.entries[j++];
        if (entry.day != leaving) {
            next.entries[next.count++] = entry;
            next.year_counts[entry.year]++;
        }
    }
    return next;
}

int day_pools_new(struct wx_series days, struct wx_base base, struct arena *arena,
                  struct day_pools **out, struct error *err)
{
    struct day_pools *pools = ARENA_ARRAY(arena, struct day_pools, 1);
    pools->days = days;
    pools->base = base.period;
    struct pool window = { 0 };
    int fewest = INT32_MAX;
    for (int centre = 1 - WINDOW; centre < YEAR_DAYS; centre++) {
        int entering = (centre + WINDOW / 2 + YEAR_DAYS) % YEAR_DAYS;
        window =
            slide(window, gather_day(pools, entering, arena),
                  (entering - WINDOW + YEAR_DAYS) % YEAR_DAYS, wx_years_count(base.period), arena);
        if (centre >= 0) {
            pools->pools[centre] = window;
            fewest = MIN(fewest, window.count);
        }
    }
    /* The bootstrap must have something left when it takes a year out. */
    int needed = MAX(base.min_years, 2);
    if (fewest < WINDOW * needed)
        return error_set(err, ERR_INPUT,
                         "some calendar days have %d years of data in %d-%d, and need %d",
                         fewest / WINDOW, base.period.first, base.period.last, needed);
    *out = pools;
    return 0;
}

/* The quantile of a pool in which one year stands in for another. */
static double threshold_of(const struct pool *pool, double probability, int removed, int doubled)
{
    int count = pool->count;
    if (removed != NO_YEAR)
        count += pool->year_counts[doubled] - pool->year_counts[removed];
    struct quantile_place place = quantile_place(count, probability);

    bool upper = probability > 0.5;
    int outer_depth = upper ? count - 1 - place.high : place.low;
    int inner_depth = outer_depth + place.high - place.low;
    double outer = 0, inner = 0;
    for (int i = 0, passed = 0; passed <= inner_depth; i++) {
        const struct entry *entry = &pool->entries[upper ? pool->count - 1 - i : i];
        inner = entry->value;
        if (passed <= outer_depth)
            outer = inner;
        passed += 1 + (entry->year == doubled) - (entry->year == removed);
    }
    return upper ? interpolate(inner, outer, place.fraction)
                 : interpolate(outer, inner, place.fraction);
}

static bool beyond(double value, double threshold, double probability)
{
    return probability > 0.5 ? value > threshold : value < threshold;
}

static bool out_of_reach(const struct pool *pool, double probability, double value)
{
    int centre = quantile_place(pool->count, probability).low;
    return (centre >= REACH && value < pool->entries[centre - REACH].value) ||
           (centre + REACH < pool->count && value > pool->entries[centre + REACH].value);
}

static double bootstrapped(const struct pool *pool, double probability, double value, int year,
                           int years)
{
    int verdicts = 0;
    for (int other = 0; other < years; other++)
        if (other != year)
            verdicts += beyond(value, threshold_of(pool, probability, year, other), probability);
    return verdicts / (years - 1.0);
}

void day_pools_judge(const struct day_pools *pools, double percentile, bool bootstrap, double *out)
{
    double probability = percentile / 100;
    double thresholds[YEAR_DAYS];
    for (int day = 0; day < YEAR_DAYS; day++)
        thresholds[day] = threshold_of(&pools->pools[day], probability, NO_YEAR, NO_YEAR);

    for (int year = wx_date_of_day(pools->days.first).year, i = 0; i < pools->days.count; year++) {
        int length = wx_new_year(year + 1) - wx_new_year(year);
        bool resample = bootstrap && year >= pools->base.first && year <= pools->base.last;
        for (int in_year = 0; in_year < length; in_year++, i++) {
            /* 29 February takes the thresholds of the 28th. */
            int day = in_year - (in_year > LAST_OF_FEBRUARY ? length - YEAR_DAYS : 0);
            const struct pool *pool = &pools->pools[day];
            double value = pools->days.values[i];
            if (isnan(value))
                out[i] = NAN;
            else if (resample && !out_of_reach(pool, probability, value))
                out[i] = bootstrapped(pool, probability, value, year - pools->base.first,
                                      wx_years_count(pools->base));
            else
                out[i] = beyond(value, thresholds[day], probability);
        }
    }
}
