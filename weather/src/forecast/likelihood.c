#include "base/memory.h"
#include "forecast/filter.h"

/* The levels that are still free: each is a sequence that differencing turns into zeros. */
struct free_levels {
    double *paths[MAX_LEVELS];
    int count;
    int length;
};

static void free_levels_init(struct free_levels *levels, const struct sample *sample,
                             struct arena *arena)
{
    struct recursion recursion;
    recursion_of(&sample->differences, &recursion);
    levels->count = sample->differences.degree;
    levels->length = sample->count + STATE_ROOM;
    for (int i = 0; i < levels->count; i++) {
        double *path = levels->paths[i] = arena_calloc(arena, levels->length, sizeof *path);
        path[i] = 1;
        for (int t = levels->count; t < levels->length; t++)
            path[t] = recursion_next(&recursion, path + t);
    }
}

/* One step of Gaussian elimination: takes out the level that month `t` bears on most, and makes
 * the others zero there. Returns it, from `t` on, or NULL if the month bears on none. */
static const double *fix_level(struct free_levels *levels, int t)
{
    int best = 0;
    for (int i = 1; i < levels->count; i++)
        if (fabs(levels->paths[i][t]) > fabs(levels->paths[best][t]))
            best = i;
    double *fixed = levels->paths[best];
    double pivot = fixed[t];
    if (fabs(pivot) < 1e-6)
        return NULL;

    levels->paths[best] = levels->paths[--levels->count];
    for (int s = t; s < levels->length; s++)
        fixed[s] /= pivot;
    for (int i = 0; i < levels->count; i++) {
        double *path = levels->paths[i];
        double share = path[t];
        for (int s = t; share != 0 && s < levels->length; s++)
            path[s] -= share * fixed[s];
    }
    return fixed + t;
}

static void find_anchors(struct sample *sample, struct arena *arena)
{
    struct free_levels levels;
    free_levels_init(&levels, sample, arena);
    for (int t = 0; t < sample->count && levels.count > 0; t++) {
        const double *gain = isnan(sample->months[t][0]) ? NULL : fix_level(&levels, t);
        if (gain)
            sample->anchors[sample->anchor_count++] = (struct anchor){ t, gain };
    }
}

static void take_differences(struct sample *sample, struct arena *arena)
{
    const struct polynomial *differences = &sample->differences;
    sample->differenced = arena_calloc(arena, sample->count, sizeof(pair));
    for (int t = differences->degree; t < sample->count; t++)
        for (int lag = 0; lag <= differences->degree; lag++)
            sample->differenced[t - differences->degree] +=
                differences->terms[lag] * sample->months[t - lag];
}

void sarima_sample_init(struct sample *sample, struct wx_series months,
                        struct wx_sarima_order order, int future, struct arena *arena)
{
    bool differenced = order.d + order.D > 0;
    *sample = (struct sample){ .count = months.count + future, .constant = order.constant };
    if (differenced || order.constant)
        sample->centre = wx_series_trim(months).values[0];
    sample->months = ARENA_ARRAY(arena, pair, sample->count);
    for (int t = 0; t < sample->count; t++)
        sample->months[t] =
            (pair){ wx_series_at(months, months.first + t) - sample->centre, differenced ? t : 1 };

    polynomial_of_differences(order, &sample->differences);
    find_anchors(sample, arena);
    int present = wx_series_present(months);
    sample->used = present - sample->anchor_count;
    if (present == sample->count)
        take_differences(sample, arena);
}

struct likelihood likelihood_of(const struct sample *sample, struct wx_sarima_order order,
                                const double *coefficients)
{
    struct arma arma;
    struct innovations sums;
    arma_of(order, coefficients, &arma);
    if (!(sample->differenced ? chandrasekhar_filter(sample, &arma, &sums)
                              : kalman_filter(sample, &arma, &sums, NULL)))
        return (struct likelihood){ .loglik = NAN };

    double n = sample->used;
    double constant = sample->constant ? sums.cross / sums.squares[1] : 0;
    double variance = (sums.squares[0] - constant * sums.cross) / n;
    return (struct likelihood){
        .loglik = -(n * log(2 * M_PI * variance) + n + sums.log_sum + log(sums.product)) / 2,
        .variance = variance,
        .constant = constant,
        .constant_error = sqrt(variance / sums.squares[1]),
    };
}
