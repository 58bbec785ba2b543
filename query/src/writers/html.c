/* Tables for a page. Each scrolls sideways on a narrow screen, by keyboard too. */
#include "writers/writer.h"

struct html_writer {
    struct writer base;
    bool any_row;
};

static void add_element(struct buf *out, const char *before, const char *text, const char *after)
{
    buf_add_text(out, before);
    query_add_html(out, slice_from(text));
    buf_add_text(out, after);
}

static void close_table(struct html_writer *self)
{
    struct buf *out = &self->base.output->text;
    if (!self->base.table)
        return;
    if (!self->any_row)
        buf_printf(out, "<tr><td class=\"none\" colspan=\"%zu\">None</td></tr>",
                   self->base.table->column_count);
    buf_add_text(out, "</tbody></table></div>\n");
}

static void begin_table(struct query_sink *sink, const struct query_table *table)
{
    struct html_writer *self = (struct html_writer *)sink;
    struct buf *out = &self->base.output->text;
    close_table(self);
    self->base.table = table;
    self->any_row = false;

    if (table->title)
        add_element(out, "<h3>", table->title, "</h3>");
    add_element(out, "<div class=\"scroll\" tabindex=\"0\"><table data-name=\"", table->name,
                "\"><thead><tr>");
    for (size_t i = 0; i < table->column_count; i++) {
        const struct query_column *column = &table->columns[i];
        add_element(out, column->type == QUERY_NUMBER ? "<th class=\"n\">" : "<th>",
                    writer_heading(column->name, self->base.arena), "");
        if (column->unit && *column->unit)
            add_element(out, " <small>", column->unit, "</small>");
        buf_add_text(out, "</th>");
    }
    buf_add_text(out, "</tr></thead><tbody>\n");
}

static int write_row(struct query_sink *sink, const struct query_cell *cells, struct error *err)
{
    struct html_writer *self = (struct html_writer *)sink;
    const struct query_table *table = self->base.table;
    struct buf *out = &self->base.output->text;
    self->any_row = true;
    buf_add_text(out, "<tr>");
    for (size_t i = 0; i < table->column_count; i++) {
        buf_add_text(out, table->columns[i].type == QUERY_NUMBER ? "<td class=\"n\">" : "<td>");
        if (cells[i].kind == QUERY_CELL_NUMBER)
            writer_add_number(out, cells[i].number);
        else if (cells[i].kind == QUERY_CELL_TEXT)
            query_add_html(out, cells[i].text);
        buf_add_text(out, "</td>");
    }
    buf_add_text(out, "</tr>\n");
    return writer_end_row(&self->base, err);
}

static int end(struct query_sink *sink, const struct query_remark *remarks, struct error *err)
{
    (void)err;
    struct html_writer *self = (struct html_writer *)sink;
    struct buf *out = &self->base.output->text;
    close_table(self);
    for (const struct query_remark *remark = remarks; remark; remark = remark->next) {
        if (remark->name)
            add_element(out, "<p class=\"rule\"><b>",
                        writer_heading(remark->name, self->base.arena), "</b> ");
        add_element(out, remark->name ? "" : "<p class=\"note\">", remark->text, "</p>\n");
    }
    return 0;
}

const struct writer_kind writer_html = { sizeof(struct html_writer),
                                         { begin_table, write_row, end } };
