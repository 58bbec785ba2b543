/* What a fitted model says: about the future, and about its own coefficients. */
#include "forecast/filter.h"

typedef double matrix[WX_SARIMA_MAX_COEFFICIENTS][WX_SARIMA_MAX_COEFFICIENTS];

void wx_sarima_predict(struct wx_series months, const struct wx_sarima *model, int count,
                       double *means, double *errors)
{
    struct arena arena = { 0 };
    struct sample sample;
    struct arma arma;
    struct innovations sums;
    months = wx_series_between(months, wx_series_trim(months).first, wx_series_end(months));
    sarima_sample_init(&sample, months, model->order, count, &arena);
    arma_of(model->order, model->coefficients, &arma);
    struct prediction *predictions = ARENA_ARRAY(&arena, struct prediction, sample.count);
    kalman_filter(&sample, &arma, &sums, predictions);

    double constant = sample.constant ? sums.cross / sums.squares[1] : 0;
    for (int i = 0, t = months.count; i < count; i++, t++) {
        pair mean = predictions[t].mean;
        means[i] = sample.centre + mean[0] + constant * (sample.months[t][1] - mean[1]);
        errors[i] = sqrt(model->variance * predictions[t].variance);
    }
    arena_release(&arena);
}

/* Minus the second derivative of the log-likelihood in coefficients i and j. */
static double information(const struct sample *sample, const struct wx_sarima *model, int i, int j)
{
    const double step = 1e-4;
    double sum = 0;
    for (int along_i = -1; along_i <= 1; along_i += 2) {
        for (int along_j = -1; along_j <= 1; along_j += 2) {
            struct wx_sarima moved = *model;
            moved.coefficients[i] += along_i * step;
            moved.coefficients[j] += along_j * step;
            sum +=
                along_i * along_j * likelihood_of(sample, moved.order, moved.coefficients).loglik;
        }
    }
    return -sum / (4 * step * step);
}

/* Gauss-Jordan in place. False unless the matrix is positive definite. */
static bool invert(matrix m, int size)
{
    for (int k = 0; k < size; k++) {
        double pivot = m[k][k];
        if (!(pivot > 0))
            return false;
        m[k][k] = 1;
        for (int j = 0; j < size; j++)
            m[k][j] /= pivot;
        for (int i = 0; i < size; i++) {
            if (i == k)
                continue;
            double share = m[i][k];
            m[i][k] = 0;
            for (int j = 0; j < size; j++)
                m[i][j] -= share * m[k][j];
        }
    }
    return true;
}

void wx_sarima_standard_errors(struct wx_series months, struct wx_sarima *model)
{
    struct arena arena = { 0 };
    struct sample sample;
    sarima_sample_init(&sample, wx_series_trim(months), model->order, 0, &arena);
    int count = wx_sarima_coefficient_count(model->order) - model->order.constant;
    matrix m;
    for (int i = 0; i < count; i++)
        for (int j = 0; j <= i; j++)
            m[i][j] = m[j][i] = information(&sample, model, i, j);
    bool curved = invert(m, count);
    for (int i = 0; i < count; i++)
        model->errors[i] = curved ? sqrt(m[i][i]) : NAN;
    /* The constant is asymptotically independent of the other coefficients. */
    if (model->order.constant)
        model->errors[count] =
            likelihood_of(&sample, model->order, model->coefficients).constant_error;
    arena_release(&arena);
}
