/* A variable's years, with the fitted lines, and their anomalies. */
#include <math.h>

#include "pages/html.h"
#include "pages/subject.h"
#include "weather/trend.h"

static void write_form(struct page *page, const struct subject *subject)
{
    struct arena *arena = page->arena;
    html(page, "<section class=\"card\">");
    html_begin_form(page, NULL);
    html_variable_list(page, subject->choices & ~(UINT32_C(1) << WX_WIND_DIRECTION),
                       (int)subject->id);
    html_input(page, "from", "From",
               arena_printf(arena, "%d", wx_date_of_day(page->station.first).year));
    html_input(page, "to", "To",
               arena_printf(arena, "%d", wx_date_of_day(page->station.last).year));
    html_input(page, "min-coverage", "Least % of complete years", "70");
    html_end_form(page);
    html_end_card(page);
}

static void write_slope(struct page *page, const struct answer_table *table, const char *label,
                        const char *method, const char *unit)
{
    struct arena *arena = page->arena;
    double slope = answer_number(table, 0, arena_printf(arena, "%s_per_decade", method));
    double low = answer_number(table, 0, arena_printf(arena, "%s_low95", method));
    double high = answer_number(table, 0, arena_printf(arena, "%s_high95", method));
    int decimals = high - low < 10 ? 2 : 0;
    html_fact(page, label, arena_printf(arena, "%+.*f %s a decade", decimals, slope, unit),
              arena_printf(arena, "95%% interval %+.*f to %+.*f", decimals, low, decimals, high));
}

static void write_facts(struct page *page, const struct answer_table *table, const char *unit)
{
    double p_value = answer_number(table, 0, "p_value");
    if (isnan(p_value))
        return;
    html(page, "<dl class=\"facts\">");
    write_slope(page, table, "Sen's slope", "sen", unit);
    write_slope(page, table, "Least squares", "ols", unit);
    html_fact(page, "Mann-Kendall test",
              p_value < 0.001 ? "p < 0.001" : arena_printf(page->arena, "p = %.3f", p_value),
              p_value < 0.05 ? "significant at 5%" : "not significant at 5%");
    html_fact(page, "Complete years", html_cell(page, answer_cell(table, 0, "years")),
              arena_printf(page->arena, "from %.0f to %.0f", answer_number(table, 0, "first"),
                           answer_number(table, 0, "last")));
    html(page, "</dl>");
}

/* Real records often have too many gaps for the usual rule. Bending it is the reader's choice. */
static void offer_looser_fit(struct page *page, const struct answer_table *table, const char *name)
{
    double years = answer_number(table, 0, "years");
    double span = answer_number(table, 0, "last") - answer_number(table, 0, "first") + 1;
    if (!isnan(answer_number(table, 0, "p_value")) || years < WX_TREND_MIN_YEARS || years == span)
        return;
    html(page,
         "<p><a class=\"button\" href=\"/trend?station={url}&amp;vars={url}&amp;from={url}"
         "&amp;to={url}&amp;min-coverage={int}\">Fit a line despite the gaps</a></p>",
         page->station.id, name, args_text(&page->args, "from"), args_text(&page->args, "to"),
         (int)(100 * years / span));
}

static void prepare_anomalies(struct ask *ask, const void *variable)
{
    ask_set(ask, "vars", variable);
    ask_set(ask, "by", "year");
    ask_forward(ask, "from,to");
}

static void write_anomalies(struct page *page, const struct wx_variable *variable)
{
    struct ask *ask =
        subject_ask_with_base(page, "anomalies", "normal", prepare_anomalies, variable->name);
    if (!ask_run(ask))
        return;
    html(page, "<section class=\"card\"><h2>Anomalies <small>against {text}</small></h2>",
         subject_rule(ask, "period"));
    answer_show_chart(ask, variable->aggregate == WX_TOTAL ? "wet-anomalies" : "anomalies",
                      "Each year's difference from the normal");
    subject_show_base_notes(ask);
    html(page, "<details><summary>Each year</summary>");
    answer_show(page, ask->tables, "time,value,normal,anomaly");
    html(page, "</details>");
    answer_show_sources(ask, "anomalies");
    html_end_card(page);
}

static int write_page(struct page *page, struct error *err)
{
    struct subject subject;
    TRY(subject_choose(page, &subject, err));
    write_form(page, &subject);
    struct ask *ask = ask_about(page, "trend");
    ask_set(ask, "vars", subject.variable->name);
    ask_forward(ask, "from,to,min-coverage");
    if (!ask_run(ask))
        return 0;
    if (answer_number(ask->tables, 0, "years") == 0) {
        html(page, "<section class=\"empty\"><h2>No complete year</h2><p>A year counts only if all "
                   "its twelve months do. The overview shows what data exists.</p></section>");
        return 0;
    }

    write_facts(page, ask->tables, subject.variable->unit);
    html(page, "<section class=\"card\"><h2>{text} <small>of each complete year</small></h2>",
         subject.variable->title);
    answer_show_chart(ask, "trend", "Yearly values, and the lines fitted to them");
    answer_show_notes(ask);
    offer_looser_fit(page, ask->tables, subject.variable->name);
    html(page, "<details><summary>Tests for a trend and for a break</summary>");
    answer_show(page, answer_table(ask, "tests"), NULL);
    html(page, "</details>");
    answer_show_sources(ask, "trend");
    html_end_card(page);
    write_anomalies(page, subject.variable);
    return 0;
}

static const struct param params[] = {
    QUERY_PARAM_STATION, { .name = "vars" }, QUERY_PARAMS_RANGE, { .name = "min-coverage" }, { 0 },
};

const struct page_kind page_trend = { "/trend", "Trend", params, true, write_page };
