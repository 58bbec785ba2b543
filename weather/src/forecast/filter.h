/* The exact likelihood of a SARIMA model, by two filters that give the same answer: Kalman's for
 * any series, and Chandrasekhar's, several times faster, for one without gaps. */
#ifndef WEATHER_FORECAST_FILTER_H
#define WEATHER_FORECAST_FILTER_H

#include "base/arena.h"
#include "forecast/arma.h"

/* Four doubles at any address: one AVX2 register, or two of a lesser CPU's. */
typedef double quad __attribute__((vector_size(32), aligned(8), may_alias));
#define QUAD(address) (*(quad *)(address))

/* Room for a filter's state, its next element, and a last quad that overhangs. */
enum { STATE_ROOM = (MAX_DEGREE + 12) / 4 * 4 };

/* A month and, beside it, the constant term's regressor. Filtering both at once lets the constant
 * be estimated by least squares, outside the optimiser. */
typedef double pair __attribute__((vector_size(16)));

/* A differenced model says nothing about the d + 12 D levels from which the series starts. The
 * first months that bear on them are spent on fixing them, and stay out of the likelihood. */
struct anchor {
    int time;
    /* How a change in this month carries on to later ones, with earlier anchors held still. */
    const double *gain;
};

/* A series, made ready for many models that share their differences and constant. */
struct sample {
    int count;
    pair *months;      /* [0] is NAN where missing */
    pair *differenced; /* count - differences.degree of them; NULL if the series has gaps */
    struct polynomial differences;
    bool constant;
    double centre; /* taken off the months, for precision, where the model is blind to it */
    struct anchor anchors[MAX_LEVELS];
    int anchor_count; /* below differences.degree if some level is never fixed */
    int used;         /* months present, less anchors */
};

/* Appends `future` missing months, for a forecast. */
void sarima_sample_init(struct sample *sample, struct wx_series months,
                        struct wx_sarima_order order, int future, struct arena *arena);

/* Sums over the innovations v, a pair, and their variances F. */
struct innovations {
    pair squares;   /* v v / F */
    double cross;   /* v[0] v[1] / F */
    double log_sum; /* with log(product), the sum of log F */
    double product;
};

static inline void innovations_add(struct innovations *sums, pair v, double variance)
{
    pair scaled = v * (1 / variance);
    sums->squares += v * scaled;
    sums->cross += v[0] * scaled[1];
    sums->product *= variance;
    if (sums->product > 1e200) {
        sums->log_sum += log(sums->product);
        sums->product = 1;
    }
}

/* What the filter expects of a month, given those before it. */
struct prediction {
    pair mean;
    double variance;
};

/* Both return false for a model that is not stationary. `predictions` may be NULL. */
bool kalman_filter(const struct sample *sample, const struct arma *arma, struct innovations *out,
                   struct prediction *predictions);
bool chandrasekhar_filter(const struct sample *sample, const struct arma *arma,
                          struct innovations *out);

/* The likelihood at its best over the constant and the noise variance. */
struct likelihood {
    double loglik; /* NAN for a model that is not stationary */
    double variance;
    double constant, constant_error;
};

struct likelihood likelihood_of(const struct sample *sample, struct wx_sarima_order order,
                                const double *coefficients);

#endif
