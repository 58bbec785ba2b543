#include "hfile/output.h"

#include <stdlib.h>

#include "base/memory.h"
#include "hfile/bloom.h"
#include "hfile/packed.h"

enum { WRITE_BYTES = 256 << 10, WRITE_BACK_BYTES = 4 << 20 };

static int write_bytes(struct output *output, struct buf *bytes, struct error *err)
{
    struct vfs *fs = output->fs;
    if (!output->file)
        TRY(fs->open(fs, output->path, VFS_CREATE, &output->file, err));
    uint64_t start = output->written_bytes;
    TRY(fs->write(output->file, start, buf_slice(bytes), err));
    output->written_bytes += bytes->size;
    bytes->size = 0;
    if (start / WRITE_BACK_BYTES != output->written_bytes / WRITE_BACK_BYTES)
        fs->start_sync(output->file);
    return 0;
}

void output_note_row(struct output *output, struct slice row)
{
    ARRAY_RESERVE(output->hashes, output->hash_capacity, output->hash_count + 1);
    output->hashes[output->hash_count++] = checksum64(row);
}

static void note_packed_rows(struct output *output, struct slice bytes)
{
    struct packed_block block;
    char room[KEYS_ROOM_BYTES];
    packed_open(&block, bytes.data, &output->vocabulary.words);
    if (block.keys.pattern) {
        output->page_has_patterned = true;
        return;
    }
    for (struct key_position at = { 0 }; at.row < block.keys.count; at.row++)
        output_note_row(output, keys_text(&block.keys, &at, room));
}

struct buf *output_begin_block(struct output *output)
{
    if (output->written_bytes + output->pending.size == 0) {
        format_write_header(&output->pending, &hfile_format);
        output->page_start = FORMAT_HEADER_BYTES;
    }
    output->block_start = output->pending.size;
    return &output->pending;
}

static void end_page(struct output *output, struct slice last_row)
{
    struct buf *pages = &output->pages;
    size_t start = pages->size;
    write_u32(pages, 0);
    index_builder_write(&output->page, output->page_start, pages);
    size_t filter = pages->size;
    if (!output->page_has_patterned)
        bloom_write(pages, output->hashes, output->hash_count);
    store_u32(pages->data + start, (uint32_t)(pages->size - filter));
    section_seal(pages, start);
    index_builder_add(&output->root, last_row, pages->size - start);
    output->page_start = output->written_bytes + output->pending.size;
    output->page_has_patterned = false;
    output->hash_count = 0;
}

int output_end_block(struct output *output, struct slice last_row, struct error *err)
{
    struct buf *pending = &output->pending;
    struct slice block = slice_skip(buf_slice(pending), output->block_start);
    if (block_is_packed(block) && !output->page_has_patterned)
        note_packed_rows(output, block);
    section_seal(pending, output->block_start);
    index_builder_add(&output->page, last_row, pending->size - output->block_start);
    if (++output->block_count % HFILE_PAGE_BLOCKS == 0)
        end_page(output, last_row);
    if (output->pages.size > INT32_MAX)
        return error_set(err, ERR_LIMIT, "the index of %s is over the limit of 2 GiB",
                         output->path);
    return pending->size >= WRITE_BYTES ? write_bytes(output, pending, err) : 0;
}

int output_finish(struct output *output, struct error *err)
{
    if (output->block_count == 0)
        return 0;
    if (output->page.count)
        end_page(output, index_builder_last_key(&output->page));
    TRY(write_bytes(output, &output->pending, err));

    struct buf *tail = &output->pages;
    size_t root = tail->size;
    write_string(tail, slice_from(output->label));
    write_varint(tail, output->block_count);
    vocabulary_write(tail, &output->vocabulary.words);
    index_builder_write(&output->root, output->written_bytes, tail);
    write_u64(tail, output->written_bytes + root);
    section_seal(tail, root);
    TRY(write_bytes(output, tail, err));
    output->fs->start_sync(output->file);
    return 0;
}

int output_sync(struct output *output, struct error *err)
{
    struct vfs_file *file = output->file;
    output->file = NULL;
    return file ? vfs_close_after(output->fs, file, output->fs->sync(file, err), err) : 0;
}

void output_release(struct output *output)
{
    vfs_close_after(output->fs, output->file, ERR_IO, NULL);
    arena_release(&output->vocabulary.arena);
    buf_release(&output->pending);
    buf_release(&output->pages);
    index_builder_release(&output->page);
    index_builder_release(&output->root);
    free(output->hashes);
    free(output->path);
    free(output->label);
}
