/* Each station and variable gets a panel, and a panel has a trace for each column that is drawn. */
#include "frame/chart.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "frame/canvas.h"
#include "frame/traces.h"
#include "query/text.h"

enum { MAX_PANELS = 100, LABEL_WIDTH = 9 };

/* Readings further apart than this are not joined, as a missing row would not be. */
enum { LONGEST_JOIN_MINUTES = 2 * WX_MINUTES_PER_DAY };

enum stroke { LINE, DOTTED, BARS };
enum { RED = 31, YELLOW = 33, CYAN = 36 };

/* In a table with a `variable` column, only these are drawn. In another, every column is. */
static const struct style {
    const char *column, *legend;
    enum stroke stroke;
    uint8_t colour;
    const char *unless; /* a column that is drawn in its place */
} styles[] = {
    { "value", NULL, LINE, 0, "anomaly" },
    { "anomaly", "anomaly", BARS, CYAN, NULL },
    { "sen", "Sen's slope", LINE, RED, NULL },
    { "low95", "95% interval dotted", DOTTED, YELLOW, NULL },
    { "high95", NULL, DOTTED, YELLOW, NULL },
    { "forecast", "forecast", LINE, CYAN, NULL },
};

struct panel {
    const struct trace *traces[COUNT_OF(styles)]; /* by style; NULL where there is none */
    const struct trace *any;
    struct trace_point first, last;
    double lowest, highest;
};

static bool same_panel(const struct trace *a, const struct trace *b)
{
    return a == b || (a->variable && b->variable && !strcmp(a->station, b->station) &&
                      !strcmp(a->variable, b->variable));
}

static bool is_hidden(const struct traces *all, const struct trace *trace,
                      const struct style *style)
{
    for (size_t i = 0; style->unless && i < all->count; i++)
        if (same_panel(trace, &all->of[i]) && !strcmp(all->of[i].column, style->unless))
            return true;
    return false;
}

static void include(struct panel *panel, const struct trace *trace, size_t style)
{
    panel->traces[style] = trace;
    if (styles[style].stroke == BARS) {
        panel->lowest = fmin(panel->lowest, 0);
        panel->highest = fmax(panel->highest, 0);
    }
    for (const struct trace_point *at = trace->points; at < trace->points + trace->count; at++) {
        if (!panel->any || at->start < panel->first.start)
            panel->first = *at;
        if (!panel->any || at->start > panel->last.start)
            panel->last = *at;
        panel->any = trace;
        panel->lowest = fmin(panel->lowest, at->value);
        panel->highest = fmax(panel->highest, at->value);
    }
}

/* The panel that trace `index` begins. It has no `any` if an earlier trace began it. */
static struct panel panel_at(const struct traces *all, size_t index)
{
    struct panel panel = { .lowest = INFINITY, .highest = -INFINITY };
    for (size_t i = 0; i < all->count; i++) {
        const struct trace *trace = &all->of[i];
        if (!same_panel(trace, &all->of[index]))
            continue;
        if (i < index)
            break;
        if (!trace->variable)
            include(&panel, trace, 0);
        for (size_t s = 0; trace->variable && s < COUNT_OF(styles); s++)
            if (!strcmp(trace->column, styles[s].column) && !is_hidden(all, trace, &styles[s]))
                include(&panel, trace, s);
    }
    return panel;
}

static int scale(double value, double low, double high, int dots)
{
    return (int)lround((high > low ? (value - low) / (high - low) : 0.5) * (dots - 1));
}

static struct dot dot_at(const struct panel *panel, int32_t time, double value)
{
    return (struct dot){
        scale(time, panel->first.start, panel->last.start, CANVAS_WIDTH),
        CANVAS_HEIGHT - 1 - scale(value, panel->lowest, panel->highest, CANVAS_HEIGHT),
    };
}

static bool joins(struct trace_point before, struct trace_point point)
{
    return point.start - before.end <= (before.end > before.start ? 0 : LONGEST_JOIN_MINUTES);
}

static void draw(const struct panel *panel, const struct trace *trace, enum stroke stroke,
                 struct canvas *canvas)
{
    for (size_t i = 0; i < trace->count; i++) {
        struct trace_point point = trace->points[i];
        struct dot to = dot_at(panel, point.start, point.value);
        struct dot from = to;
        if (stroke == BARS)
            from = dot_at(panel, point.start, 0);
        else if (i > 0 && joins(trace->points[i - 1], point))
            from = dot_at(panel, trace->points[i - 1].start, trace->points[i - 1].value);
        canvas_line(canvas, to, from, stroke == DOTTED ? 4 : 1);
    }
}

static void add_title(const struct panel *panel, bool coloured, struct buf *out)
{
    const struct trace *trace = panel->any;
    query_add_terminal(out, slice_from(trace->station));
    buf_printf(out, " %s", trace->variable ? trace->variable : trace->column);
    if (trace->unit && *trace->unit)
        buf_printf(out, " (%s)", trace->unit);
    for (size_t s = 0; s < COUNT_OF(styles); s++) {
        if (panel->traces[s] && styles[s].legend && coloured)
            buf_printf(out, ", \033[%dm%s\033[0m", styles[s].colour, styles[s].legend);
        else if (panel->traces[s] && styles[s].legend)
            buf_printf(out, ", %s", styles[s].legend);
    }
    buf_add_char(out, '\n');
}

static void add_panel(const struct panel *panel, bool coloured, struct buf *out)
{
    struct canvas canvas = { 0 };
    for (size_t s = 0; s < COUNT_OF(styles); s++) {
        canvas.pen = coloured ? styles[s].colour : 0;
        if (panel->traces[s])
            draw(panel, panel->traces[s], styles[s].stroke, &canvas);
    }
    add_title(panel, coloured, out);
    for (int line = 0; line < CANVAS_LINES; line++) {
        double value =
            panel->highest - (panel->highest - panel->lowest) * line / (CANVAS_LINES - 1);
        if (line % (CANVAS_LINES / 2) == 0)
            buf_printf(out, "%*.5g ┤", LABEL_WIDTH, value);
        else
            buf_printf(out, "%*s │", LABEL_WIDTH, "");
        canvas_print(&canvas, line, out);
        buf_add_char(out, '\n');
    }
    char first[QUERY_TIME_BYTES + 1], last[QUERY_TIME_BYTES + 1];
    trace_time_text(panel->first, first);
    trace_time_text(panel->last, last);
    buf_printf(out, "%*s  %s%*s\n\n", LABEL_WIDTH, "", first, CANVAS_COLUMNS - (int)strlen(first),
               last);
}

static int print_chart(const struct traces *all, struct error *err)
{
    if (all->count > MAX_PANELS * COUNT_OF(styles))
        return error_set(err, ERR_LIMIT, "too many series for a chart; ask for fewer");
    bool coloured = isatty(STDOUT_FILENO) && !getenv("NO_COLOR");
    struct buf out = { 0 };
    for (size_t i = 0; i < all->count; i++) {
        struct panel panel = panel_at(all, i);
        if (panel.any)
            add_panel(&panel, coloured, &out);
    }
    if (!out.size)
        buf_add_text(&out, "There are no values to draw.\n");
    for (const struct query_remark *remark = all->remarks; remark; remark = remark->next) {
        if (remark->name)
            buf_printf(&out, "%s: ", remark->name);
        query_add_terminal(&out, slice_from(remark->text));
        buf_add_char(&out, '\n');
    }
    fwrite(out.data, 1, out.size, stdout);
    buf_release(&out);
    return 0;
}

int cli_run_chart(const struct cli_call *call, const struct query_operation *operation,
                  struct error *err)
{
    struct traces traces;
    int rc = traces_collect(&traces, call, operation, err);
    if (rc >= 0)
        rc = print_chart(&traces, err);
    traces_release(&traces);
    return rc;
}
