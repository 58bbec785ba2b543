#include "base/clock.h"
#include "forecast/differences.h"
#include "forecast/filter.h"
#include "support.h"
#include "weather/forecast.h"

enum { START = 1961 * 12, LENGTH = 96 };

static const struct wx_sarima_order usual = { .p = 1, .q = 1, .D = 1, .Q = 1 };

/* A yearly cycle, with AR(1) noise of this persistence. */
static double *climate(struct arena *arena, int count, double persistence)
{
    double *values = ARENA_ARRAY(arena, double, count);
    double noise = 0;
    for (int t = 0; t < count; t++) {
        noise = persistence * noise + gaussian();
        values[t] = 20 + 5 * sin(t * M_PI / 6) + noise;
    }
    return values;
}

/* The log-likelihood by brute force: the whole covariance matrix, with the starting levels given a
 * huge variance, eliminated month by month. The months that still feel it are the anchors. */
static double dense_loglik(const double *y, struct wx_sarima_order order,
                           const double *coefficients)
{
    enum { PAST = 1500 };
    static long double covariance[LENGTH][LENGTH];
    static double loads[PAST + MAX_LEVELS][LENGTH]; /* of each shock, then of each level */
    struct arma arma;
    struct polynomial differences;
    struct recursion ar, sums;
    arma_of(order, coefficients, &arma);
    polynomial_of_differences(order, &differences);
    recursion_of(&arma.ar, &ar);
    recursion_of(&differences, &sums);
    double psi[PAST] = { 0 };
    memcpy(psi, arma.ma.terms, sizeof arma.ma.terms);
    recursion_accumulate(&ar, psi, PAST);

    memset(covariance, 0, sizeof covariance);
    for (int k = 0; k < PAST + differences.degree; k++) {
        for (int t = 0, age = k - LENGTH + 1; t < LENGTH; t++, age++)
            loads[k][t] = k >= PAST ? (t == k - PAST) * 1e3 : age >= 0 ? psi[age] : 0;
        recursion_accumulate(&sums, loads[k], LENGTH);
        for (int i = 0; i < LENGTH; i++)
            for (int j = 0; j <= i; j++)
                covariance[i][j] += (long double)loads[k][i] * loads[k][j];
    }

    long double mean[LENGTH] = { 0 }, squares = 0, logs = 0;
    int used = 0;
    for (int t = 0; t < LENGTH; t++) {
        if (isnan(y[t]))
            continue;
        long double variance = covariance[t][t], innovation = y[t] - mean[t];
        if (variance < 1e3) {
            squares += innovation * innovation / variance;
            logs += logl(variance);
            used++;
        }
        for (int i = t + 1; i < LENGTH; i++) {
            mean[i] += covariance[i][t] / variance * innovation;
            for (int j = t + 1; j <= i; j++)
                covariance[i][j] -= covariance[i][t] * covariance[j][t] / variance;
        }
    }
    return (double)(-(used * logl(2 * M_PI * squares / used) + used + logs) / 2);
}

static int up_to(int most)
{
    return (int)(uniform() * (most + 1));
}

static struct wx_sarima_order random_model(double *coefficients)
{
    struct wx_sarima_order order = { 0 };
    int *const parts[] = { &order.p, &order.q, &order.P, &order.Q, &order.d, &order.D };
    for (int i = 0; i < 6; i++)
        *parts[i] = up_to(i < 2 ? 3 : i < 5 ? 2 : 1);
    for (int i = 0; i < wx_sarima_coefficient_count(order); i++)
        coefficients[i] = 0.6 * uniform() - 0.3;
    return order;
}

static void the_likelihood_is_exact_with_and_without_gaps(void **state)
{
    for (int trial = 0; trial < 24; trial++) {
        double coefficients[WX_SARIMA_MAX_COEFFICIENTS];
        struct wx_sarima_order order = random_model(coefficients);
        double *y = climate(*state, LENGTH, 0.5);
        for (int t = 1; trial % 3 && t < LENGTH; t++)
            if (uniform() < 0.2 || (t % 12 == 3 && t < 40))
                y[t] = NAN;
        struct sample sample;
        sarima_sample_init(&sample, (struct wx_series){ START, LENGTH, y }, order, 0, *state);
        assert_int_equal(sample.differenced != NULL, trial % 3 == 0);
        assert_near(likelihood_of(&sample, order, coefficients).loglik,
                    dense_loglik(y, order, coefficients), 1e-4);
    }
}

static void the_two_filters_agree(void **state)
{
    for (int trial = 0; trial < 200; trial++) {
        double coefficients[WX_SARIMA_MAX_COEFFICIENTS];
        struct wx_sarima_order order = random_model(coefficients);
        order.constant = order.d + order.D <= 1;
        struct sample sample;
        sarima_sample_init(&sample, (struct wx_series){ START, 300, climate(*state, 300, 0.5) },
                           order, 0, *state);
        struct likelihood fast = likelihood_of(&sample, order, coefficients);
        sample.differenced = NULL;
        struct likelihood general = likelihood_of(&sample, order, coefficients);
        assert_near(fast.loglik, general.loglik, 1e-5);
        assert_near(fast.constant, general.constant, 1e-7);
    }
}

static void a_fit_recovers_the_process(void **state)
{
    struct wx_series months = { START, 2400, climate(*state, 2400, 0.6) };
    struct wx_sarima model;
    struct error err;
    struct wx_sarima_order order = { .p = 1, .D = 1, .Q = 1 };
    assert_int_equal(wx_sarima_fit(months, order, (struct wx_sarima_options){ 0 }, &model, &err),
                     0);
    wx_sarima_standard_errors(months, &model);
    assert_near(model.coefficients[0], 0.6, 0.05);
    assert_near(model.errors[0], sqrt((1 - 0.36) / 2400), 0.002);
    assert_near(model.coefficients[1], -1, 0.03);
    assert_near(model.variance, 1, 0.1);
}

static void a_drift_carries_on(void **state)
{
    double *y = climate(*state, 240, 0);
    for (int t = 0; t < 240; t++)
        y[t] = t % 7 == 3 ? NAN : y[t] + 0.5 * t;
    struct wx_forecast_options options = wx_forecast_defaults();
    options.order.constant = true;
    struct wx_forecast forecast;
    struct error err;
    assert_int_equal(wx_forecast((struct wx_series){ START, 240, y }, &options, &forecast, &err),
                     0);
    assert_near(forecast.model.coefficients[3], 0.5, 0.01);
    for (int i = 0; i < 12; i++)
        assert_near(forecast.months[i].value, 20 + 5 * sin(i * M_PI / 6) + 0.5 * (240 + i), 1);
    assert_int_equal(forecast.backtest.origins, WX_BACKTEST_ORIGINS);
    assert_near(forecast.backtest.error, sqrt(2 / M_PI), 0.2);
    assert_near(forecast.backtest.coverage, 0.95, 0.07);
    assert_true(forecast.backtest.climatology_error > 40);
}

static void steady_warming_is_followed_without_a_drift(void **state)
{
    double *y = climate(*state, 480, 0);
    for (int t = 0; t < 480; t++)
        y[t] += 0.02 * t;
    struct wx_forecast_options options = wx_forecast_defaults();
    struct wx_forecast forecast;
    struct error err;
    assert_int_equal(wx_forecast((struct wx_series){ START, 480, y }, &options, &forecast, &err),
                     0);
    assert_true(forecast.model.coefficients[0] > 0.999);
    assert_near(forecast.months[6].value, 20 + 0.02 * 486, 0.6);
}

static void rain_is_never_negative(void **state)
{
    double *y = climate(*state, 240, 0);
    for (int t = 0; t < 240; t++)
        y[t] = pow(fmax(0, y[t] - 18), 2);
    struct wx_forecast_options options = wx_forecast_defaults_for(WX_PRECIPITATION);
    for (int pass = 0; pass < 2; pass++, options.transform = WX_UNTRANSFORMED) {
        struct wx_forecast forecast;
        struct error err;
        assert_int_equal(
            wx_forecast((struct wx_series){ START, 240, y }, &options, &forecast, &err), 0);
        assert_true(forecast.months[9].fitted_mean < forecast.months[9].fitted_error);
        assert_near(forecast.months[9].low95, 0, 0);
        for (int i = 0; i < 12; i++)
            assert_true(0 <= forecast.months[i].low95 &&
                        forecast.months[i].low95 <= forecast.months[i].value);
    }
}

static void refuse(const double *y, int count, struct wx_sarima_order order, const char *words)
{
    struct wx_sarima model;
    struct error err;
    assert_refused(wx_sarima_fit((struct wx_series){ START, count, y }, order,
                                 (struct wx_sarima_options){ 0 }, &model, &err),
                   &err, words);
}

static void hopeless_series_get_a_reason(void **state)
{
    double *y = climate(*state, 120, 0);
    refuse(y, 0, usual, "0 valid months");
    refuse(y, 35, usual, "35 valid months");
    refuse(y, 60, (struct wx_sarima_order){ .p = 12, .q = 12 }, "needs 100");
    for (int t = 6; t < 120; t += 12)
        y[t] = NAN;
    refuse(y, 120, usual, "July is never observed");
    for (int t = 0; t < 120; t++)
        y[t] = 0.1 * (t % 12);
    refuse(y, 120, usual, "constant once differenced");
    refuse(y, 120, (struct wx_sarima_order){ .P = 1, .constant = true }, "does not converge");
    for (int t = 0; t < 120; t++)
        y[t] = 7.3;
    refuse(y, 120, usual, "is constant");
}

static void the_search_chooses_differences_and_obeys_its_deadline(void **state)
{
    double *y = climate(*state, 360, 0.5);
    struct wx_series months = { START, 360, y };
    struct wx_sarima best, fixed;
    struct error err;
    assert_int_equal(wx_sarima_search(months, 0, &best, &err), 0);
    assert_int_equal(wx_sarima_fit(months, usual, (struct wx_sarima_options){ 0 }, &fixed, &err),
                     0);
    assert_true(best.order.d == 0 && best.order.D == 1 && best.aicc <= fixed.aicc + 1e-3);
    assert_int_equal(wx_sarima_search(months, clock_monotonic_s(), &best, &err), ERR_LIMIT);

    for (int t = 1; t < 360; t++)
        y[t] = y[t - 1] + gaussian();
    struct wx_sarima_order walk = choose_differences(months);
    assert_true(walk.d == 1 && walk.D == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(the_likelihood_is_exact_with_and_without_gaps),
        ARENA_TEST(the_two_filters_agree),
        ARENA_TEST(a_fit_recovers_the_process),
        ARENA_TEST(a_drift_carries_on),
        ARENA_TEST(steady_warming_is_followed_without_a_drift),
        ARENA_TEST(rain_is_never_negative),
        ARENA_TEST(hopeless_series_get_a_reason),
        ARENA_TEST(the_search_chooses_differences_and_obeys_its_deadline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
