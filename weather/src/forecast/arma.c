#include "forecast/arma.h"

#include <string.h>

#include "base/memory.h"

void polynomial_multiply(const struct polynomial *a, const struct polynomial *b,
                         struct polynomial *out)
{
    struct polynomial product = { .degree = a->degree + b->degree };
    for (int i = 0; i <= a->degree; i++)
        if (a->terms[i] != 0)
            for (int j = 0; j <= b->degree; j++)
                product.terms[i + j] += a->terms[i] * b->terms[j];
    *out = product;
}

/* Multiplies by 1 + sign (c[0] B^step + c[1] B^(2 step) + ...). */
static void add_factor(struct polynomial *product, const double *c, int count, int step, int sign)
{
    struct polynomial factor = { .degree = count * step, .terms = { 1 } };
    for (int i = 0, lag = step; i < count; i++, lag += step)
        factor.terms[lag] = sign * c[i];
    polynomial_multiply(&factor, product, product);
}

void polynomial_of_differences(struct wx_sarima_order order, struct polynomial *out)
{
    const double one = 1;
    *out = (struct polynomial){ .terms = { 1 } };
    for (int i = 0; i < order.d + order.D; i++)
        add_factor(out, &one, 1, i < order.d ? 1 : SEASON, -1);
}

void recursion_of(const struct polynomial *polynomial, struct recursion *out)
{
    out->count = 0;
    /* The nearest lag comes last, so that a sum waits least for the value just made. */
    for (int lag = polynomial->degree; lag > 0; lag--) {
        if (polynomial->terms[lag] != 0) {
            out->lags[out->count] = lag;
            out->weights[out->count++] = -polynomial->terms[lag];
        }
    }
}

void recursion_accumulate(const struct recursion *recursion, double *x, int count)
{
    for (int t = 1; t < count; t++)
        for (int k = recursion->count - 1; k >= 0 && recursion->lags[k] <= t; k--)
            x[t] += recursion->weights[k] * x[t - recursion->lags[k]];
}

void arma_of(struct wx_sarima_order order, const double *coefficients, struct arma *out)
{
    const double *seasonal = coefficients + order.p + order.q;
    out->ar = out->ma = (struct polynomial){ .terms = { 1 } };
    add_factor(&out->ar, coefficients, order.p, 1, -1);
    add_factor(&out->ma, coefficients + order.p, order.q, 1, 1);
    add_factor(&out->ar, seasonal, order.P, SEASON, -1);
    add_factor(&out->ma, seasonal + order.P, order.Q, SEASON, 1);
}

/* Levinson's step between the best predictors from k and from k + 1 past values. */
static void levinson_step(double *x, int k, double partial, double scale)
{
    for (int i = 0, j = k - 1; i <= j; i++, j--) {
        double low = x[i];
        double high = x[j];
        x[i] = (low - partial * high) * scale;
        x[j] = (high - partial * low) * scale;
    }
}

void partials_to_coefficients(double *x, int count)
{
    for (int k = 1; k < count; k++)
        levinson_step(x, k, x[k], 1);
}

void coefficients_to_partials(double *x, int count)
{
    for (int k = count - 1; k > 0; k--)
        levinson_step(x, k, -x[k], 1 / (1 - x[k] * x[k]));
}

/* Of the pure autoregression, by running Levinson's recursion down and then up again. */
static bool ar_autocovariances(const struct polynomial *ar, int last, double *out)
{
    double x[MAX_DEGREE] = { 0 };
    for (int k = 0; k < ar->degree; k++)
        x[k] = -ar->terms[k + 1];
    coefficients_to_partials(x, ar->degree);

    out[0] = 1;
    for (int k = 0; k < ar->degree; k++) {
        if (!(fabs(x[k]) < 1))
            return false;
        out[0] /= 1 - x[k] * x[k];
    }
    for (int k = 0; k < ar->degree; k++) {
        levinson_step(x, k, x[k], 1);
        double sum = 0;
        for (int i = k; i >= 0; i--)
            sum += x[i] * out[k - i];
        out[k + 1] = sum;
    }
    struct recursion recursion;
    recursion_of(ar, &recursion);
    for (int lag = ar->degree + 1; lag <= last; lag++)
        out[lag] = recursion_next(&recursion, out + lag);
    return true;
}

bool arma_autocovariances(const struct arma *arma, int last, double *out)
{
    const struct polynomial *ma = &arma->ma;
    double pure[2 * MAX_DEGREE + 1] = { 0 };
    if (!ar_autocovariances(&arma->ar, last + ma->degree, pure))
        return false;

    /* Convolve with the moving average's own autocovariances. */
    memset(out, 0, (size_t)(last + 1) * sizeof *out);
    for (int shift = 0; shift <= ma->degree; shift++) {
        double weight = 0;
        for (int i = 0; i + shift <= ma->degree; i++)
            weight += ma->terms[i] * ma->terms[i + shift];
        if (shift == 0)
            weight /= 2;
        for (int lag = 0; weight != 0 && lag <= last; lag++)
            out[lag] += weight * (pure[lag + shift] + pure[MAX(lag - shift, shift - lag)]);
    }
    return true;
}
