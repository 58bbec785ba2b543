/* The coming months with their interval, beside climatology and the back-test of both. */
#include <math.h>

#include "pages/html.h"
#include "pages/subject.h"

static void write_form(struct page *page, const struct subject *subject)
{
    html(page, "<section class=\"card\">");
    html_begin_form(page, NULL);
    html_variable_list(page, subject->choices & ~(UINT32_C(1) << WX_WIND_DIRECTION),
                       (int)subject->id);
    html_input(page, "months", "Months ahead", "12");
    html_checkbox(page, "auto", "Search for the model");
    html_end_form(page);
    html_end_card(page);
}

static void write_backtest(struct page *page, const struct ask *ask, const char *unit)
{
    struct arena *arena = page->arena;
    double error = answer_number(ask->tables, 0, "backtest_mae");
    if (isnan(error))
        return;
    double plain_error = answer_number(ask->tables, 0, "climatology_mae");
    double months = answer_number(answer_table(ask, "models"), 0, "backtest_months");
    html(page, "<dl class=\"facts\">");
    html_fact(page, "Back-test", arena_printf(arena, "%.0f months", months),
              "each forecast from earlier data alone");
    html_fact(page, "The model's error", arena_printf(arena, "%.2f %s", error, unit), "on average");
    html_fact(page, "Climatology's error", arena_printf(arena, "%.2f %s", plain_error, unit),
              "from the month's usual value");
    html_fact(page, "The 95% interval held",
              arena_printf(arena, "%.0f%%", answer_number(ask->tables, 0, "coverage95")),
              "of the time");
    html(page, "</dl>");
}

static void write_forecast(struct page *page, const struct ask *ask,
                           const struct wx_variable *variable)
{
    const struct answer_table *models = answer_table(ask, "models");
    html_begin_card(page, variable->title);
    answer_show_chart(ask, "forecast", "Recent months, then the forecast with its 95% interval");
    answer_show_notes(ask);
    html_end_card(page);
    write_backtest(page, ask, variable->unit);

    html(page, "<div class=\"columns\">");
    html_begin_card(page, "Month by month");
    answer_show(page, ask->tables, "time,forecast,low95,high95,climatology");
    answer_show_sources(ask, "forecast");
    html_end_card(page);
    html(page, "<section class=\"card\"><h2>The model <small>SARIMA {text}</small></h2>",
         html_cell(page, answer_cell(models, 0, "model")));
    answer_show(page, models, "first,last,months,missing,transform");
    answer_show(page, models, "loglik,aicc,sigma2");
    answer_show(page, answer_table(ask, "coefficients"), "term,estimate,standard_error");
    html(page, "</section></div>");
}

static int write_page(struct page *page, struct error *err)
{
    struct subject subject;
    TRY(subject_choose(page, &subject, err));
    write_form(page, &subject);
    struct ask *ask = ask_about(page, "forecast");
    ask_set(ask, "vars", subject.variable->name);
    ask_forward(ask, "months,auto");
    if (ask_run(ask))
        write_forecast(page, ask, subject.variable);
    return 0;
}

static const struct param params[] = {
    QUERY_PARAM_STATION,
    { .name = "vars" },
    { .name = "months" },
    { .name = "auto", .type = PARAM_FLAG },
    { 0 },
};

const struct page_kind page_forecast = { "/forecast", "Forecast", params, true, write_page };
