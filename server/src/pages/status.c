/* The warehouse: its tables and regions, hdfs-lite, the loaded files and past jobs. */
#include <time.h>

#include "mapreduce/history.h"
#include "pages/ask.h"
#include "pages/html.h"
#include "query/schema.h"

enum { MOST_JOBS_SHOWN = 30, MOST_ROWS_SHOWN = 500 };

static void write_sources(struct page *page)
{
    struct ask *ask = ask_about(page, "sources");
    ask_for_one_page(ask);
    html(page, "<section class=\"card\" id=\"table\"><h2>Sources</h2>");
    if (ask_run(ask)) {
        answer_show(page, ask->tables, "source,name,format,rows,set_aside,bytes,loaded");
        html_pager(page, ask->tables->total_rows);
        html(page, "<div class=\"sources\"><a href=\"/api/sources?set-aside&amp;output=table\">"
                   "Lines that were set aside</a></div>");
    }
    html_end_card(page);
}

static void write_phases(struct page *page, const struct mr_summary *job)
{
    enum { WIDTH = 1000 };
    double total_s = mr_summary_total_s(job), start_s = 0;
    html(page,
         "<svg class=\"phases\" viewBox=\"0 0 {int} 1\" preserveAspectRatio=\"none\" "
         "aria-hidden=\"true\">",
         WIDTH);
    for (int phase = 0; phase < MR_PHASE_COUNT && total_s > 0; start_s += job->phase_s[phase++])
        html(page, "<rect class=\"phase{int}\" x=\"{int}\" width=\"{int}\" height=\"1\"/>", phase,
             (int)(WIDTH * start_s / total_s), WIDTH);
    html(page, "</svg>");
}

static void write_job(struct page *page, const struct mr_summary *job)
{
    char started[32];
    time_t started_s = job->started_ms / 1000;
    strftime(started, sizeof started, "%F %R UTC", gmtime_r(&started_s, &(struct tm){ 0 }));
    html(page,
         "<details class=\"job\"><summary><span class=\"state {text}\">{text}</span>"
         "<b>{text}</b><span>{text}</span><span>{text} s on {int} rank{raw}</span>",
         mr_state_name(job->state), mr_state_name(job->state), *job->title ? job->title : job->name,
         started, arena_printf(page->arena, "%.2f", mr_summary_total_s(job)), job->ranks,
         job->ranks == 1 ? "" : "s");
    write_phases(page, job);
    html(page, "</summary>");
    if (*job->failure)
        html(page, "<p class=\"error\">{text}</p>", job->failure);
    html(page, "<p class=\"key\">");
    for (int phase = 0; phase < MR_PHASE_COUNT; phase++)
        html(page, "<span><i class=\"phase{int}\"></i>{text} {text} s</span>", phase,
             mr_phase_name(phase), arena_printf(page->arena, "%.2f", job->phase_s[phase]));
    html(page, "</p><dl class=\"counters\">");
    for (size_t i = 0; i < job->counters.count; i++)
        html(page, "<div><dt>{text}</dt><dd>{text}</dd></div>", job->counters.items[i].name,
             html_cell(page, query_integer(job->counters.items[i].value)));
    html(page, "</dl></details>\n");
}

static int write_jobs(struct page *page, struct error *err)
{
    struct mr_history history = { 0 };
    int rc = mr_history_read(arena_printf(page->arena, "%s/jobs", page->call->root), &history, err);
    html(page, "<section class=\"card\"><h2>Jobs <small>newest first</small></h2>");
    for (size_t i = 0; i < history.count && i < MOST_JOBS_SHOWN; i++)
        write_job(page, &history.runs[i]);
    if (!history.count)
        html(page, "<p class=\"blank\">No job has run yet.</p>");
    html_end_card(page);
    mr_history_release(&history);
    return rc;
}

static int write_page(struct page *page, struct error *err)
{
    html(page, "<h1>Status</h1>");
    if (!schema_exists(page->call->view))
        html(page, "<p class=\"note\">There is no weather data yet. <a href=\"/\">Here is how to "
                   "load some.</a></p>");
    TRY(write_jobs(page, err));
    write_sources(page);
    return 0;
}

static const struct param params[] = { PAGE_PARAM_PAGE, { 0 } };

const struct page_kind page_status = { "/status", "Status", params, .write = write_page };
