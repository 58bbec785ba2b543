#include "hfile/writer.h"

#include <stdlib.h>

#include "base/memory.h"

enum {
    UNCOMPRESSED_BLOCKS = 16,
    MIN_PACKED_ROWS = 16,             /* fewer join the general block that follows them */
    MAX_PACKABLE_ROW_BYTES = 32 << 10 /* no row that the packer takes is larger */
};

struct hfile_writer *hfile_writer_new(const struct store_options *options, char *path,
                                      const char *table, const char *family)
{
    struct hfile_writer *writer = xcalloc(1, sizeof *writer);
    writer->output.fs = options->fs;
    writer->output.path = path;
    writer->output.label = xasprintf("%s %s", table, family);
    writer->block_bytes = options->block_bytes;
    writer->block_rows = options->block_rows;
    writer->packing = true;
    return writer;
}

void hfile_writer_free(struct hfile_writer *writer)
{
    if (!writer)
        return;
    output_release(&writer->output);
    buf_release(&writer->first_row);
    buf_release(&writer->last_row);
    buf_release(&writer->entries);
    packer_free(writer->packer);
    general_encoder_release(&writer->encoder);
    free(writer);
}

static void note_row(struct hfile_writer *writer, struct slice row)
{
    if (writer->first_row.size == 0)
        buf_add(&writer->first_row, row);
    buf_set(&writer->last_row, row);
}

/* Writes the packer's rows, and drops their entries. */
static int write_packed(struct hfile_writer *writer, struct error *err)
{
    struct buf *entries = &writer->entries;
    struct slice last_row = packer_write(writer->packer, output_begin_block(&writer->output));
    TRY(output_end_block(&writer->output, last_row, err));
    packer_clear(writer->packer);
    entries->size -= writer->row_start;
    memmove(entries->data, entries->data + writer->row_start, entries->size);
    writer->row_start = 0;
    return 0;
}

static int write_general(struct hfile_writer *writer, struct error *err)
{
    struct reader in = reader_of(buf_slice(&writer->entries));
    for (struct entry entry = { 0 }; in.rest.size;)
        if (entry_read(&in, &entry))
            output_note_row(&writer->output, entry.row);
    /* In a small file, compression would save little and slow down every read. */
    bool compress = writer->output.block_count >= UNCOMPRESSED_BLOCKS;
    general_write(compress ? &writer->encoder : NULL, buf_slice(&writer->entries),
                  output_begin_block(&writer->output));
    writer->entries.size = writer->row_start = 0;
    return output_end_block(&writer->output, buf_slice(&writer->last_row), err);
}

static size_t packed_row_count(const struct hfile_writer *writer)
{
    return writer->packer ? packer_row_count(writer->packer) : 0;
}

static bool packer_has_enough(const struct hfile_writer *writer)
{
    return packed_row_count(writer) >= MIN(MIN_PACKED_ROWS, writer->block_rows / 2 + 1);
}

/* Gives the current block the general layout. */
static int stop_packing(struct hfile_writer *writer, struct error *err)
{
    writer->packing = false;
    if (packer_has_enough(writer))
        return write_packed(writer, err);
    if (writer->packer)
        packer_clear(writer->packer);
    return 0;
}

static int offer_row(struct hfile_writer *writer, struct error *err)
{
    if (!writer->packer)
        writer->packer = packer_new(&writer->output.vocabulary);
    enum packer_verdict verdict =
        packer_add(writer->packer, slice_skip(buf_slice(&writer->entries), writer->row_start));
    if (verdict == PACKER_NEEDS_NEW_BLOCK ||
        (verdict == PACKER_REFUSED && packer_has_enough(writer))) {
        TRY(write_packed(writer, err));
        verdict = packer_add(writer->packer, buf_slice(&writer->entries));
    }
    return verdict == PACKER_TAKEN ? 0 : stop_packing(writer, err);
}

static int end_row(struct hfile_writer *writer, struct error *err)
{
    if (writer->packing && writer->entries.size > writer->row_start)
        TRY(offer_row(writer, err));
    writer->row_start = writer->entries.size;
    if (writer->packing)
        return packed_row_count(writer) == writer->block_rows ? write_packed(writer, err) : 0;
    if (writer->entries.size >= writer->block_bytes)
        TRY(write_general(writer, err));
    writer->packing = writer->entries.size == 0;
    return 0;
}

/* Keeps a row of any size in bounded memory, by letting it run on over general blocks. */
static int continue_row(struct hfile_writer *writer, struct error *err)
{
    if (writer->packing && writer->entries.size - writer->row_start > MAX_PACKABLE_ROW_BYTES)
        TRY(stop_packing(writer, err));
    if (!writer->packing &&
        writer->entries.size >= 2 * (writer->block_bytes + writer->last_row.size))
        return write_general(writer, err);
    return 0;
}

int hfile_writer_add(struct hfile_writer *writer, const struct entry *entry, struct error *err)
{
    bool new_row = !slice_equal(entry->row, buf_slice(&writer->last_row));
    TRY(new_row ? end_row(writer, err) : continue_row(writer, err));
    if (new_row)
        note_row(writer, entry->row);
    entry_write(&writer->entries, entry, new_row || writer->entries.size == 0,
                writer->last_timestamp);
    writer->last_timestamp = entry->timestamp;
    return 0;
}

int hfile_writer_end_block(struct hfile_writer *writer, struct error *err)
{
    TRY(end_row(writer, err));
    bool packing = writer->packing;
    writer->packing = true;
    if (writer->entries.size == 0)
        return 0;
    return packing ? write_packed(writer, err) : write_general(writer, err);
}

int hfile_writer_add_packed(struct hfile_writer *writer, const struct packed_rows *rows,
                            struct error *err)
{
    char room[KEYS_ROOM_BYTES];
    if (writer->first_row.size == 0)
        note_row(writer, store_key_text(&rows->keys, 0, room));
    note_row(writer, store_key_text(&rows->keys, rows->count - 1, room));
    packed_write(output_begin_block(&writer->output), rows, &writer->output.vocabulary);
    return output_end_block(&writer->output, buf_slice(&writer->last_row), err);
}

int hfile_writer_copy_block(struct hfile_writer *writer, const struct hfile *from,
                            struct slice block, struct error *err)
{
    TRY(hfile_writer_end_block(writer, err));
    struct output *output = &writer->output;
    if (!packed_copy(output_begin_block(output), block, &from->words, &output->vocabulary))
        return 0;
    struct packed_block packed;
    struct key_position at;
    char room[KEYS_ROOM_BYTES];
    packed_open(&packed, block.data, &from->words);
    keys_seek(&packed.keys, SLICE(""), &at);
    note_row(writer, keys_text(&packed.keys, &at, room));
    while (at.row + 1 < packed.keys.count)
        keys_step(&packed.keys, &at);
    note_row(writer, keys_text(&packed.keys, &at, room));
    TRY(output_end_block(output, buf_slice(&writer->last_row), err));
    return 1;
}

void hfile_writer_learn_patterns(struct hfile_writer *writer, const struct hfile *from)
{
    for (size_t i = 0; i < from->words.pattern_count; i++)
        vocabulary_add_pattern(&writer->output.vocabulary, &from->words.patterns[i]);
}

int hfile_writer_finish(struct hfile_writer *writer, struct error *err)
{
    TRY(hfile_writer_end_block(writer, err));
    return output_finish(&writer->output, err);
}

int hfile_writer_sync(struct hfile_writer *writer, struct error *err)
{
    return output_sync(&writer->output, err);
}
