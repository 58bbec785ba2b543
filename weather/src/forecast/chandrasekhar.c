/* The Chandrasekhar recursions, on the differenced series. Without gaps the Kalman filter's
 * covariance changes by a matrix of rank one at each step, so it is enough to carry that matrix's
 * factor and the gain. A step costs r, not r^2. */
#include "base/cpu.h"
#include "base/memory.h"
#include "forecast/filter.h"

struct chandrasekhar {
    int size; /* r */
    struct recursion ar;
    double variance;
    _Alignas(32) double gain[STATE_ROOM]; /* times the variance */
    double factor[STATE_ROOM];
    double state[2][STATE_ROOM]; /* of the series and of the constant's regressor */
};

/* Extends the state by the AR recursion, drops its first element, and adds `step` gains. */
static ALWAYS_INLINE void advance(const struct chandrasekhar *filter, double *state, double step)
{
    int r = filter->size;
    state[r] = recursion_next(&filter->ar, state + r);
    for (int i = 0; i < r; i += 4)
        QUAD(state + i) = QUAD(state + i + 1) + step * QUAD(filter->gain + i);
}

static ALWAYS_INLINE void run(struct chandrasekhar *filter, const struct sample *sample,
                              struct innovations *out)
{
    struct innovations sums = { .product = 1 };
    int r = filter->size;
    double *factor = filter->factor;
    double variance = filter->variance;
    for (int t = 0; t < sample->used; t++) {
        pair innovation =
            sample->differenced[t] - (pair){ filter->state[0][0], filter->state[1][0] };
        double precision = 1 / variance;
        innovations_add(&sums, innovation, variance);
        advance(filter, filter->state[0], innovation[0] * precision);
        if (sample->constant)
            advance(filter, filter->state[1], innovation[1] * precision);

        double partial = factor[0] * precision;
        variance -= partial * factor[0];
        factor[r] = recursion_next(&filter->ar, factor + r);
        for (int i = 0; i < r; i += 4) {
            quad later = QUAD(factor + i + 1);
            quad gain = QUAD(filter->gain + i);
            QUAD(factor + i) = later - partial * gain;
            QUAD(filter->gain + i) = gain - partial * later;
        }
    }
    *out = sums;
}

#if CPU_X86
TARGET_AVX2 static void run_avx2(struct chandrasekhar *filter, const struct sample *sample,
                                 struct innovations *out)
{
    run(filter, sample, out);
}
#endif

bool chandrasekhar_filter(const struct sample *sample, const struct arma *arma,
                          struct innovations *out)
{
    struct chandrasekhar filter = { .size = MAX(arma->ar.degree, arma->ma.degree + 1) };
    double autocovariances[MAX_DEGREE + 1];
    if (!arma_autocovariances(arma, filter.size, autocovariances))
        return false;
    recursion_of(&arma->ar, &filter.ar);
    filter.variance = autocovariances[0];
    for (int i = 0; i < filter.size; i++)
        filter.gain[i] = filter.factor[i] = autocovariances[i + 1];
#if CPU_X86
    if (cpu_has_avx2()) {
        run_avx2(&filter, sample, out);
        return true;
    }
#endif
    run(&filter, sample, out);
    return true;
}
