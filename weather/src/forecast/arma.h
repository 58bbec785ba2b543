/* A SARIMA model multiplied out into plain polynomials, and what follows from them. */
#ifndef WEATHER_FORECAST_ARMA_H
#define WEATHER_FORECAST_ARMA_H

#include "weather/sarima.h"

enum {
    SEASON = 12,
    MAX_LEVELS = WX_SARIMA_MAX_DIFFERENCES * (1 + SEASON),
    MAX_DEGREE = WX_SARIMA_MAX_ORDER + SEASON * WX_SARIMA_MAX_SEASONAL_ORDER + MAX_LEVELS,
};

/* terms[0] + terms[1] B + ..., where terms[0] is 1 and those past the degree are 0. */
struct polynomial {
    int degree;
    double terms[MAX_DEGREE + 1];
};

/* x[t] = sum of weights[k] x[t - lags[k]]: a polynomial without its many zeros. */
struct recursion {
    int count;
    int lags[MAX_DEGREE];
    double weights[MAX_DEGREE];
};

/* ar(B) w = ma(B) e, where e has unit variance. */
struct arma {
    struct polynomial ar, ma;
};

void polynomial_multiply(const struct polynomial *a, const struct polynomial *b,
                         struct polynomial *out);
/* (1 - B)^d (1 - B^12)^D */
void polynomial_of_differences(struct wx_sarima_order order, struct polynomial *out);

/* The recursion that makes polynomial(B) x zero. */
void recursion_of(const struct polynomial *polynomial, struct recursion *out);

/* What the recursion gives for x[0], from the values before it. */
static inline double recursion_next(const struct recursion *recursion, const double *x)
{
    double sum = 0;
    for (int k = 0; k < recursion->count; k++)
        sum += recursion->weights[k] * x[-recursion->lags[k]];
    return sum;
}

/* Replaces x by x / polynomial(B), taking it as zero before its start. */
void recursion_accumulate(const struct recursion *recursion, double *x, int count);

void arma_of(struct wx_sarima_order order, const double *coefficients, struct arma *out);

/* The autocovariances at lags 0 to `last`, at most MAX_DEGREE. False if w is not stationary. */
bool arma_autocovariances(const struct arma *arma, int last, double *out);

/* The polynomial 1 - x[0] B - x[1] B^2 ... is stationary exactly when its partial autocorrelations
 * lie between -1 and 1. These convert x in place, one way and the other. */
void partials_to_coefficients(double *x, int count);
void coefficients_to_partials(double *x, int count);

#endif
