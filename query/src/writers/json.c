/* {"rows": [an object a line], further tables, "units": {}, "rules": {}, "notes": []} */
#include "writers/writer.h"

/* A copy of fixed size is a few moves, where one of any size is a call. */
enum { KEY_COPY_BYTES = 32 };

struct unit {
    const struct query_column *column;
    struct unit *next;
};

struct json_writer {
    struct writer base;
    struct slice *keys; /* for each column, what precedes its value, with spare bytes after it */
    size_t row_bytes;   /* the most that a row takes, apart from its text */
    bool any_row;
    struct unit *units; /* of every table so far */
};

static void add_key(struct buf *out, bool first, const char *name)
{
    if (!first)
        buf_add_char(out, ',');
    query_add_json(out, slice_from(name));
    buf_add_char(out, ':');
}

static void note_unit(struct json_writer *self, const struct query_column *column)
{
    struct unit **link = &self->units;
    while (*link && strcmp((*link)->column->name, column->name) != 0)
        link = &(*link)->next;
    if (!*link && column->unit && *column->unit) {
        *link = arena_alloc(self->base.arena, sizeof **link);
        **link = (struct unit){ .column = column };
    }
}

static void begin_table(struct query_sink *sink, const struct query_table *table)
{
    struct json_writer *self = (struct json_writer *)sink;
    struct buf *out = &self->base.output->text;
    buf_add_text(out, self->base.table ? "],\n" : "{");
    add_key(out, true, table->name);
    buf_add_char(out, '[');
    self->base.table = table;
    self->any_row = false;
    self->row_bytes = KEY_COPY_BYTES + strlen("}");

    /* Each key is escaped once, in the spare room after the output. */
    self->keys = ARENA_ARRAY(self->base.arena, struct slice, table->column_count);
    for (size_t i = 0, start = out->size; i < table->column_count; i++, out->size = start) {
        add_key(out, i == 0, table->columns[i].name);
        size_t bytes = out->size - start;
        char *key = arena_calloc(self->base.arena, 1, bytes + KEY_COPY_BYTES);
        self->keys[i] = slice_of(memcpy(key, out->data + start, bytes), bytes);
        self->row_bytes += bytes + DECIMAL_TEXT_BYTES;
        note_unit(self, &table->columns[i]);
    }
}

static char *put_key(char *at, struct slice key)
{
    if (key.size > KEY_COPY_BYTES)
        return mempcpy(at, key.data, key.size);
    memcpy(at, key.data, KEY_COPY_BYTES);
    return at + key.size;
}

static int write_row(struct query_sink *sink, const struct query_cell *cells, struct error *err)
{
    struct json_writer *self = (struct json_writer *)sink;
    struct buf *out = &self->base.output->text;
    buf_add(out, self->any_row ? SLICE(",\n{") : SLICE("\n{"));
    self->any_row = true;
    char *at = buf_reserve(out, self->row_bytes);
    for (size_t i = 0, count = self->base.table->column_count; i < count; i++) {
        at = put_key(at, self->keys[i]);
        if (cells[i].kind == QUERY_CELL_NUMBER)
            at = number_put(at, cells[i].number);
        else if (cells[i].kind == QUERY_CELL_TEXT)
            at = writer_put_text(out, at, cells[i].text, query_add_json, self->row_bytes);
        else
            at = mempcpy(at, "null", strlen("null"));
    }
    *at++ = '}';
    out->size = (size_t)(at - out->data);
    return writer_end_row(&self->base, err);
}

static void add_remarks(struct buf *out, const struct query_remark *remark, bool named)
{
    for (bool first = true; remark; remark = remark->next) {
        if ((remark->name != NULL) != named)
            continue;
        if (named)
            add_key(out, first, remark->name);
        else if (!first)
            buf_add_char(out, ',');
        query_add_json(out, slice_from(remark->text));
        first = false;
    }
}

static int end(struct query_sink *sink, const struct query_remark *remarks, struct error *err)
{
    (void)err;
    struct json_writer *self = (struct json_writer *)sink;
    struct buf *out = &self->base.output->text;
    buf_add_text(out, self->base.table ? "],\n\"units\":{" : "{\"rows\":[],\n\"units\":{");
    for (const struct unit *unit = self->units; unit; unit = unit->next) {
        add_key(out, unit == self->units, unit->column->name);
        query_add_json(out, slice_from(unit->column->unit));
    }
    buf_add_text(out, "},\n\"rules\":{");
    add_remarks(out, remarks, true);
    buf_add_text(out, "},\n\"notes\":[");
    add_remarks(out, remarks, false);
    buf_add_text(out, "]}\n");
    return 0;
}

const struct writer_kind writer_json = { sizeof(struct json_writer),
                                         { begin_table, write_row, end } };
