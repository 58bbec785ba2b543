/* Seasonal ARIMA models of monthly series, fitted by exact maximum likelihood:
 *
 *     ar(B) sar(B^12) (1 - B)^d (1 - B^12)^D (y - constant term) = ma(B) sma(B^12) e
 *
 * with AR polynomials 1 - c1 B - ... and MA polynomials 1 + c1 B + .... Missing months are skipped,
 * never filled. A series that cannot support a model fails with ERR_INPUT and the reason. */
#ifndef WEATHER_SARIMA_H
#define WEATHER_SARIMA_H

#include "base/error.h"
#include "weather/series.h"

enum {
    WX_SARIMA_MAX_ORDER = 12,         /* p and q */
    WX_SARIMA_MAX_SEASONAL_ORDER = 4, /* P and Q */
    WX_SARIMA_MAX_DIFFERENCES = 2,    /* d and D */
    WX_SARIMA_MAX_COEFFICIENTS = 2 * (WX_SARIMA_MAX_ORDER + WX_SARIMA_MAX_SEASONAL_ORDER) + 1,
    WX_SARIMA_MIN_MONTHS = 36,
};

struct wx_sarima_order {
    int p, d, q;
    int P, D, Q;
    bool constant; /* a mean if d + D is 0, a monthly drift if it is 1 */
};

struct wx_sarima {
    struct wx_sarima_order order;
    /* In the order ar, ma, sar, sma, constant. */
    double coefficients[WX_SARIMA_MAX_COEFFICIENTS];
    /* Their standard errors, set by wx_sarima_standard_errors. */
    double errors[WX_SARIMA_MAX_COEFFICIENTS];
    double variance; /* of e */
    double loglik, aicc;
    int months_used; /* those present, less the d + 12 D that fix the starting levels */
};

struct wx_sarima_name {
    char text[48];
};

/* "(1,0,1)(0,1,1)", perhaps "with drift" or "with mean". */
struct wx_sarima_name wx_sarima_order_name(struct wx_sarima_order order);
int wx_sarima_coefficient_count(struct wx_sarima_order order);
/* "ar1", "sma1", "intercept" or "drift". */
struct wx_sarima_name wx_sarima_coefficient_name(struct wx_sarima_order order, int index);

/* Fails with ERR_USAGE for an order outside the limits above. */
int wx_sarima_check_order(struct wx_sarima_order order, struct error *err);

struct wx_sarima_options {
    /* A model of any order, fitted to much the same data, from which to start. */
    const struct wx_sarima *start;
    /* The time on clock_monotonic_s at which to give up with ERR_LIMIT; 0 is never. */
    double deadline_s;
};

int wx_sarima_fit(struct wx_series months, struct wx_sarima_order order,
                  struct wx_sarima_options options, struct wx_sarima *out, struct error *err);

/* Chooses the differences by tests, then the rest of the order by a stepwise search on AICc. */
int wx_sarima_search(struct wx_series months, double deadline_s, struct wx_sarima *out,
                     struct error *err);

/* Sets model->errors from the likelihood's curvature; NAN where it has none to speak of. */
void wx_sarima_standard_errors(struct wx_series months, struct wx_sarima *model);

/* The mean and standard error of each of the `count` months after the series that was fitted. */
void wx_sarima_predict(struct wx_series months, const struct wx_sarima *model, int count,
                       double *means, double *errors);

#endif
