/* Usage: bench_sarima FILE fixed|auto
 * Does the work of peer.R, and prints the same figures. */
#include <stdio.h>

#include "base/clock.h"
#include "base/vfs.h"
#include "weather/forecast.h"
#include "weather/series_file.h"

static int fit(struct wx_series months, bool search, struct wx_sarima *model, struct error *err)
{
    double means[12], errors[12];
    if (search)
        TRY(wx_sarima_search(months, 0, model, err));
    else
        TRY(wx_sarima_fit(months, wx_forecast_defaults().order, (struct wx_sarima_options){ 0 },
                          model, err));
    wx_sarima_standard_errors(months, model);
    wx_sarima_predict(months, model, 12, means, errors);
    return 0;
}

static int time_fits(struct wx_series months, bool search, struct error *err)
{
    struct wx_sarima model;
    double best_s = INFINITY;
    for (int run = 0; run < (search ? 1 : 3); run++) {
        double start_s = clock_monotonic_s();
        TRY(fit(months, search, &model, err));
        best_s = fmin(best_s, clock_monotonic_s() - start_s);
    }
    model.order.constant = false;
    printf("%f %d %d %.3f %s\n", best_s, model.order.d, model.order.D, model.aicc,
           wx_sarima_order_name(model.order).text);
    return 0;
}

int main(int argc, char **argv)
{
    struct error err = { "usage: bench_sarima FILE fixed|auto" };
    struct buf bytes = { 0 };
    struct arena arena = { 0 };
    struct wx_series months;
    bool failed = argc != 3 ||
                  vfs_read_file(vfs_system(), argv[1], WX_SERIES_FILE_BYTES, &bytes, &err) < 0 ||
                  wx_series_parse(buf_slice(&bytes), &arena, &months, &err) < 0 ||
                  time_fits(months, !strcmp(argv[2], "auto"), &err) < 0;
    if (failed)
        fprintf(stderr, "%s\n", err.message);
    arena_release(&arena);
    buf_release(&bytes);
    return failed;
}
