/* Hyndman and Khandakar's stepwise search, with two changes. Every candidate is ranked by its exact
 * likelihood, since the usual approximation breaks on gaps. And MA roots may lie near the unit
 * circle, since that is where a stable climate puts them. */
#include "base/memory.h"
#include "forecast/differences.h"
#include "forecast/fit.h"

enum { MAX_ORDER = 5, MAX_SEASONAL_ORDER = 2, MAX_MODELS = 94 };

struct search {
    struct wx_series months;
    double deadline_s;
    bool tried[MAX_ORDER + 1][MAX_ORDER + 1][MAX_SEASONAL_ORDER + 1][MAX_SEASONAL_ORDER + 1][2];
    int tried_count;
    struct wx_sarima best; /* its AICc is infinite until some model fits */
};

static bool in_range(struct wx_sarima_order order)
{
    return MIN(MIN(order.p, order.q), MIN(order.P, order.Q)) >= 0 &&
           MAX(order.p, order.q) <= MAX_ORDER && MAX(order.P, order.Q) <= MAX_SEASONAL_ORDER &&
           (!order.constant || order.d + order.D <= 1);
}

/* Returns 1 if the fit is the best so far. One that fails is merely not. */
static int try_fit(struct search *search, struct wx_sarima_order order,
                   const struct wx_sarima *start, struct error *err)
{
    struct wx_sarima model;
    struct wx_sarima_options options = { start, search->deadline_s };
    int rc = wx_sarima_fit(search->months, order, options, &model, err);
    if (rc < 0)
        return rc == ERR_INPUT ? 0 : rc;
    if (model.aicc >= search->best.aicc)
        return 0;
    search->best = model;
    return 1;
}

static int try_order(struct search *search, struct wx_sarima_order order, struct error *err)
{
    if (!in_range(order) || search->tried_count == MAX_MODELS)
        return 0;
    bool *tried = &search->tried[order.p][order.q][order.P][order.Q][order.constant];
    if (*tried)
        return 0;
    *tried = true;
    search->tried_count++;

    /* A new AR root and a new MA root may cancel anywhere, which gives the likelihood several
     * peaks. Such an order is climbed from white noise as well as from the best model. */
    static const struct wx_sarima white_noise;
    bool many_peaks = order.p > search->best.order.p && order.q > search->best.order.q;
    int warm = try_fit(search, order, &search->best, err);
    int cold = warm >= 0 && many_peaks ? try_fit(search, order, &white_noise, err) : 0;
    return cold != 0 ? cold : warm;
}

/* Returns 1 on moving to the first neighbour that is better, or 0 if none is. */
static int step(struct search *search, struct error *err)
{
    static const int moves[][2] = { { -1, 0 },  { 0, -1 }, { 1, 0 },  { 0, 1 },
                                    { -1, -1 }, { -1, 1 }, { 1, -1 }, { 1, 1 } };
    for (int seasonal = 1; seasonal >= 0; seasonal--) {
        for (size_t i = 0; i < COUNT_OF(moves); i++) {
            struct wx_sarima_order order = search->best.order;
            *(seasonal ? &order.P : &order.p) += moves[i][0];
            *(seasonal ? &order.Q : &order.q) += moves[i][1];
            int rc = try_order(search, order, err);
            if (rc != 0)
                return rc;
        }
    }
    struct wx_sarima_order order = search->best.order;
    order.constant = !order.constant;
    return try_order(search, order, err);
}

int wx_sarima_search(struct wx_series months, double deadline_s, struct wx_sarima *out,
                     struct error *err)
{
    /* p, q, P, Q. Small models come first, to give the larger ones a place to start from. */
    static const int starts[][4] = {
        { 0, 0, 0, 0 }, { 1, 0, 1, 0 }, { 0, 1, 0, 1 }, { 1, 1, 0, 1 }, { 2, 2, 1, 1 },
    };
    TRY(sarima_check_series(months, err));
    struct search search = { wx_series_trim(months), deadline_s, .best.aicc = INFINITY };
    struct wx_sarima_order order = choose_differences(search.months);
    order.constant = order.d + order.D <= 1;
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        order.p = starts[i][0];
        order.q = starts[i][1];
        order.P = starts[i][2];
        order.Q = starts[i][3];
        TRY(try_order(&search, order, err));
    }
    if (isinf(search.best.aicc))
        return ERR_INPUT; /* with the last model's reason */

    int rc = 0;
    while ((rc = step(&search, err)) > 0)
        continue;
    *out = search.best;
    return rc;
}
