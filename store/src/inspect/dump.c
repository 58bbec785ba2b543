#include <inttypes.h>

#include "base/memory.h"
#include "read/file_cursor.h"
#include "store/inspect.h"

struct dump {
    struct hfile *file;
    struct file_cursor *cursor;
    FILE *out;
    struct buf key, text;
};

static const char *const layout_names[] = {
    [BLOCK_GENERAL] = "general",
    [BLOCK_GENERAL_ZSTD] = "general, zstd",
    [BLOCK_PACKED] = "packed",
    [BLOCK_PACKED_REPLACING] = "packed, replacing",
};

/* Valid until the next call. */
static const char *escaped(struct dump *dump, struct slice bytes)
{
    dump->text.size = 0;
    store_escape(&dump->text, bytes);
    return buf_text(&dump->text);
}

static int dump_summary(struct dump *dump, struct error *err)
{
    struct hfile *file = dump->file;
    struct cursor *cursor = &dump->cursor->cursor;
    fprintf(dump->out, "file: %s\nformat version: %d\nbytes: %zu\n", file->path, FORMAT_VERSION,
            file->bytes.size);
    fprintf(dump->out, "table and family: %s\n", escaped(dump, file->label));
    TRY(cursor->ops->seek(cursor, SLICE(""), false, err));
    fprintf(dump->out, "first row: %s\n", escaped(dump, cursor->row));
    TRY(hfile_last_row(file, file->block_count - 1, &dump->key, err));
    fprintf(dump->out, "last row: %s\n", escaped(dump, buf_slice(&dump->key)));
    for (size_t i = 0; i < file->words.pattern_count; i++)
        fprintf(dump->out, "key pattern: %s\n",
                escaped(dump, pattern_text(&file->words.patterns[i])));

    size_t counts[BLOCK_PACKED_REPLACING + 1] = { 0 }, sizes[BLOCK_PACKED_REPLACING + 1] = { 0 };
    for (size_t i = 0; i < file->block_count; i++) {
        struct slice block;
        TRY(hfile_read_block(file, i, &block, err));
        counts[load_u8(block.data)]++;
        sizes[load_u8(block.data)] += block.size + FORMAT_CHECKSUM_BYTES;
    }
    for (size_t layout = 0; layout <= BLOCK_PACKED_REPLACING; layout++)
        if (counts[layout])
            fprintf(dump->out, "blocks (%s): %zu in %zu bytes\n", layout_names[layout],
                    counts[layout], sizes[layout]);
    fprintf(dump->out, "index: %zu pages and the root in %" PRIu64 " bytes\n", file->root.count,
            file->bytes.size - file->root.first_offset);
    return 0;
}

static void dump_numbers(struct dump *dump, const char *bytes)
{
    struct numbers run = numbers_open(bytes), one_step = run;
    char step[DECIMAL_TEXT_BYTES];
    one_step.base = 1;
    one_step.width = one_step.entry_count = 0;
    struct slice text = slice_of(step, decimal_print(numbers_get(&one_step, 0), step));
    fprintf(dump->out, "(%" PRId64 " + %u bits) * %.*s", run.base, run.width, SLICE_ARGS(text));
    if (run.entry_count)
        fprintf(dump->out, ", dictionary of %u", run.entry_count);
}

static void dump_columns(struct dump *dump, struct slice bytes)
{
    struct packed_block block;
    packed_open(&block, bytes.data, &dump->file->words);
    fprintf(dump->out, "  %zu rows, %s keys after '%s'\n", block.keys.count,
            block.keys.pattern ? "patterned" : "plain", escaped(dump, block.keys.prefix));
    struct packed_column column = { .end = block.bodies };
    for (size_t i = 0; i < block.column_count; i++) {
        struct rowset present;
        column = packed_column_open(&block, i, column.end);
        packed_presence(&block, &column, &present);
        fprintf(dump->out, "  %s: %zu values in %td bytes, ",
                escaped(dump, dump->file->words.names[column.name]), rowset_count(&present),
                column.end - column.flips);
        if (column.is_key_part)
            fprintf(dump->out, "%u bytes of the key from %u", load_u8(column.values + 1),
                    load_u8(column.values));
        else
            dump_numbers(dump, column.values);
        fputc('\n', dump->out);
    }
}

static int dump_blocks(struct dump *dump, struct error *err)
{
    struct hfile *file = dump->file;
    for (size_t i = 0; i < file->block_count; i++) {
        struct slice block;
        TRY(hfile_read_block(file, i, &block, err));
        TRY(hfile_last_row(file, i, &dump->key, err));
        fprintf(dump->out, "block %zu at %td: %zu bytes, %s, up to row %s\n", i,
                block.data - file->bytes.data, block.size + FORMAT_CHECKSUM_BYTES,
                layout_names[load_u8(block.data)], escaped(dump, buf_slice(&dump->key)));
        if (block_is_packed(block))
            dump_columns(dump, block);
    }
    return 0;
}

static int dump_cells(struct dump *dump, struct error *err)
{
    struct cursor *cursor = &dump->cursor->cursor;
    const struct entry *entry = &cursor->entry;
    TRY(cursor->ops->seek(cursor, SLICE(""), false, err));
    while (cursor->has_row) {
        TRY(cursor->ops->first_entry(cursor, err));
        while (cursor->has_entry) {
            fprintf(dump->out, "K: %s", escaped(dump, entry->row));
            fprintf(dump->out, "/%s/%" PRId64 "/%s", escaped(dump, entry->qualifier),
                    entry->timestamp, store_cell_type_name(entry->type));
            fprintf(dump->out, " V: %s\n", escaped(dump, entry->value));
            TRY(cursor->ops->next_entry(cursor, err));
        }
        TRY(cursor->ops->next_row(cursor, err));
    }
    return 0;
}

int store_dump_hfile(struct vfs *fs, const char *path, enum store_dump_detail detail, FILE *out,
                     struct error *err)
{
    struct dump dump = { .file = hfile_new(fs, xstrdup(path)),
                         .cursor = file_cursor_new(),
                         .out = out };
    int rc = file_cursor_bind(dump.cursor, dump.file, err);
    if (rc == 0)
        rc = dump_summary(&dump, err);
    if (rc == 0 && detail >= STORE_DUMP_BLOCKS)
        rc = dump_blocks(&dump, err);
    if (rc == 0 && detail >= STORE_DUMP_CELLS)
        rc = dump_cells(&dump, err);
    file_cursor_free(dump.cursor);
    hfile_close(dump.file);
    buf_release(&dump.key);
    buf_release(&dump.text);
    return rc;
}
