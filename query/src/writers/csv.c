/* RFC 4180, with Unix line ends. */
#include "writers/writer.h"

struct csv_writer {
    struct writer base;
    bool past_first_table;
};

static void begin_table(struct query_sink *sink, const struct query_table *table)
{
    struct csv_writer *self = (struct csv_writer *)sink;
    self->past_first_table = self->base.table != NULL;
    self->base.table = table;
    if (self->past_first_table)
        return;
    struct buf *out = &self->base.output->text;
    for (size_t i = 0; i < table->column_count; i++) {
        query_add_csv(out, slice_from(table->columns[i].name));
        buf_add_char(out, i + 1 < table->column_count ? ',' : '\n');
    }
}

static int write_row(struct query_sink *sink, const struct query_cell *cells, struct error *err)
{
    struct csv_writer *self = (struct csv_writer *)sink;
    if (self->past_first_table)
        return 0;
    struct buf *out = &self->base.output->text;
    size_t count = self->base.table->column_count, room_bytes = count * (DECIMAL_TEXT_BYTES + 1);
    char *at = buf_reserve(out, room_bytes);
    for (const struct query_cell *cell = cells; cell < cells + count; cell++) {
        if (cell->kind == QUERY_CELL_NUMBER)
            at = number_put(at, cell->number);
        else if (cell->kind == QUERY_CELL_TEXT)
            at = writer_put_text(out, at, cell->text, query_add_csv, room_bytes);
        *at++ = ',';
    }
    at[-1] = '\n';
    out->size = (size_t)(at - out->data);
    return writer_end_row(&self->base, err);
}

static int end(struct query_sink *sink, const struct query_remark *remarks, struct error *err)
{
    (void)sink, (void)remarks, (void)err;
    return 0;
}

const struct writer_kind writer_csv = { sizeof(struct csv_writer),
                                        { begin_table, write_row, end } };
