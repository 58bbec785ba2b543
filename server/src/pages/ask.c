#include "pages/ask.h"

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
