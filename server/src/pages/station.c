/* A station's overview: its facts, its climate, its records, and what data it has. */
#include <math.h>

#include "base/memory.h"
#include "pages/coverage.h"
#include "pages/html.h"

static const char climate_variables[] = "max_temp,mean_temp,min_temp,precipitation";

static const char *coordinate(struct page *page, struct query_cell cell, const char sides[2])
{
    double degrees = decimal_to_double(cell.number);
    return arena_printf(page->arena, "%.2f° %c", fabs(degrees), sides[degrees < 0]);
}

static void write_facts(struct page *page)
{
    const struct query_station *station = &page->station;
    struct arena *arena = page->arena;
    html(page, "<dl class=\"facts\">");
    if (station->latitude.kind && station->longitude.kind)
        html_fact(page, "Position",
                  arena_printf(arena, "%s, %s", coordinate(page, station->latitude, "NS"),
                               coordinate(page, station->longitude, "EW")),
                  NULL);
    if (station->altitude.kind)
        html_fact(page, "Altitude",
                  arena_printf(arena, "%.0f m", decimal_to_double(station->altitude.number)), NULL);
    if (station->rows) {
        html_fact(page, "Record",
                  arena_printf(arena, "%d–%d", wx_date_of_day(station->first).year,
                               wx_date_of_day(station->last).year),
                  arena_printf(arena, "%s to %s", subject_date(page, station->first),
                               subject_date(page, station->last)));
        html_fact(page, "Observations", html_cell(page, query_integer(station->rows)),
                  arena_printf(arena, "of %d variables", __builtin_popcount(station->variables)));
    }
    html_fact(page, "Agency", station->agency,
              station->clock ? arena_printf(arena, "clock: %s", station->clock) : NULL);
    html(page, "</dl>\n");
}

static void write_climograph(struct page *page)
{
    struct ask *ask = subject_ask_with_base(page, "normals", climate_variables, NULL, NULL);
    const char *period = ask_quietly(ask) ? subject_rule(ask, "period") : NULL;
    html(page, "<section class=\"card\"><h2>Climate <small>{text}</small></h2>", period);
    if (ask_run(ask)) {
        answer_show_chart(ask, "climograph", "Normal rain and temperatures of each month");
        subject_show_base_notes(ask);
        html(page, "<details><summary>Monthly normals</summary>");
        answer_show(page, ask->tables, arena_printf(page->arena, "month,%s", climate_variables));
        html(page, "</details>");
        answer_show_sources(ask, "normals");
    }
    html_end_card(page);
}

static void write_wind_rose(struct page *page)
{
    struct ask *ask = ask_about(page, "windrose");
    html_begin_card(page, "Wind");
    if (ask_run(ask)) {
        answer_show_chart(ask, "rose", "How often the wind blows from each direction");
        html(page, "<details><summary>Shares by direction</summary>");
        answer_show(page, ask->tables, "sector,direction,count,percent");
        answer_show(page, answer_table(ask, "summary"), NULL);
        answer_show_notes(ask);
        html(page, "</details>");
        answer_show_sources(ask, "windrose");
    }
    html_end_card(page);
}

static bool cell_is(const struct answer_table *table, size_t row, const char *column,
                    const char *text)
{
    struct query_cell cell = answer_cell(table, row, column);
    return cell.kind == QUERY_CELL_TEXT && slice_equal(cell.text, slice_from(text));
}

static void write_headline_records(struct page *page, const struct answer_table *table)
{
    static const struct {
        const char *label, *value, *time;
        enum wx_variable_id variable;
    } headlines[] = {
        { "Hottest day", "highest", "highest_time", WX_MAX_TEMP },
        { "Coldest night", "lowest", "lowest_time", WX_MIN_TEMP },
        { "Warmest night", "highest", "highest_time", WX_MIN_TEMP },
        { "Coldest day", "lowest", "lowest_time", WX_MAX_TEMP },
        { "Wettest day", "highest", "highest_time", WX_PRECIPITATION },
    };
    html(page, "<dl class=\"facts\">");
    for (size_t i = 0; i < COUNT_OF(headlines); i++) {
        const struct wx_variable *variable = &wx_variables[headlines[i].variable];
        for (size_t row = 0; row < table->row_count; row++) {
            const char *value = html_cell(page, answer_cell(table, row, headlines[i].value));
            if (value && cell_is(table, row, "variable", variable->name) &&
                cell_is(table, row, "month", "year"))
                html_fact(page, headlines[i].label,
                          arena_printf(page->arena, "%s %s", value, variable->unit),
                          html_cell(page, answer_cell(table, row, headlines[i].time)));
        }
    }
    html(page, "</dl>");
}

static void write_records(struct page *page)
{
    struct ask *ask = ask_about(page, "records");
    html_begin_card(page, "Records");
    if (ask_run(ask)) {
        write_headline_records(page, ask->tables);
        answer_show_notes(ask);
        html(page, "<details><summary>Records of each month</summary>");
        answer_show(page, ask->tables,
                    "variable,month,highest,highest_time,lowest,lowest_time,unit,count");
        html(page, "</details>");
        answer_show_sources(ask, "records");
    }
    html_end_card(page);
}

static int write_page(struct page *page, struct error *err)
{
    write_facts(page);
    if (!page->station.rows) {
        html_no_observations(page);
        return 0;
    }
    html(page, "<div class=\"columns wide-left\">");
    write_climograph(page);
    write_wind_rose(page);
    html(page, "</div>");
    TRY(coverage_write(page, err));
    write_records(page);
    return 0;
}

static const struct param params[] = { QUERY_PARAM_STATION, { .name = "vars" }, { 0 } };

const struct page_kind page_station = { "/station", "Overview", params, true, write_page };
