#include "pages/coverage.h"

#include "base/memory.h"
#include "pages/html.h"
#include "query/series.h"

enum { YEARS_PER_LABEL = 5 };

struct coverage {
    struct subject subject;
    int first_year, year_count;
    int (*days)[12];
};

static const char *const month_names[] = { "Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                           "Jul", "Aug", "Sep", "Oct", "Nov", "Dec" };
static const char *const level_names[] = { "No day", "Under half", "Most days", "Every day" };

static int count_days(struct page *page, struct coverage *coverage, struct error *err)
{
    struct query_field field = { coverage->subject.id, QUERY_DAYS };
    struct query_range record = { wx_stamp_of(page->station.first, 0),
                                  wx_stamp_of(page->station.last, 0) };
    struct query_series_request request = { page->station.id, QUERY_BY_MONTH, record, &field, 1 };
    struct query_series *series;
    TRY(query_series_open(page->call->view, &request, &series, err));
    struct query_batch batch;
    int rc;
    while ((rc = query_series_next(series, &batch, err)) > 0) {
        for (size_t row = 0; row < batch.count; row++) {
            struct wx_date date = wx_date_of_day(wx_stamp_day(batch.stamps[row]));
            coverage->days[date.year - coverage->first_year][date.month - 1] =
                (int)(MAX(batch.values[0][row], 0) / WX_ONE);
        }
    }
    query_series_close(series);
    return rc;
}

/* The links are for a pointer. Hundreds of tab stops would trap a keyboard, which has the form on
 * the history page instead. */
static void write_month(struct page *page, const struct coverage *coverage, int year, int month)
{
    int days = coverage->days[year - coverage->first_year][month - 1];
    int possible = wx_days_in_month(year, month);
    int level = !days ? 0 : 2 * days < possible ? 1 : days < possible ? 2 : 3;
    html(page, "<td class=\"level{int}\" title=\"{text} {int}: {int} of {int} days\">", level,
         month_names[month - 1], year, days, possible);
    const char *time = arena_printf(page->arena, "%d-%02d", year, month);
    if (days)
        html(page,
             "<a tabindex=\"-1\" aria-label=\"{int} days\" href=\"/history?station={url}&amp;by=day"
             "&amp;vars={url}&amp;from={url}&amp;to={url}\"></a>",
             days, page->station.id, coverage->subject.variable->name, time, time);
    html(page, "</td>");
}

static void write_grid(struct page *page, const struct coverage *coverage)
{
    int end_year = coverage->first_year + coverage->year_count;
    bool label_all = coverage->year_count <= 3 * YEARS_PER_LABEL;
    html(page, "<div class=\"scroll\" tabindex=\"0\"><table class=\"coverage\"><tr><td></td>");
    for (int year = coverage->first_year; year < end_year; year++)
        html(page, "<th scope=\"col\"><span{raw}>{int}</span></th>",
             label_all || year % YEARS_PER_LABEL == 0 ? "" : " class=\"unseen\"", year);
    for (int month = 1; month <= 12; month++) {
        html(page, "</tr>\n<tr><th scope=\"row\">{text}</th>", month_names[month - 1]);
        for (int year = coverage->first_year; year < end_year; year++)
            write_month(page, coverage, year, month);
    }
    html(page, "</tr></table></div><p class=\"key\">");
    for (int level = 0; level < (int)COUNT_OF(level_names); level++)
        html(page, "<span><i class=\"level{int}\"></i>{text}</span>", level, level_names[level]);
    html(page, "</p>");
}

int coverage_write(struct page *page, struct error *err)
{
    struct coverage coverage = { .first_year = wx_date_of_day(page->station.first).year };
    coverage.year_count = wx_date_of_day(page->station.last).year - coverage.first_year + 1;
    coverage.days = arena_calloc(page->arena, (size_t)coverage.year_count, sizeof *coverage.days);
    TRY(subject_choose(page, &coverage.subject, err));
    TRY(count_days(page, &coverage, err));

    html(page, "<section class=\"card\" id=\"coverage\"><h2>What data exists</h2>");
    html_begin_form(page, "#coverage");
    html_variable_list(page, coverage.subject.choices, (int)coverage.subject.id);
    html_end_form(page);
    write_grid(page, &coverage);
    html_end_card(page);
    return 0;
}
