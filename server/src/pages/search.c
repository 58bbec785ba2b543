/* The front page: stations by name, place or completeness, in a plot and a list. */
#include "pages/ask.h"
#include "pages/html.h"
#include "query/schema.h"

static const char filters[] = "text,near,vars,period,min-complete";

static void write_form(struct page *page)
{
    const struct args *args = &page->args;
    const char *chosen = args_text(args, "vars");
    uint32_t variables = 0;
    for (enum wx_variable_id id = 0; id < WX_VARIABLE_COUNT; id++) {
        if (wx_variables[id].daily == id && wx_variables[id].aggregate != WX_NOT_AGGREGATED)
            variables |= UINT32_C(1) << id;
    }
    html(page,
         "<h1>Stations</h1><form class=\"finder\" action=\"/\" role=\"search\"><div>"
         "<input type=\"search\" name=\"text\" value=\"{text}\" placeholder=\"Name or id\" "
         "aria-label=\"Name or id\"><button>Search</button></div>"
         "<details{raw}><summary>By place or by completeness</summary><div class=\"controls\">",
         args_text(args, "text"), chosen || args_given(args, "near") ? " open" : "");
    html_input(page, "near", "Near latitude, longitude", "-29.7, -53.7");
    html_variable_list(page, variables, chosen ? wx_variable_find(slice_from(chosen)) : -1);
    html_input(page, "period", "In the years", "1961-1990");
    html_input(page, "min-complete", "On this % of days", "80");
    html(page, "</div></details></form>\n");
}

static void write_station(struct page *page, const struct answer_table *table, size_t row,
                          const char *completeness)
{
    const char *id = html_cell(page, answer_cell(table, row, "station"));
    const char *name = html_cell(page, answer_cell(table, row, "name"));
    const char *first = html_cell(page, answer_cell(table, row, "first"));
    const char *last = html_cell(page, answer_cell(table, row, "last"));
    html(page,
         "<tr><td class=\"name\"><a href=\"/station?station={url}\">{text}</a></td><td>{text}</td>",
         id, name ? name : id, id);
    if (first)
        html(page, "<td>{text}</td>", arena_printf(page->arena, "%.4s–%.4s", first, last));
    else
        html(page, "<td class=\"none\">no data</td>");
    const char *last_column = args_given(&page->args, "near") ? "distance" : "altitude";
    html(page, "<td class=\"n\">{text}</td>",
         html_cell(page, answer_cell(table, row, last_column)));
    if (completeness)
        html(page, "<td class=\"n\">{text}</td>",
             html_cell(page, answer_cell(table, row, completeness)));
    html(page, "</tr>\n");
}

static void write_list(struct page *page, const struct answer_table *table)
{
    const char *last = table->head.columns[table->head.column_count - 1].name;
    const char *completeness = args_given(&page->args, "vars") ? last : NULL;
    html(page,
         "<section class=\"card\" id=\"table\"><h2>{int} station{raw}</h2>"
         "<div class=\"scroll\" tabindex=\"0\"><table><thead><tr><th>Name</th><th>Id</th>"
         "<th>Record</th><th class=\"n\">{raw}</th>{raw}</tr></thead><tbody>\n",
         (int)table->total_rows, table->total_rows == 1 ? "" : "s",
         args_given(&page->args, "near") ? "Distance <small>km</small>"
                                         : "Altitude <small>m</small>",
         completeness ? "<th class=\"n\">Complete <small>%</small></th>" : "");
    for (size_t row = 0; row < table->row_count; row++)
        write_station(page, table, row, completeness);
    html(page, "</tbody></table></div>");
    html_pager(page, table->total_rows);
    html_end_card(page);
}

static int write_page(struct page *page, struct error *err)
{
    (void)err;
    if (!schema_exists(page->call->view)) {
        html_no_data(page);
        return 0;
    }
    write_form(page);
    struct ask *ask = ask_about(page, "stations");
    ask_forward(ask, filters);
    ask_for_one_page(ask);
    if (!ask_run(ask))
        return 0;
    if (!ask->tables->total_rows) {
        html(page, "<section class=\"empty\"><h2>No station matches</h2>"
                   "<p>Try part of a name, or an id. Accents and capitals do not matter.</p>"
                   "<p><a class=\"button\" href=\"/\">See all stations</a></p></section>");
        return 0;
    }
    answer_show_notes(ask);
    html(page,
         "<div class=\"columns\"><section class=\"card sticky\"><h2>Where they are</h2>"
         "<figure data-chart=\"map\" data-source=\"{text}\"><canvas role=\"img\" "
         "aria-label=\"The stations by latitude and longitude\"></canvas></figure></section>",
         ask->url);
    write_list(page, ask->tables);
    html(page, "</div>");
    return 0;
}

static const struct param params[] = {
    { .name = "text" },
    { .name = "near" },
    { .name = "vars" },
    { .name = "period" },
    { .name = "min-complete" },
    PAGE_PARAM_PAGE,
    { 0 },
};

const struct page_kind page_search = { "/", "Stations", params, .write = write_page };
