/* Aligned columns for a terminal, with numbers lined up at their points.
 *
 * Widths are not known until the rows are, so rows wait, already as text, at the end of the output
 * until a page of them is there. Columns only ever widen; a page that widens one repeats the
 * heading. */
#include "base/memory.h"
#include "writers/writer.h"

enum { PAGE_CELLS = 1 << 15, FIRST_CELLS = 1 << 8, GUTTER = 2 };

/* The room that a cell or a column takes on either side of the point. Text is all `tail`. */
struct extent {
    size_t head, tail;
};

struct waiting_cell {
    uint32_t bytes, head, tail;
};

struct table_writer {
    struct writer base;
    struct extent *widths;
    bool heading_due;
    bool hidden;       /* the rows now coming are for programs, not for readers */
    size_t page_start; /* where the waiting text begins in the output */
    struct waiting_cell *cells;
    size_t cell_count, cell_capacity;
};

static void pad(struct buf *out, size_t count)
{
    memset(buf_reserve(out, count), ' ', count);
    out->size += count;
}

static void end_line(struct buf *out, size_t line_start)
{
    while (out->size > line_start && out->data[out->size - 1] == ' ')
        out->size--;
    buf_add_char(out, '\n');
}

static const char *heading_text(const struct query_column *column, bool unit)
{
    const char *text = unit ? column->unit : column->name;
    return text ? text : "";
}

static size_t text_width(struct buf *scratch, const char *text)
{
    size_t size = scratch->size, width = query_add_terminal(scratch, slice_from(text));
    scratch->size = size;
    return width;
}

static void write_heading(struct table_writer *self, bool units)
{
    const struct query_table *table = self->base.table;
    struct buf *out = &self->base.output->text;
    size_t start = out->size, total_width = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        const char *text = heading_text(&table->columns[i], units);
        size_t width = text_width(out, text);
        size_t spare = self->widths[i].head + self->widths[i].tail - width;
        bool right = table->columns[i].type == QUERY_NUMBER;
        pad(out, right ? spare : 0);
        query_add_terminal(out, slice_from(text));
        pad(out, (right ? 0 : spare) + GUTTER);
        total_width += width;
    }
    if (total_width)
        end_line(out, start);
    else
        out->size = start;
}

static void fit_headings(struct table_writer *self)
{
    struct buf *out = &self->base.output->text;
    for (size_t i = 0; i < self->base.table->column_count; i++) {
        const struct query_column *column = &self->base.table->columns[i];
        struct extent *width = &self->widths[i];
        size_t name = text_width(out, column->name);
        size_t unit = text_width(out, heading_text(column, true));
        size_t *side = column->type == QUERY_NUMBER ? &width->head : &width->tail;
        if (MAX(name, unit) > width->head + width->tail)
            *side += MAX(name, unit) - width->head - width->tail;
    }
}

/* Lays the waiting cells out after themselves, then moves the lines down into their place. */
static void write_page(struct table_writer *self)
{
    struct buf *out = &self->base.output->text;
    size_t from = self->page_start, lines_start = out->size;
    if (self->heading_due) {
        fit_headings(self);
        write_heading(self, false);
        write_heading(self, true);
        self->heading_due = false;
    }
    const struct waiting_cell *cell = self->cells;
    for (size_t done = 0; done < self->cell_count; done += self->base.table->column_count) {
        size_t start = out->size;
        for (size_t i = 0; i < self->base.table->column_count; i++, cell++) {
            struct extent width = self->widths[i];
            size_t before = width.head - cell->head, after = width.tail - cell->tail + GUTTER;
            pad(out, before + cell->bytes + after);
            memcpy(out->data + out->size - after - cell->bytes, out->data + from, cell->bytes);
            from += cell->bytes;
        }
        end_line(out, start);
    }
    memmove(out->data + self->page_start, out->data + lines_start, out->size - lines_start);
    out->size -= lines_start - self->page_start;
    self->cell_count = 0;
}

static void begin_table(struct query_sink *sink, const struct query_table *table)
{
    struct table_writer *self = (struct table_writer *)sink;
    struct buf *out = &self->base.output->text;
    self->hidden = self->base.table && !table->title;
    if (self->hidden)
        return;
    if (self->base.table) {
        write_page(self);
        buf_add_char(out, '\n');
    }
    if (table->title) {
        query_add_terminal(out, slice_from(table->title));
        buf_add_text(out, ":\n");
    }
    self->base.table = table;
    self->widths = arena_calloc(self->base.arena, table->column_count, sizeof *self->widths);
    self->heading_due = true;
    self->page_start = out->size;
}

static struct waiting_cell add_cell(struct buf *out, struct query_cell cell, bool numeric)
{
    size_t start = out->size, width = 0, head = 0;
    if (cell.kind == QUERY_CELL_TEXT) {
        head = width = query_add_terminal(out, cell.text);
    } else if (cell.kind == QUERY_CELL_NUMBER) {
        writer_add_number(out, cell.number);
        width = out->size - start;
        while (head < width && out->data[start + head] != '.')
            head++;
    }
    head = numeric ? head : 0;
    return (struct waiting_cell){ (uint32_t)(out->size - start), (uint32_t)head,
                                  (uint32_t)(width - head) };
}

static void reserve_cells(struct table_writer *self, size_t count)
{
    if (self->cell_count + count <= self->cell_capacity)
        return;
    self->cell_capacity = (self->cell_capacity ? PAGE_CELLS : FIRST_CELLS) + count;
    struct waiting_cell *cells =
        ARENA_ARRAY(self->base.arena, struct waiting_cell, self->cell_capacity);
    if (self->cell_count)
        memcpy(cells, self->cells, self->cell_count * sizeof *cells);
    self->cells = cells;
}

static int write_row(struct query_sink *sink, const struct query_cell *cells, struct error *err)
{
    /* One long text pushes its own line out, not every other. */
    enum { WIDEST_COLUMN = 80, PAGE_BYTES = 1 << 20 };
    struct table_writer *self = (struct table_writer *)sink;
    const struct query_table *table = self->base.table;
    struct buf *out = &self->base.output->text;
    if (self->hidden)
        return 0;
    reserve_cells(self, table->column_count);
    for (size_t i = 0; i < table->column_count; i++) {
        struct waiting_cell cell = add_cell(out, cells[i], table->columns[i].type == QUERY_NUMBER);
        cell.tail = MIN(cell.tail, WIDEST_COLUMN);
        struct extent *width = &self->widths[i];
        if (cell.head > width->head || cell.tail > width->tail) {
            *width = (struct extent){ MAX(width->head, cell.head), MAX(width->tail, cell.tail) };
            self->heading_due = true;
        }
        self->cells[self->cell_count++] = cell;
    }
    if (self->cell_count < PAGE_CELLS && out->size - self->page_start < PAGE_BYTES)
        return 0;
    write_page(self);
    int rc = writer_end_row(&self->base, err);
    self->page_start = out->size;
    return rc;
}

static int end(struct query_sink *sink, const struct query_remark *remarks, struct error *err)
{
    (void)err;
    struct table_writer *self = (struct table_writer *)sink;
    struct buf *out = &self->base.output->text;
    if (self->base.table)
        write_page(self);
    if (self->base.table && remarks)
        buf_add_char(out, '\n');
    for (const struct query_remark *remark = remarks; remark; remark = remark->next) {
        if (remark->name)
            buf_printf(out, "%s: ", writer_heading(remark->name, self->base.arena));
        query_add_terminal(out, slice_from(remark->text));
        buf_add_char(out, '\n');
    }
    return 0;
}

const struct writer_kind writer_table = { sizeof(struct table_writer),
                                          { begin_table, write_row, end } };
