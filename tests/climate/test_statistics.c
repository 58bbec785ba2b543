/* Figures with many digits are R's. */
#include "climate/statistics.h"
#include "support.h"
#include "weather/normals.h"
#include "weather/trend.h"
#include "weather/windrose.h"

static void distributions_agree_with_r(void **state)
{
    (void)state;
    assert_near(gamma_cdf(2.5, 0.7), 0.956026891461, 1e-11);
    assert_near(gamma_cdf(410, 400), 0.695858634932, 1e-11);
    assert_near(student_tails(2.1, 7.5), 0.0712370714581, 1e-11);
    assert_near(student_tails(-0.3, 300), 0.764384918828, 1e-11);
    assert_near(student_tails(9, 40), 3.68016447171e-11, 1e-20);
    assert_near(student_95(1), 12.7062047362, 1e-9);
    assert_near(student_95(31), 2.0395134464, 1e-9);
    assert_near(normal_quantile(0.001), -3.09023230617, 1e-10);

    const double sorted[] = { 1, 2, 4, 8, 16 };
    assert_near(quantile_of(sorted, 5, 0.05), 1, 0);
    assert_near(quantile_of(sorted, 5, 0.3), 1.93333333333, 1e-10);
    assert_near(quantile_of(sorted, 5, 0.9), 16, 0);
}

static void a_trend_keeps_gaps_open_and_allows_for_ties(void **state)
{
    (void)state;
    const double values[] = { NAN, 3, 5, 4, NAN, 4, 8, 7, 9, NAN, 7, 12, 10, NAN, 11 };
    struct wx_series years = { 2000, COUNT_OF(values), values };
    struct wx_trend trend;
    struct error err;
    assert_int_equal(wx_trend(years, WX_TREND_MIN_PERCENT, &trend, &err), 0);
    assert_near(trend.ols.slope, 0.635635635636, 1e-11);
    assert_near(trend.ols.intercept + 2000 * trend.ols.slope, 2.707707707708, 1e-9);
    assert_near(trend.ols.low, 0.393075786277, 1e-10);
    assert_near(trend.ols.high, 0.878195484994, 1e-10);
    assert_near(trend.sen.slope, 0.636363636364, 1e-11);
    assert_near(trend.p_value, 0.00291663968956, 1e-12);

    assert_refused(wx_trend(years, 80, &trend, &err), &err, "78% of 2001-2014");
    assert_refused(wx_trend(wx_series_between(years, 0, 2012), 1, &trend, &err), &err,
                   "9 complete");
}

static void a_step_is_found_and_a_constant_refused(void **state)
{
    (void)state;
    double values[40];
    struct wx_trend trend;
    struct error err;
    for (int i = 0; i < 40; i++)
        values[i] = 20;
    assert_refused(wx_trend((struct wx_series){ 1971, 40, values }, 70, &trend, &err), &err,
                   "constant");
    for (int i = 0; i < 40; i++)
        values[i] += (i >= 20) + 0.1 * (i % 3);
    assert_int_equal(wx_trend((struct wx_series){ 1971, 40, values }, 70, &trend, &err), 0);
    assert_int_equal(trend.pettitt.year, 1990);
    assert_int_equal(trend.snht.year, 1990);
    assert_near(trend.pettitt.statistic, 20 * 20, 0);
    assert_true(trend.pettitt_p_value < 1e-4 && trend.effective_years < 15);
}

static void a_normal_needs_24_years_and_the_year_all_months(void **state)
{
    (void)state;
    double values[360];
    for (int i = 0; i < 360; i++)
        values[i] = (i % 12 == 0 && i < 72) || (i % 12 == 1 && i < 84) ? NAN : i % 12 + 1.0;
    struct wx_series months = { 1961 * 12, 360, values };
    struct wx_base base = { wx_choose_period(&months, 1, 0), 24 };
    assert_int_equal(base.period.first, 1961);
    assert_int_equal(wx_standard_min_years(base.period), 24);
    assert_int_equal(wx_choose_period(&months, 1, 15).first, 1971);

    struct wx_normal normals[WX_WHOLE_YEAR + 1];
    wx_normals(months, WX_TOTAL, base, normals);
    assert_near(normals[0].value, 1, 0);
    assert_near(normals[1].value, NAN, 0);
    assert_near(normals[WX_WHOLE_YEAR].value, NAN, 0);
    assert_int_equal(normals[WX_WHOLE_YEAR].years, 23);

    base.min_years = 23;
    const double years[] = { [WX_MEAN] = 6.5, [WX_TOTAL] = 78, [WX_MAXIMUM] = 12 };
    for (enum wx_aggregate kind = WX_MEAN; kind <= WX_MAXIMUM; kind++) {
        wx_normals(months, kind, base, normals);
        assert_near(normals[WX_WHOLE_YEAR].value, years[kind], 0);
    }
}

static void winds_average_as_vectors_with_calms_apart(void **state)
{
    (void)state;
    struct wx_rose rose = { .sector_count = 8 };
    wx_rose_add(&rose, 350, 4, false);
    wx_rose_add(&rose, 10, 4, false);
    wx_rose_add(&rose, NAN, NAN, true);
    wx_rose_add(&rose, 180, 0, false);
    wx_rose_add(&rose, NAN, 7, false);
    wx_rose_add(&rose, NAN, NAN, false);
    assert_true(rose.count == 5 && rose.calms == 2 && rose.undirected == 1);
    assert_true(rose.sectors[0].classes[2] == 2 && rose.sectors[4].count == 0);
    struct wx_rose_summary summary = wx_rose_summarise(&rose);
    assert_near(summary.vector_direction, 360, 1e-9);
    assert_near(summary.vector_speed, 2 * cos(M_PI / 18), 1e-9);
    assert_near(summary.mean_speed, 3, 0);
    assert_near(summary.prevailing_direction, 360, 0);

    rose = (struct wx_rose){ .sector_count = 8 };
    for (int direction = 45; direction <= 360; direction += 45)
        wx_rose_add(&rose, direction, 40, false);
    summary = wx_rose_summarise(&rose);
    assert_near(summary.vector_direction, NAN, 0);
    assert_near(summary.prevailing_direction, NAN, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distributions_agree_with_r),
        cmocka_unit_test(a_trend_keeps_gaps_open_and_allows_for_ties),
        cmocka_unit_test(a_step_is_found_and_a_constant_refused),
        cmocka_unit_test(a_normal_needs_24_years_and_the_year_all_months),
        cmocka_unit_test(winds_average_as_vectors_with_calms_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
