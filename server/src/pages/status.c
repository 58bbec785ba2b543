/* The warehouse: its tables and regions, hdfs-lite, the loaded files and past jobs. */
#include <time.h>

#include "mapreduce/history.h"
#include "pages/ask.h"
#include "pages/html.h"
#include "query/schema.h"
#include "status/status.h"

enum { MOST_JOBS_SHOWN = 30, MOST_ROWS_SHOWN = 500 };

static int run_status(const struct query_call *call, struct error *err)
{
    return status_write(call, call->context, err);
}

static void write_totals(struct page *page, const struct answer_table *storage)
{
    struct arena *arena = page->arena;
    double thin = answer_number(storage, 0, "under_replicated");
    double lost = answer_number(storage, 0, "unavailable");
    html(page, "<dl class=\"facts\">");
    html_fact(page, "Replica health",
              lost > 0   ? "Data missing"
              : thin > 0 ? "Needs repair"
                         : "All present",
              arena_printf(arena, "%.0f under-replicated, %.0f unavailable", thin, lost));
    html_fact(page, "Files in hdfs-lite", html_cell(page, answer_cell(storage, 0, "files")), NULL);
    html_fact(page, "Their size",
              arena_printf(arena, "%.1f MiB", answer_number(storage, 0, "size")),
              arena_printf(arena, "%.1f MiB compressed", answer_number(storage, 0, "compressed")));
    html_fact(page, "Replicas", html_cell(page, answer_cell(storage, 0, "replicas")), NULL);
    html_fact(page, "Containers", html_cell(page, answer_cell(storage, 0, "containers")), NULL);
    html(page, "</dl>");
}

static void write_table(struct page *page, const struct answer_table *table)
{
    html_begin_card(page, table->head.title ? table->head.title : "Tables");
    answer_show(page, table, NULL);
    if (table->total_rows > table->row_count)
        html(page, "<p class=\"hint\">The first {int} of {int}.</p>", (int)table->row_count,
             (int)table->total_rows);
    html_end_card(page);
}

static int write_storage(struct page *page, struct error *err)
{
    struct dfs *dfs;
    TRY(dfs_open(arena_printf(page->arena, "%s/dfs", page->call->root), NULL, &dfs, err));
    struct query_operation status = { .name = "status", .context = dfs, .run = run_status };
    struct ask *ask = ask_new(page, &status);
    ask->wanted = MOST_ROWS_SHOWN;
    if (ask_run(ask)) {
        answer_show_notes(ask);
        write_totals(page, answer_table(ask, "storage"));
        html(page, "<div class=\"columns\">");
        write_table(page, answer_table(ask, "rows"));
        write_table(page, answer_table(ask, "regions"));
        html(page, "</div>");
        write_table(page, answer_table(ask, "nodes"));
    }
    dfs_close(dfs);
    return 0;
}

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
    for (int phase = 0; phase < MR_PHASE_COUNT && total_s > 0; phase++) {
        html(page, "<rect class=\"phase{int}\" x=\"{int}\" width=\"{int}\" height=\"1\"/>", phase,
             (int)(WIDTH * start_s / total_s), WIDTH);
        start_s += job->phase_s[phase];
    }
    html(page, "</svg>");
}

static void write_job(struct page *page, const struct mr_summary *job, bool open)
{
    char started[32];
    time_t started_s = job->started_ms / 1000;
    strftime(started, sizeof started, "%F %R UTC", gmtime_r(&started_s, &(struct tm){ 0 }));
    html(page,
         "<details class=\"job\"{raw}><summary><span class=\"state {text}\">{text}</span>"
         "<b>{text}</b><span>{text}</span><span>{text} s on {int} rank{raw}</span>",
         open ? " open" : "", mr_state_name(job->state), mr_state_name(job->state),
         *job->title ? job->title : job->name, started,
         arena_printf(page->arena, "%.2f", mr_summary_total_s(job)), job->ranks,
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
        write_job(page, &history.runs[i], i == 0);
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
    TRY(write_storage(page, err));
    TRY(write_jobs(page, err));
    write_sources(page);
    return 0;
}

static const struct param params[] = { PAGE_PARAM_PAGE, { 0 } };

const struct page_kind page_status = { "/status", "Status", params, .write = write_page };
