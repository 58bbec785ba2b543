/* Map files each line under its row key. Reduce writes its range of rows as store files, and one
 * bulk commit publishes them. A block reports its count of lines, and then of its first bad line
 * the place in the block, the fault (empty if there is none) and the name of the input. */
#include <inttypes.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "general/source.h"
#include "general/tsv_columns.h"
#include "store/store.h"

enum { MIN_PARTITION_BYTES = 16 << 20, MAX_PARTITION_BYTES = 256 << 20 };

struct import {
    const struct importtsv_options *options;
    struct source source;
    struct arena arena;
    struct tsv_columns columns;
    struct buf *latest; /* for each field, while a row is being reduced */
    struct store_bulk *bulk;
    struct store_bulk_ticket ticket;
};

/* The commit would refuse these too, but only after all the work. */
static int check_table(const struct import *self, const struct store_table *table,
                       struct error *err)
{
    if (table->readonly)
        return error_set(err, ERR_REFUSED, "table %s is READONLY%s%s", table->name,
                         table->readonly_hint ? ": " : "",
                         table->readonly_hint ? table->readonly_hint : "");
    for (size_t i = 0; i < self->columns.family_count; i++) {
        const char *name = self->columns.families[i].name;
        size_t known = 0;
        while (known < table->family_count && strcmp(table->families[known].name, name) != 0)
            known++;
        if (known == table->family_count)
            return error_set(err, ERR_NOT_FOUND, "table %s has no family %s", table->name, name);
    }
    return 0;
}

static int plan(void *state, struct mr_plan *plan, struct error *err)
{
    struct import *self = state;
    const struct importtsv_options *options = self->options;
    struct store_view *view;
    TRY(store_view_open(source_store(&self->source), &view, err));
    const struct store_table *table = store_find_table(view, options->table);
    int rc = table ? check_table(self, table, err) : 0;
    store_view_close(view);
    TRY(rc);
    buf_printf(mr_plan_settings(plan), "%s\n%s\n%d %d", options->table, options->columns,
               options->separator, options->has_header);
    return source_plan(&self->source, plan, err);
}

/* Returns NULL, or what is wrong with the line. */
static const char *find_key(const struct import *self, struct slice line, struct slice *key)
{
    *key = SLICE("");
    if (!memchr(line.data, self->options->separator, line.size))
        return "it is all one field, so --separator may be wrong";
    for (size_t field = 0; line.size; field++) {
        struct slice text = slice_cut(&line, self->options->separator);
        if (field == self->columns.key_field)
            *key = text;
        if (field >= self->columns.field_count && text.size)
            return "it has more fields than --columns names";
    }
    if (key->size > STORE_MAX_ROW_BYTES)
        return "its row key is longer than 32767 bytes";
    return key->size ? NULL : "it has no row key";
}

/* Spreadsheets save an empty row as its separators. */
static bool is_blank(const struct import *self, struct slice line)
{
    while (line.size && (line.data[0] == self->options->separator || line.data[0] == ' '))
        line = slice_skip(line, 1);
    return !line.size;
}

static struct slice cut_line(struct slice *rest)
{
    size_t size = 0;
    while (size < rest->size && rest->data[size] != '\n' && rest->data[size] != '\r')
        size++;
    struct slice line = slice_of(rest->data, size);
    *rest = slice_skip(*rest, size);
    *rest = slice_skip(*rest, slice_starts_with(*rest, SLICE("\r\n")) ? 2 : MIN(rest->size, 1));
    return line;
}

static int map(void *state, struct mr_task *task, const struct mr_block *block, struct error *err)
{
    (void)err;
    const struct import *self = state;
    int64_t lines = 0, bad = 0, first_bad = 0;
    const char *first_fault = "";
    for (struct slice rest = block_text(block), key; rest.size; lines++) {
        struct slice line = cut_line(&rest);
        if (is_blank(self, line) || (self->options->has_header && block->offset == 0 && lines == 0))
            continue;
        const char *fault = find_key(self, line, &key);
        if (!fault) {
            mr_emit(task, key, line);
        } else if (bad++ == 0) {
            first_bad = lines;
            first_fault = fault;
        }
    }
    mr_task_count(task, "bad lines", bad);
    struct buf *report = mr_task_report(task);
    write_varint(report, lines);
    write_varint(report, first_bad);
    write_string(report, slice_from(first_fault));
    write_string(report, slice_from(bad ? block->input_name : ""));
    return 0;
}

static int refuse_bad_lines(const struct mr_mapped *mapped, struct error *err)
{
    uint64_t line = 1;
    for (size_t i = 0; i < mapped->report_count; i++) {
        const struct mr_block_report *report = &mapped->reports[i];
        line = i && report[-1].input == report->input ? line : 1;
        struct reader in = reader_of(report->bytes);
        uint64_t lines = read_varint(&in), first_bad = read_varint(&in);
        struct slice fault = read_string(&in), name = read_string(&in);
        if (fault.size)
            return error_set(err, ERR_INPUT,
                             "%.*s: line %" PRIu64 ": %.*s; --skip-bad-lines loads the rest",
                             SLICE_ARGS(name), line + first_bad, SLICE_ARGS(fault));
        line += lines;
    }
    return 0;
}

static int review(void *state, const struct mr_mapped *mapped, struct buf *verdict,
                  struct error *err)
{
    struct import *self = state;
    if (!self->options->skip_bad_lines)
        TRY(refuse_bad_lines(mapped, err));
    TRY(store_bulk_begin(source_store(&self->source), &self->bulk, &self->ticket, err));
    buf_append(verdict, &self->ticket, sizeof self->ticket);
    return 0;
}

static int prepare(void *state, struct slice verdict, struct error *err)
{
    (void)err;
    struct import *self = state;
    memcpy(&self->ticket, verdict.data, sizeof self->ticket);
    return 0;
}

/* Returns the number of cells written. */
static int write_row(struct import *self, struct mr_task *task, struct slice key,
                     struct store_bulk_writer *writer, struct error *err)
{
    const struct tsv_columns *columns = &self->columns;
    struct slice line;
    int rc, written = 0;
    while ((rc = mr_next_value(task, &line, err)) > 0) {
        for (size_t field = 0; line.size && field < columns->field_count; field++) {
            struct slice text = slice_cut(&line, self->options->separator);
            self->latest[field].size = text.size ? 0 : self->latest[field].size;
            buf_add(&self->latest[field], text);
        }
    }
    TRY(rc);
    for (size_t i = 0; i < columns->cell_count; i++) {
        const struct tsv_column *column = &columns->cells[i];
        struct buf *value = &self->latest[column->field];
        if (!value->size)
            continue;
        struct store_cell cell = { column->family, column->qualifier, buf_slice(value), STORE_NOW,
                                   STORE_PUT };
        TRY(store_bulk_add_cell(writer, self->options->table, key, &cell, err));
        value->size = 0;
        written++;
    }
    return written;
}

static int reduce(void *state, struct mr_task *task, const struct mr_partition *partition,
                  struct error *err)
{
    (void)partition;
    struct import *self = state;
    struct store_bulk_writer *writer =
        store_bulk_writer_new(source_store(&self->source), self->ticket);
    int64_t rows = 0, cells = 0;
    struct slice key;
    int rc;
    while ((rc = mr_next_key(task, &key, err)) > 0 &&
           (rc = write_row(self, task, key, writer, err)) >= 0) {
        rows += rc > 0;
        cells += rc;
    }
    if (rc >= 0)
        rc = store_bulk_writer_finish(writer, mr_task_report(task), err);
    store_bulk_writer_free(writer);
    mr_task_count(task, "rows stored", rows);
    mr_task_count(task, "cells stored", cells);
    return rc;
}

static int commit(void *state, const struct mr_reduced *reduced, struct error *err)
{
    struct import *self = state;
    struct buf receipts = { 0 };
    for (size_t i = 0; i < reduced->partition_count; i++)
        buf_add(&receipts, reduced->reports[i]);
    struct store_bulk_table table = { .schema = { self->options->table, self->columns.families,
                                                  .family_count = self->columns.family_count } };
    struct store_bulk_commit all = { buf_slice(&receipts), &table, .table_count = 1 };
    int rc = store_bulk_commit(self->bulk, &all, err);
    buf_release(&receipts);
    return rc;
}

static int map_source(void *state, struct mr_task *task, const struct mr_block *block,
                      struct error *err)
{
    return source_map(&((struct import *)state)->source, task, block, map, state, err);
}

int job_importtsv(const struct job_context *context, const struct job_source *in,
                  const struct importtsv_options *options, struct mr_summary *summary,
                  struct error *err)
{
    struct import self = { options, .source = { .context = context, .given = in } };
    const struct mr_job job = { .name = "importtsv",
                                .state = &self,
                                .cr_ends_lines = true,
                                .min_partition_bytes = MIN_PARTITION_BYTES,
                                .max_partition_bytes = MAX_PARTITION_BYTES,
                                .plan = plan,
                                .map = map_source,
                                .review = review,
                                .prepare = prepare,
                                .reduce = reduce,
                                .commit = commit };
    int rc = tsv_columns_parse(options->columns, &self.arena, &self.columns, err);
    self.latest = arena_calloc(&self.arena, self.columns.field_count, sizeof *self.latest);
    if (rc >= 0)
        rc = source_open(&self.source, err);
    if (rc >= 0)
        rc = mr_run(context->world, &job, &context->options, summary, err);

    for (size_t field = 0; field < self.columns.field_count; field++)
        buf_release(&self.latest[field]);
    store_bulk_close(self.bulk);
    source_release(&self.source);
    arena_release(&self.arena);
    return rc;
}
