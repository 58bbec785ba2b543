/* The coming months with their interval, beside climatology and the back-test of both. */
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

static void write_forecast(struct page *page, const struct ask *ask, const char *title)
{
    const struct answer_table *models = answer_table(ask, "models");
    html(page, "<section class=\"card\"><h2>{text} <small>SARIMA {text}</small></h2>", title,
         html_cell(page, answer_cell(models, 0, "model")));
    answer_show_chart(ask, "forecast", "Recent months, then the forecast with its 95% interval");
    answer_show_notes(ask);
    html_end_card(page);

    html(page, "<div class=\"columns\">");
    html_begin_card(page, "Month by month");
    answer_show(page, ask->tables, "time,forecast,low95,high95,climatology");
    answer_show_sources(ask, "forecast");
    html_end_card(page);

    html(page, "<section class=\"card\"><h2>Back-test <small>lower is better</small></h2>");
    if (answer_cell(ask->tables, 0, "backtest_mae").kind)
        answer_show_chart(ask, "backtest", "Past errors of the model and of climatology");
    else
        html(page, "<p class=\"blank\">The record is too short for a back-test.</p>");
    html(page, "<details><summary>Errors and coverage</summary>");
    answer_show(page, ask->tables, "time,backtest_mae,climatology_mae,coverage95");
    html(page, "</details><details><summary>The model</summary>");
    answer_show(page, models, "transform,first,last,months,missing,loglik,aicc,sigma2");
    answer_show(page, answer_table(ask, "coefficients"), "term,estimate,standard_error");
    html(page, "</details></section></div>");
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
        write_forecast(page, ask, subject.variable->title);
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
