/* Reading and showing what ask.c has kept. */
#include <math.h>

#include "base/memory.h"
#include "pages/ask.h"
#include "pages/html.h"

const struct answer_table *answer_table(const struct ask *ask, const char *name)
{
    const struct answer_table *table = ask->tables;
    while (table && strcmp(table->head.name, name) != 0)
        table = table->next;
    return table;
}

/* The count of columns, if there is no such one. */
static size_t find_column(const struct answer_table *table, struct slice name)
{
    size_t i = 0;
    while (i < table->head.column_count &&
           !slice_equal(name, slice_from(table->head.columns[i].name)))
        i++;
    return i;
}

struct query_cell answer_cell(const struct answer_table *table, size_t row, const char *column)
{
    size_t i = find_column(table, slice_from(column));
    return row < table->row_count && i < table->head.column_count ? table->rows[row][i]
                                                                  : QUERY_NO_CELL;
}

double answer_number(const struct answer_table *table, size_t row, const char *column)
{
    struct query_cell cell = answer_cell(table, row, column);
    return cell.kind == QUERY_CELL_NUMBER ? decimal_to_double(cell.number) : NAN;
}

/* A writer into the page, whose output never drains, and so never fails. */
static struct query_sink *new_writer(struct page *page, enum query_format format)
{
    return query_writer_new(format, &page->call->request->output, page->arena);
}

static void replay(struct page *page, const struct answer_table *table, const char *names,
                   struct query_sink *sink)
{
    size_t most = table->head.column_count, count = 0;
    size_t *places = ARENA_ARRAY(page->arena, size_t, most);
    struct query_column *columns = ARENA_ARRAY(page->arena, struct query_column, most);
    for (struct slice rest = slice_from(names ? names : "");
         count < most && (!names || rest.size);) {
        places[count] = names ? find_column(table, slice_cut(&rest, ',')) : count;
        if (places[count] < most) {
            columns[count] = table->head.columns[places[count]];
            count++;
        }
    }
    struct query_result result = { sink, .arena = page->arena };
    query_table(&result, table->head.name, NULL, columns, count);

    struct query_cell *cells = ARENA_ARRAY(page->arena, struct query_cell, most);
    struct error ignored;
    for (size_t row = 0; row < table->row_count; row++) {
        for (size_t i = 0; i < count; i++)
            cells[i] = table->rows[row][places[i]];
        query_row(&result, cells, &ignored);
    }
}

/* How many characters follow the whole part, the point included. */
static size_t fraction_width(struct page *page, struct query_cell cell)
{
    const char *point = cell.kind == QUERY_CELL_NUMBER ? strchr(html_cell(page, cell), '.') : NULL;
    return point ? strlen(point) : 0;
}

/* A copy whose numbers line up at their points, by spaces as wide as a point and as a digit. */
static struct answer_table line_up(struct page *page, const struct answer_table *table)
{
    size_t count = table->head.column_count;
    size_t *widest = arena_calloc(page->arena, count, sizeof *widest);
    for (size_t row = 0; row < table->row_count; row++) {
        for (size_t i = 0; i < count; i++)
            widest[i] = MAX(widest[i], fraction_width(page, table->rows[row][i]));
    }
    struct answer_table copy = *table;
    copy.rows = ARENA_ARRAY(page->arena, struct query_cell *, table->row_count);
    for (size_t row = 0; row < table->row_count; row++) {
        copy.rows[row] = ARENA_ARRAY(page->arena, struct query_cell, count);
        for (size_t i = 0; i < count; i++) {
            struct query_cell cell = table->rows[row][i];
            const char *text = html_cell(page, cell);
            for (size_t width = fraction_width(page, cell); text && width < widest[i]; width++)
                text = arena_printf(page->arena, "%s%s", text, width ? "\u2007" : "\u2008");
            copy.rows[row][i] = query_text(text);
        }
    }
    return copy;
}

void answer_show(struct page *page, const struct answer_table *table, const char *columns)
{
    struct query_sink *sink = new_writer(page, QUERY_FORMAT_HTML);
    struct error ignored;
    if (table) {
        struct answer_table aligned = line_up(page, table);
        replay(page, &aligned, columns, sink);
    }
    sink->end(sink, NULL, &ignored);
}

static void show_remarks(const struct ask *ask, bool rules)
{
    struct query_sink *sink = new_writer(ask->page, QUERY_FORMAT_HTML);
    struct error ignored;
    for (const struct query_remark *each = ask->remarks; each; each = each->next) {
        if ((each->name != NULL) == rules)
            sink->end(sink, &(struct query_remark){ each->name, each->text, NULL }, &ignored);
    }
}

void answer_show_notes(const struct ask *ask)
{
    show_remarks(ask, false);
}

void answer_show_sources(const struct ask *ask, const char *file_stem)
{
    struct page *page = ask->page;
    html(page, "<div class=\"sources\"><details><summary>How this was made</summary>");
    show_remarks(ask, true);
    html(page,
         "</details><a href=\"{text}\">JSON</a><a class=\"button quiet\" "
         "href=\"{text}&amp;output=csv\" download=\"{text}-{text}.csv\">Download CSV</a></div>",
         ask->url, ask->url, page->station.id, file_stem);
}

void answer_show_chart(const struct ask *ask, const char *kind, const char *description)
{
    struct page *page = ask->page;
    html(page,
         "<figure data-chart=\"{text}\"><canvas role=\"img\" aria-label=\"{text}\"></canvas>"
         "<script type=\"application/json\">",
         kind, description);
    struct query_sink *sink = new_writer(page, QUERY_FORMAT_JSON);
    for (const struct answer_table *table = ask->tables; table; table = table->next)
        replay(page, table, NULL, sink);
    struct error ignored;
    sink->end(sink, ask->remarks, &ignored);
    html(page, "</script></figure>\n");
}
