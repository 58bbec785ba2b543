/* Maximum likelihood. The optimiser moves through the inverse hyperbolic tangents of each
 * polynomial's partial autocorrelations, where every point is a stationary, invertible model. */
#include "forecast/fit.h"

#include <nlopt.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "forecast/filter.h"

enum { MAX_EVALUATIONS = 1000, MONTHS_PER_PARAMETER = 4 };

/* tanh gives 0.999998 here. A fit may rest at the bound: a stable climate puts a seasonal MA root
 * there, and steady warming a pair of roots that nearly cancel. */
static const double BOUND = 7;

/* One of the four polynomials, within the coefficients. */
struct part {
    int offset, count;
    int sign; /* 1 for AR, -1 for MA */
};

enum { PART_COUNT = 4 };

static struct part part_of(struct wx_sarima_order order, int index)
{
    const int counts[PART_COUNT] = { order.p, order.q, order.P, order.Q };
    struct part part = { .count = counts[index], .sign = index % 2 ? -1 : 1 };
    for (int i = 0; i < index; i++)
        part.offset += counts[i];
    return part;
}

static void coefficients_at(struct wx_sarima_order order, const double *point, double *out)
{
    for (int index = 0; index < PART_COUNT; index++) {
        struct part part = part_of(order, index);
        double *x = out + part.offset;
        for (int i = 0; i < part.count; i++)
            x[i] = tanh(point[part.offset + i]);
        partials_to_coefficients(x, part.count);
        for (int i = 0; i < part.count; i++)
            x[i] *= part.sign;
    }
}

/* The point of `order` that keeps the model's partial autocorrelations, as far as it has room. They
 * are drawn back from the bounds, where the slope is too slight to lead anywhere. */
static void point_near(const struct wx_sarima *model, struct wx_sarima_order order, double *point)
{
    for (int index = 0; index < PART_COUNT; index++) {
        struct part from = part_of(model->order, index);
        struct part to = part_of(order, index);
        double x[WX_SARIMA_MAX_ORDER];
        for (int i = 0; i < from.count; i++)
            x[i] = from.sign * model->coefficients[from.offset + i];
        coefficients_to_partials(x, from.count);
        for (int i = 0; i < MIN(from.count, to.count); i++)
            point[to.offset + i] = atanh(fmax(-0.97, fmin(0.97, x[i])));
    }
}

struct problem {
    struct sample sample;
    struct wx_sarima_order order;
    double deadline_s;
    double origin; /* the log-likelihood at the start */
    nlopt_opt optimiser;
};

static struct likelihood likelihood_at(const struct problem *problem, const double *point)
{
    double coefficients[WX_SARIMA_MAX_COEFFICIENTS];
    coefficients_at(problem->order, point, coefficients);
    return likelihood_of(&problem->sample, problem->order, coefficients);
}

/* Per month, its curvature is near 1, which is what a quasi-Newton method first assumes. */
static double loss_at(const struct problem *problem, const double *point)
{
    double loglik = likelihood_at(problem, point).loglik;
    return isfinite(loglik) ? (problem->origin - loglik) / problem->sample.used : 10;
}

static double objective(unsigned count, const double *point, double *gradient, void *context)
{
    const double step = 1e-6;
    const struct problem *problem = context;
    if (problem->deadline_s > 0 && clock_monotonic_s() > problem->deadline_s)
        nlopt_force_stop(problem->optimiser);
    double loss = loss_at(problem, point);
    double moved[WX_SARIMA_MAX_COEFFICIENTS];
    memcpy(moved, point, count * sizeof *point);
    for (unsigned i = 0; gradient && i < count; i++) {
        moved[i] += step;
        gradient[i] = (loss_at(problem, moved) - loss) / step;
        moved[i] = point[i];
    }
    return loss;
}

/* Whether the likelihood still climbs steeply at a bound. It then has no maximum: the noise is
 * vanishing as an AR root becomes a difference. */
static bool runs_away(const struct problem *problem, const double *point, int count)
{
    double inside[WX_SARIMA_MAX_COEFFICIENTS];
    bool at_bound = false;
    for (int i = 0; i < count; i++) {
        at_bound |= fabs(point[i]) > BOUND - 1;
        inside[i] = fmax(1 - BOUND, fmin(BOUND - 1, point[i]));
    }
    return at_bound && loss_at(problem, inside) - loss_at(problem, point) > 0.25;
}

static int fail_to_converge(struct wx_sarima_order order, const char *advice, struct error *err)
{
    return error_set(err, ERR_INPUT, "the fit of %s does not converge: %s",
                     wx_sarima_order_name(order).text, advice);
}

static int maximise(struct problem *problem, double *point, struct error *err)
{
    int count = wx_sarima_coefficient_count(problem->order) - problem->order.constant;
    if (count == 0)
        return 0;
    nlopt_opt optimiser = problem->optimiser = nlopt_create(NLOPT_LD_SLSQP, count);
    if (!optimiser)
        abort();
    nlopt_set_min_objective(optimiser, objective, problem);
    nlopt_set_lower_bounds1(optimiser, -BOUND);
    nlopt_set_upper_bounds1(optimiser, BOUND);
    nlopt_set_ftol_abs(optimiser, 1e-6 / problem->sample.used);
    nlopt_set_maxeval(optimiser, MAX_EVALUATIONS);
    double loss = 0;
    nlopt_result result = nlopt_optimize(optimiser, point, &loss);
    nlopt_destroy(optimiser);

    if (result == NLOPT_FORCED_STOP)
        return error_set(err, ERR_LIMIT, "the forecast needs more time than is allowed");
    if (runs_away(problem, point, count))
        return fail_to_converge(problem->order, "the series needs another difference", err);
    /* Rounding stops the search only when the numerical gradient has nothing more to tell. */
    if (result == NLOPT_MAXEVAL_REACHED || (result < 0 && result != NLOPT_ROUNDOFF_LIMITED))
        return fail_to_converge(problem->order, "try a smaller order", err);
    return 0;
}

/* A level that wanders slowly shows as an AR and an MA root that nearly cancel, on a peak that a
 * climb from white noise often misses. This climbs it too, and leaves `point` on the higher one. */
static int try_slow_level(struct problem *problem, double *point, struct error *err)
{
    struct wx_sarima_order order = problem->order;
    double other[WX_SARIMA_MAX_COEFFICIENTS] = { 0 };
    for (int i = order.p + order.q; i < order.p + order.q + order.P + order.Q; i++)
        other[i] = fmax(-2, fmin(2, point[i]));
    other[0] = atanh(0.98);
    other[order.p] = atanh(0.9);
    int rc = maximise(problem, other, err);
    if (rc >= 0 && loss_at(problem, other) < loss_at(problem, point))
        memcpy(point, other, sizeof other);
    return rc == ERR_INPUT ? 0 : rc;
}

int sarima_check_series(struct wx_series months, struct error *err)
{
    int present = wx_series_present(months);
    if (present < WX_SARIMA_MIN_MONTHS)
        return error_set(err, ERR_INPUT,
                         "too little data: %d valid months, and a forecast needs %d", present,
                         WX_SARIMA_MIN_MONTHS);
    months = wx_series_trim(months);
    bool observed[SEASON] = { false };
    bool varies = false;
    for (int i = 0; i < months.count; i++) {
        if (!isnan(months.values[i])) {
            observed[(months.first + i) % SEASON] = true;
            varies |= months.values[i] != months.values[0];
        }
    }
    for (int month = 0; month < SEASON; month++)
        if (!observed[month])
            return error_set(err, ERR_INPUT, "%s is never observed, so it cannot be forecast",
                             wx_month_name(month + 1));
    if (!varies)
        return error_set(err, ERR_INPUT, "the series is constant, so there is nothing to model");
    return 0;
}

static int check_sample(const struct problem *problem, struct error *err)
{
    const struct sample *sample = &problem->sample;
    struct wx_sarima_name name = wx_sarima_order_name(problem->order);
    int needed = sample->differences.degree +
                 MONTHS_PER_PARAMETER * (wx_sarima_coefficient_count(problem->order) + 1);
    int present = sample->used + sample->anchor_count;
    if (present < needed)
        return error_set(err, ERR_INPUT, "too little data: %d valid months, and %s needs %d",
                         present, name.text, needed);
    if (sample->anchor_count < sample->differences.degree)
        return error_set(err, ERR_INPUT,
                         "too little data: a calendar month is observed too seldom for %s",
                         name.text);

    double size = 0;
    for (int t = 0; t < sample->count; t++)
        size = fmax(size, fabs(sample->months[t][0]));
    const double white_noise[WX_SARIMA_MAX_COEFFICIENTS] = { 0 };
    if (!(sqrt(likelihood_at(problem, white_noise).variance) > 1e-7 * size))
        return error_set(err, ERR_INPUT,
                         "the series is constant once differenced, so there is nothing to model");
    return 0;
}

static int solve(struct problem *problem, const struct wx_sarima *start, struct wx_sarima *out,
                 struct error *err)
{
    struct wx_sarima_order order = problem->order;
    double point[WX_SARIMA_MAX_COEFFICIENTS] = { 0 };
    TRY(check_sample(problem, err));
    if (start)
        point_near(start, order, point);
    problem->origin = likelihood_at(problem, point).loglik;
    TRY(maximise(problem, point, err));
    if (!start && order.p > 0 && order.q > 0)
        TRY(try_slow_level(problem, point, err));

    struct likelihood best = likelihood_at(problem, point);
    if (!isfinite(best.loglik))
        return fail_to_converge(order, "try a smaller order", err);
    int count = wx_sarima_coefficient_count(order);
    double k = count + 1;
    *out = (struct wx_sarima){
        .order = order,
        .variance = best.variance,
        .loglik = best.loglik,
        .aicc = -2 * best.loglik + 2 * k + 2 * k * (k + 1) / (problem->sample.used - k - 1),
        .months_used = problem->sample.used,
    };
    coefficients_at(order, point, out->coefficients);
    if (order.constant)
        out->coefficients[count - 1] =
            best.constant + (order.d + order.D == 0 ? problem->sample.centre : 0);
    return 0;
}

int wx_sarima_fit(struct wx_series months, struct wx_sarima_order order,
                  struct wx_sarima_options options, struct wx_sarima *out, struct error *err)
{
    TRY(wx_sarima_check_order(order, err));
    TRY(sarima_check_series(months, err));
    struct arena arena = { 0 };
    struct problem problem = { .order = order, .deadline_s = options.deadline_s };
    sarima_sample_init(&problem.sample, wx_series_trim(months), order, 0, &arena);
    int rc = solve(&problem, options.start, out, err);
    arena_release(&arena);
    return rc;
}
