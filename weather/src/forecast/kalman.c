/* The Kalman filter, on the undifferenced series so that a gap costs only the months in it.
 *
 * With the differences folded into the AR polynomial, the state is the forecasts of this month and
 * the next r - 1, where r = max(AR degree, MA degree + 1). A step extends the state by one element
 * through the AR recursion and drops the first, and new noise enters by the psi weights. So the
 * covariance is never multiplied by a matrix, and a step costs r^2. */
#include <string.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "forecast/filter.h"

struct kalman {
    int size; /* r */
    struct recursion ar;
    double psi[STATE_ROOM];
    pair state[STATE_ROOM];
    /* Rows and columns up to r hold values. Those past it only pad the last quad. */
    _Alignas(32) double covariance[STATE_ROOM][STATE_ROOM];
};

static void transpose(struct kalman *filter)
{
    for (int i = 0; i < filter->size; i++) {
        for (int j = 0; j < i; j++) {
            double held = filter->covariance[i][j];
            filter->covariance[i][j] = filter->covariance[j][i];
            filter->covariance[j][i] = held;
        }
    }
}

/* Starts the ARMA part at its stationary covariance, summed up as the differences demand. */
static bool kalman_init(struct kalman *filter, const struct sample *sample, const struct arma *arma)
{
    struct polynomial whole;
    polynomial_multiply(&sample->differences, &arma->ar, &whole);
    int r = filter->size = MAX(whole.degree, arma->ma.degree + 1);
    memset(filter->state, 0, sizeof filter->state);
    memset(filter->psi, 0, sizeof filter->psi);
    memset(filter->covariance, 0, (size_t)(r + 1) * sizeof filter->covariance[0]);
    if (!arma_autocovariances(arma, r - 1, filter->covariance[0]))
        return false;

    double *psi = memcpy(filter->psi, arma->ma.terms, (size_t)r * sizeof *psi);
    recursion_of(&arma->ar, &filter->ar);
    recursion_accumulate(&filter->ar, psi, r);
    for (int i = 1; i < r; i++) {
        filter->covariance[i][0] = filter->covariance[0][i];
        for (int j = 1; j < r; j++)
            filter->covariance[i][j] = filter->covariance[i - 1][j - 1] - psi[i - 1] * psi[j - 1];
    }

    struct recursion sums;
    recursion_of(&sample->differences, &sums);
    recursion_accumulate(&sums, psi, r);
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < r; i++)
            recursion_accumulate(&sums, filter->covariance[i], r);
        transpose(filter);
    }
    recursion_of(&whole, &filter->ar);
    return true;
}

/* The exact diffuse update: the month sets a free level, whatever was expected of it. */
static void observe_anchor(struct kalman *filter, const double *gain, pair innovation)
{
    double first[STATE_ROOM];
    memcpy(first, filter->covariance[0], sizeof first);
    for (int i = 0; i < filter->size; i++) {
        filter->state[i] += gain[i] * innovation;
        for (int j = 0; j < filter->size; j++)
            filter->covariance[i][j] +=
                gain[i] * gain[j] * first[0] - (gain[i] * first[j] + first[i] * gain[j]);
    }
}

/* Adds element r to the state and its covariance. */
static ALWAYS_INLINE void extend(struct kalman *filter)
{
    const struct recursion *ar = &filter->ar;
    int r = filter->size;
    double *row = filter->covariance[r];
    for (int j = 0; j < r; j += 4) {
        quad sum = { 0 };
        for (int k = 0; k < ar->count; k++)
            sum += ar->weights[k] * QUAD(&filter->covariance[r - ar->lags[k]][j]);
        QUAD(row + j) = sum;
    }
    row[r] = recursion_next(ar, row + r);
    for (int i = 0; i < r; i++)
        filter->covariance[i][r] = row[i];

    pair next = { 0 };
    for (int k = 0; k < ar->count; k++)
        next += ar->weights[k] * filter->state[r - ar->lags[k]];
    filter->state[r] = next;
}

/* Learns from the innovation, which has the given precision (0 learns nothing), and moves on. */
static ALWAYS_INLINE void advance(struct kalman *filter, pair innovation, double precision)
{
    int r = filter->size;
    extend(filter);
    double first[STATE_ROOM], gain[STATE_ROOM];
    for (int j = 0; j < r; j += 4) {
        QUAD(first + j) = QUAD(&filter->covariance[0][j + 1]);
        QUAD(gain + j) = QUAD(first + j) * precision;
    }
    for (int i = 0; i < r; i++)
        filter->state[i] = filter->state[i + 1] + gain[i] * innovation;
    for (int j = 0; j < r; j += 4) {
        quad psi = QUAD(filter->psi + j);
        quad learnt = QUAD(gain + j);
        for (int i = 0; i < r; i++)
            QUAD(&filter->covariance[i][j]) = QUAD(&filter->covariance[i + 1][j + 1]) +
                                              (filter->psi[i] * psi - first[i] * learnt);
    }
}

static ALWAYS_INLINE void run(struct kalman *filter, const struct sample *sample,
                              struct innovations *out, struct prediction *predictions)
{
    struct innovations sums = { .product = 1 };
    int anchor = 0;
    for (int t = 0; t < sample->count; t++) {
        pair innovation = sample->months[t] - filter->state[0];
        double variance = filter->covariance[0][0];
        double precision = 0;
        if (predictions)
            predictions[t] = (struct prediction){ filter->state[0], variance };
        if (isnan(sample->months[t][0])) {
            innovation = (pair){ 0 };
        } else if (anchor < sample->anchor_count && sample->anchors[anchor].time == t) {
            observe_anchor(filter, sample->anchors[anchor++].gain, innovation);
        } else {
            innovations_add(&sums, innovation, variance);
            precision = 1 / variance;
        }
        advance(filter, innovation, precision);
    }
    *out = sums;
}

#if CPU_X86
TARGET_AVX2 static void run_avx2(struct kalman *filter, const struct sample *sample,
                                 struct innovations *out, struct prediction *predictions)
{
    run(filter, sample, out, predictions);
}
#endif

bool kalman_filter(const struct sample *sample, const struct arma *arma, struct innovations *out,
                   struct prediction *predictions)
{
    struct kalman filter;
    if (!kalman_init(&filter, sample, arma))
        return false;
#if CPU_X86
    if (cpu_has_avx2()) {
        run_avx2(&filter, sample, out, predictions);
        return true;
    }
#endif
    run(&filter, sample, out, predictions);
    return true;
}
