/* Stations' values through time: a chart for each unit, and a table in pages. The charts fetch
 * their rows from the API, since a whole history is too much to put in the page. */
#include "base/memory.h"
#include "pages/html.h"
#include "pages/subject.h"

enum { MOST_CHARTED_ROWS = 300000, MOST_FLAGS_SHOWN = 200, MOST_STATIONS = 8 };

struct history {
    struct page *page;
    uint32_t offered; /* variables, as bits */
    const char *vars, *by;
    struct query_station others[MOST_STATIONS - 1];
    size_t other_count;
};

static const char *const resolutions[][2] = {
    { "observation", "Observations" }, { "day", "Days" }, { "month", "Months" }, { "year", "Years" }
};

static int offer_variables_of(struct history *history, const struct query_station *station,
                              struct error *err)
{
    uint32_t daily;
    TRY(query_station_variables(history->page->call->view, station, QUERY_BY_DAY, &daily, err));
    history->offered |= daily | station->variables;
    return 0;
}

/* A name that finds nothing is left for the query to report, under a form that can mend it. */
static int find_stations(struct history *history, struct error *err)
{
    struct page *page = history->page;
    size_t count;
    const char *const *names = args_list(&page->args, "station", &count);
    if (count > MOST_STATIONS)
        return error_set(err, ERR_USAGE, "station: a page compares at most %d", MOST_STATIONS);
    for (size_t i = 1; i < count; i++) {
        struct query_station *other = &history->others[history->other_count];
        if (query_station_find(page->call->view, names[i], page->arena, other, err) == 0) {
            TRY(offer_variables_of(history, other, err));
            history->other_count++;
        }
    }
    return offer_variables_of(history, &page->station, err);
}

static void add_to_list(struct page *page, const char **list, const char *separator,
                        const char *item)
{
    *list = *list ? arena_printf(page->arena, "%s%s%s", *list, separator, item) : item;
}

static void choose_defaults(struct history *history)
{
    enum { FEW_DAYS = 3 * 366 };
    static const enum wx_variable_id usual[] = { WX_MAX_TEMP, WX_MIN_TEMP, WX_PRECIPITATION };
    struct page *page = history->page;
    for (const char *const *list = args_list(&page->args, "vars", NULL); *list; list++)
        add_to_list(page, &history->vars, ",", *list);
    for (size_t i = 0; i < COUNT_OF(usual) && !args_given(&page->args, "vars"); i++) {
        if (history->offered >> usual[i] & 1)
            add_to_list(page, &history->vars, ",", wx_variables[usual[i]].name);
    }
    history->by = page->station.last - page->station.first < FEW_DAYS ? "day" : "month";
    if (args_given(&page->args, "by"))
        history->by = resolutions[args_choice(&page->args, "by")][0];
}

static bool is_listed(const char *list, const char *name)
{
    for (struct slice rest = slice_from(list ? list : ""); rest.size;) {
        if (slice_equal(slice_cut(&rest, ','), slice_from(name)))
            return true;
    }
    return false;
}

static void write_chip(struct page *page, const char *name, const char *value, const char *label,
                       bool checked)
{
    html(page,
         "<label class=\"chip\"><input type=\"checkbox\" name=\"{text}\" value=\"{text}\"{raw}>"
         "<span>{text}</span></label>",
         name, value, checked ? " checked" : "", label);
}

static void write_form(const struct history *history)
{
    struct page *page = history->page;
    html(page, "<section class=\"card\">");
    html_begin_form(page, NULL);
    html(page, "<fieldset><legend>Variables</legend>");
    for (int id = 0; id < WX_VARIABLE_COUNT; id++) {
        const struct wx_variable *variable = &wx_variables[id];
        if (history->offered >> id & 1)
            write_chip(page, "vars", variable->name, variable->title,
                       is_listed(history->vars, variable->name));
    }
    html(page, "</fieldset>");
    if (history->other_count)
        html(page, "<fieldset><legend>Compared with</legend>");
    for (size_t i = 0; i < history->other_count; i++) {
        const struct query_station *other = &history->others[i];
        write_chip(page, "station", other->id, other->name ? other->name : other->id, true);
    }
    if (history->other_count)
        html(page, "</fieldset>");

    html_input(page, "from", "From", subject_date(page, page->station.first));
    html_input(page, "to", "To", subject_date(page, page->station.last));
    html(page, "<label>Resolution<select name=\"by\">");
    for (size_t i = 0; i < COUNT_OF(resolutions); i++)
        html_option(page, resolutions[i][0], resolutions[i][1],
                    !strcmp(resolutions[i][0], history->by));
    html(page, "</select></label><label>Compare with<input name=\"station\" list=\"stations\" "
               "placeholder=\"Name or id\" autocomplete=\"off\"></label>"
               "<datalist id=\"stations\"></datalist>");
    html_checkbox(page, "qc", "Flagged values");
    html_end_form(page);
    html_end_card(page);
}

static struct ask *new_query(const struct history *history, const char *name, const char *value)
{
    struct ask *ask = ask_new(history->page, query_operation_find("query"));
    ask_forward(ask, "station,from,to");
    ask_set(ask, "vars", history->vars);
    ask_set(ask, name, value);
    return ask;
}

/* Draws the columns from `first` on that share its unit. */
static void write_chart(struct page *page, const struct query_table *head, size_t first,
                        const char *source, const char *flags)
{
    const char *names = NULL, *titles = NULL, *unit = head->columns[first].unit;
    bool totals = true;
    for (size_t i = first; i < head->column_count; i++) {
        const struct query_column *column = &head->columns[i];
        if (strcmp(column->unit, unit) != 0)
            continue;
        int id = wx_variable_find(slice_from(column->name));
        add_to_list(page, &names, ",", column->name);
        add_to_list(page, &titles, ", ", id < 0 ? column->name : wx_variables[id].title);
        totals &= id >= 0 && wx_variables[id].aggregate == WX_TOTAL;
    }
    html(page,
         "<h2>{text}</h2><figure data-chart=\"history\" data-source=\"{text}\" "
         "data-flags=\"{text}\" data-variables=\"{text}\" data-titles=\"{text}\"{raw}>"
         "<canvas role=\"img\" aria-label=\"{text} through time\"></canvas></figure>\n",
         titles, source, flags, names, titles, totals ? " data-totals" : "", titles);
}

static void write_charts(const struct history *history, const struct ask *values,
                         const struct ask *flags)
{
    enum { FIRST_VALUE = 2 };
    struct page *page = history->page;
    const struct query_table *head = &values->tables->head;
    const char *source = values->url;
    html(page, "<section class=\"card\">");
    if (values->tables->total_rows > MOST_CHARTED_ROWS && !strcmp(history->by, "observation")) {
        source = new_query(history, "by", "day")->url;
        html(page, "<p class=\"note\">There are too many observations to draw, so the charts show "
                   "days. The table and the download have every one.</p>");
    }
    for (size_t i = FIRST_VALUE; i < head->column_count; i++) {
        size_t same = FIRST_VALUE;
        while (strcmp(head->columns[same].unit, head->columns[i].unit) != 0)
            same++;
        if (same == i)
            write_chart(page, head, i, source, flags ? flags->url : NULL);
    }
    html(page, "<p class=\"hint\">A break or a grey band is a gap in the data. Drag across a chart "
               "to look closer.</p>");
    html_end_card(page);
}

static void write_flags(struct page *page, struct ask *flags)
{
    flags->wanted = MOST_FLAGS_SHOWN;
    html_begin_card(page, "Flagged values");
    if (ask_run(flags)) {
        answer_show(page, flags->tables, NULL);
        if (flags->tables->total_rows > MOST_FLAGS_SHOWN)
            html(page, "<p class=\"hint\">The first {int} of {int}. The download has them all.</p>",
                 MOST_FLAGS_SHOWN, (int)flags->tables->total_rows);
        answer_show_sources(flags, "flagged");
    }
    html_end_card(page);
}

static int write_page(struct page *page, struct error *err)
{
    struct history history = { .page = page };
    TRY(find_stations(&history, err));
    choose_defaults(&history);
    write_form(&history);

    struct ask *values = new_query(&history, "by", history.by);
    struct ask *flags = args_flag(&page->args, "qc") ? new_query(&history, "qc", "true") : NULL;
    ask_for_one_page(values);
    if (!ask_run(values))
        return 0;
    answer_show_notes(values);
    if (!values->tables->total_rows)
        return 0;
    write_charts(&history, values, flags);
    html(page, "<section class=\"card\" id=\"table\"><h2>Values <small>{int} rows</small></h2>",
         (int)values->tables->total_rows);
    answer_show(page, values->tables, NULL);
    html_pager(page, values->tables->total_rows);
    answer_show_sources(values, history.by);
    html_end_card(page);
    if (flags)
        write_flags(page, flags);
    return 0;
}

static const struct param params[] = {
    { .name = "station", .required = true, .repeated = true },
    { .name = "vars", .repeated = true },
    { .name = "by", .value = QUERY_RESOLUTION_NAMES, .type = PARAM_CHOICE },
    { .name = "qc", .type = PARAM_FLAG },
    QUERY_PARAMS_RANGE,
    PAGE_PARAM_PAGE,
    { 0 },
};

const struct page_kind page_history = { "/history", "History", params, true, write_page };
