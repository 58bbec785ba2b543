#include "climate/percentiles.h"
#include "climate/statistics.h"
#include "support.h"
#include "weather/indices.h"

enum { FIRST = 1990, DAYS = 4383 };

static const struct wx_base base = { { FIRST + 1, FIRST + 10 }, 6 };

static struct wx_series days_of(const double *values)
{
    return (struct wx_series){ wx_new_year(FIRST), DAYS, values };
}

static int place_of(int year, int month, int day)
{
    return wx_day_of_date((struct wx_date){ year, month, day }) - wx_new_year(FIRST);
}

static double *filled(struct arena *arena, double value)
{
    double *values = ARENA_ARRAY(arena, double, DAYS);
    for (int i = 0; i < DAYS; i++)
        values[i] = value;
    return values;
}

static void set(double *values, int first, int count, double value)
{
    for (int i = 0; i < count; i++)
        values[first + i] = value;
}

static const struct wx_index *find(const char *name)
{
    const struct wx_index *index = wx_index_table;
    while (strcmp(index->name, name) != 0)
        index++;
    return index;
}

/* An index of a year, or of a month number, with the same days as every input. */
static double index_at(struct arena *arena, const double *values, const char *name, int time)
{
    struct wx_series days = days_of(values);
    struct wx_series result;
    struct error err;
    assert_int_equal(wx_indices_compute(wx_indices_new(days, days, days, base, arena), find(name),
                                        time > WX_LAST_YEAR, &result, &err),
                     0);
    return wx_series_at(result, time);
}

/* Builds and sorts the very sample that the definition describes. */
static double plain_threshold(const double *values, struct wx_date date, double probability,
                              int removed, int doubled)
{
    double sample[64];
    int count = 0;
    int centre = place_of(FIRST, date.month, MIN(date.day, wx_days_in_month(FIRST, date.month)));
    for (int year = base.period.first; year <= base.period.last; year++) {
        for (int shift = -2; shift <= 2; shift++) {
            struct wx_date day = wx_date_of_day(wx_new_year(FIRST) + (centre + shift + 365) % 365);
            double value = values[place_of(year == removed ? doubled : year, day.month, day.day)];
            if (!isnan(value))
                sample[count++] = value;
        }
    }
    sort_values(sample, count);
    return quantile_of(sample, count, probability);
}

static double plain_verdict(const double *values, int place, double probability)
{
    struct wx_date date = wx_date_of_day(wx_new_year(FIRST) + place);
    double sign = probability > 0.5 ? 1 : -1;
    double sum = 0;
    int trials = 0;
    for (int other = base.period.first; other <= base.period.last; other++) {
        if (other != date.year) {
            double limit = plain_threshold(values, date, probability, date.year, other);
            sum += sign * values[place] > sign * limit;
            trials++;
        }
    }
    return isnan(values[place]) ? NAN : sum / trials;
}

static void the_bootstrap_agrees_with_its_definition(void **state)
{
    double *values = filled(*state, 0);
    for (int i = 0; i < DAYS; i++) /* rounded, for ties; some years are warm throughout */
        values[i] = uniform() < 0.08 ? NAN : round(4 * gaussian()) + 3 * (i / 365 % 3);
    struct day_pools *pools = NULL;
    struct error err;
    assert_int_equal(day_pools_new(days_of(values), base, *state, &pools, &err), 0);
    double *verdicts = filled(*state, 0);
    for (int percentile = 10; percentile <= 90; percentile += 80) {
        day_pools_judge(pools, percentile, true, verdicts);
        for (int i = 0; i < DAYS; i++)
            assert_near(verdicts[i], plain_verdict(values, i, percentile / 100.0), 1e-12);
    }
}

static void thresholds_are_strict_or_not_as_defined(void **state)
{
    double *values = filled(*state, 0);
    memcpy(values + place_of(1995, 6, 1), (double[]){ 25, 25.1, 20, 10, 1, 0.9, -0.1 },
           7 * sizeof(double));
    static const struct {
        const char *name;
        double value;
    } cases[] = {
        { "su", 1 },       { "tr", 2 },     { "fd", 1 },     { "id", 1 },
        { "r10mm", 4 },    { "r20mm", 3 },  { "cwd", 5 },    { "prcptot", 81.1 },
        { "sdii", 16.22 }, { "txx", 25.1 }, { "tnn", -0.1 }, { "rx5day", 81.1 },
        { "dtr", 0 },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_near(index_at(*state, values, cases[i].name, 1995), cases[i].value, 1e-9);
    assert_near(index_at(*state, values, "sdii", 1996), 0, 0);
    assert_near(index_at(*state, values, "su", wx_month_number(1995, 6)), 1, 0);
}

static void a_run_belongs_to_the_year_it_ends_in(void **state)
{
    double *rain = filled(*state, 5);
    set(rain, place_of(1992, 12, 1), 40, 0);
    set(rain, place_of(1994, 3, 1), 21, 0);
    rain[place_of(1994, 3, 8)] = NAN;
    assert_near(index_at(*state, rain, "cdd", 1992), 0, 0);
    assert_near(index_at(*state, rain, "cdd", 1993), 40, 0);
    assert_near(index_at(*state, rain, "cdd", 1994), 13, 0);
}

static void a_warm_spell_needs_six_days_within_a_year(void **state)
{
    double *values = filled(*state, 20);
    set(values, place_of(FIRST, 3, 1), 5, 30);
    set(values, place_of(FIRST, 5, 1), 7, 30);
    set(values, place_of(FIRST, 12, 28), 6, 30);
    assert_near(index_at(*state, values, "wsdi", FIRST), 7, 0);
}

static void gaps_blank_a_month_and_its_year(void **state)
{
    double *values = filled(*state, 30);
    set(values, place_of(1991, 5, 1), 4, NAN);
    for (int month = 1; month <= 5; month++) {
        set(values, place_of(1993, month, 1), 3, NAN);
        set(values, place_of(1994, month, 1), 3, NAN);
    }
    values[place_of(1994, 6, 1)] = NAN;
    assert_near(index_at(*state, values, "su", 1991), NAN, 0);
    assert_near(index_at(*state, values, "su", wx_month_number(1991, 5)), NAN, 0);
    assert_near(index_at(*state, values, "su", 1993), 350, 0);
    assert_near(index_at(*state, values, "su", 1994), NAN, 0);
}

static void a_thin_base_blocks_only_what_needs_it(void **state)
{
    struct wx_series days = days_of(filled(*state, 30));
    struct wx_base thin = { { 1961, 1990 }, 24 };
    struct wx_indices *station = wx_indices_new(days, days, days, thin, *state);
    struct wx_series result;
    struct error err;
    static const char *const blocked[] = { "tx90p", "csdi", "r95p", "spi3" };
    for (size_t i = 0; i < COUNT_OF(blocked); i++)
        assert_refused(wx_indices_compute(station, find(blocked[i]), i == 3, &result, &err), &err,
                       "1961-1990");
    assert_int_equal(wx_indices_compute(station, find("txx"), false, &result, &err), 0);
    assert_near(wx_series_at(result, 1995), 30, 0);
}

static void spi_of_a_usually_dry_month_is_not_wet(void **state)
{
    double *rain = filled(*state, 0);
    for (int year = 1991; year <= 1994; year++)
        rain[place_of(year, 7, 1)] = year - 1990;
    rain[place_of(2001, 7, 1)] = 900;
    rain[place_of(2001, 8, 1)] = 5;
    rain[place_of(2001, 9, 1)] = NAN;
    assert_near(index_at(*state, rain, "spi1", wx_month_number(1996, 7)), -0.5244005, 1e-6);
    assert_near(index_at(*state, rain, "spi1", wx_month_number(2001, 7)), 3.09, 1e-6);
    assert_near(index_at(*state, rain, "spi1", wx_month_number(2001, 8)), NAN, 0);
    assert_near(index_at(*state, rain, "spi3", wx_month_number(2001, 11)), NAN, 0);
    assert_near(index_at(*state, rain, "spi3", wx_month_number(2001, 12)), 0, 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(the_bootstrap_agrees_with_its_definition),
        ARENA_TEST(thresholds_are_strict_or_not_as_defined),
        ARENA_TEST(a_run_belongs_to_the_year_it_ends_in),
        ARENA_TEST(a_warm_spell_needs_six_days_within_a_year),
        ARENA_TEST(gaps_blank_a_month_and_its_year),
        ARENA_TEST(a_thin_base_blocks_only_what_needs_it),
        ARENA_TEST(spi_of_a_usually_dry_month_is_not_wet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
