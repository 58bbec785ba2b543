#include "pages/ask.h"

#include <math.h>

#include "pages/html.h"

static void keep_table(struct query_sink *sink, const struct query_table *head)
{
    struct ask *ask = (struct ask *)sink;
    struct answer_table *table = arena_calloc(ask->page->arena, 1, sizeof *table);
    table->head = *head;
    *(ask->tables ? &ask->last_table->next : &ask->tables) = table;
    ask->last_table = table;
}

static int keep_row(struct query_sink *sink, const struct query_cell *cells, struct error *err)
{
    (void)err;
    struct ask *ask = (struct ask *)sink;
    struct arena *arena = ask->page->arena;
    struct answer_table *table = ask->last_table;
    if (table->total_rows++ < ask->skipped || table->row_count == ask->wanted)
        return 0;
    if (table->row_count == table->capacity) {
        table->capacity = 2 * table->capacity + PAGE_ROWS;
        struct query_cell **rows = ARENA_ARRAY(arena, struct query_cell *, table->capacity);
        for (size_t i = 0; i < table->row_count; i++)
            rows[i] = table->rows[i];
        table->rows = rows;
    }
    struct query_cell *copy = ARENA_ARRAY(arena, struct query_cell, table->head.column_count);
    for (size_t i = 0; i < table->head.column_count; i++)
        copy[i] = cells[i].kind == QUERY_CELL_TEXT ? query_slice(arena_copy(arena, cells[i].text))
                                                   : cells[i];
    table->rows[table->row_count++] = copy;
    return 0;
}

static int keep_remarks(struct query_sink *sink, const struct query_remark *remarks,
                        struct error *err)
{
    (void)err;
    ((struct ask *)sink)->remarks = remarks;
    return 0;
}

struct ask *ask_new(struct page *page, const struct query_operation *operation)
{
    struct ask *ask = arena_alloc(page->arena, sizeof *ask);
    *ask = (struct ask){
        .sink = { keep_table, keep_row, keep_remarks },
        .page = page,
        .operation = operation,
        .args = { { operation->params }, page->arena, .remote = true },
        .url = arena_printf(page->arena, "/api/%s", operation->name),
        .wanted = SIZE_MAX,
    };
    return ask;
}

struct ask *ask_about(struct page *page, const char *operation)
{
    struct ask *ask = ask_new(page, query_operation_find(operation));
    ask_set(ask, "station", page->station.id);
    return ask;
}

void ask_set(struct ask *ask, const char *name, const char *value)
{
    const struct param *param;
    if (!value || ask->rc < 0)
        return;
    struct buf encoded = { 0 };
    html_add_url(&encoded, value);
    ask->url = arena_printf(ask->page->arena, "%s%c%s=%s", ask->url, ask->args.given ? '&' : '?',
                            name, buf_text(&encoded));
    buf_release(&encoded);
    ask->rc = args_find(&ask->args, slice_from(name), &param, &ask->err);
    if (ask->rc >= 0)
        ask->rc = args_add(&ask->args, param, value, &ask->err);
}

void ask_forward(struct ask *ask, const char *names)
{
    for (struct slice rest = slice_from(names); rest.size;) {
        const char *name = arena_copy(ask->page->arena, slice_cut(&rest, ',')).data;
        for (const char *const *value = args_list(&ask->page->args, name, NULL); *value; value++)
            ask_set(ask, name, *value);
    }
}

void ask_for_one_page(struct ask *ask)
{
    ask->skipped = (size_t)(args_integer(&ask->page->args, "page") - 1) * PAGE_ROWS;
    ask->wanted = PAGE_ROWS;
}

bool ask_quietly(struct ask *ask)
{
    if (ask->rc >= 0 && !ask->tables)
        ask->rc = web_run(ask->page->call, ask->operation, &ask->args, &ask->sink, &ask->err);
    return ask->rc >= 0;
}

bool ask_run(struct ask *ask)
{
    if (ask_quietly(ask))
        return true;
    struct page *page = ask->page;
    if (ask->rc == ERR_INPUT) {
        html(page, "<p class=\"blank\">{text}</p>", html_sentence(page, ask->err.message));
    } else {
        html(page, "<p class=\"error\" role=\"alert\">{text}</p>",
             html_sentence(page, ask->err.message));
        page->call->request->status = web_status_of(ask->rc);
    }
    return false;
}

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

void answer_show(struct page *page, const struct answer_table *table, const char *columns)
{
    struct query_sink *sink = new_writer(page, QUERY_FORMAT_HTML);
    struct error ignored;
    if (table)
        replay(page, table, columns, sink);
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
