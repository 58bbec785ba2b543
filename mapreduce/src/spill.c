/*   File:   "ISOBRRUN" | version u32 | block... | index, as a checked string | its offset u64
 *   Block:  XXH3 of the rest u64 | stored size u32 | size u32 | records, in zstd if that is smaller
 *   Index:  note string | count | (end offset | size | first key string | last key string)...
 *
 * A spill is never synced. One that a later run wants to reuse is verified first. */
#include "spill.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#include <zstd.h>

#include "base/checksum.h"
#include "base/vfs.h"
#include "mapreduce/job.h"

#define HEADER SLICE("ISOBRRUN\1\0\0\0")

enum { BLOCK_HEADER_BYTES = 16, MAX_INDEX_BYTES = 1 << 30, READ_AHEAD_BYTES = 2 << 20 };

/* Packing is slower than a scratch disk's cache, so it must halve a block to be worth it. After
 * one that it did not, it is not tried on the next several. */
enum { ZSTD_LEVEL = -3, BLOCKS_BETWEEN_TRIALS = 64 };

struct spill_writer {
    char *path;
    struct vfs_file *file;
    int rc;
    struct error err;
    uint64_t offset;
    size_t block_bytes, block_count, last_record;
    struct buf block, packed, index;
    ZSTD_CCtx *zstd;
    int blocks_until_trial;
};

static void append(struct spill_writer *writer, struct slice bytes)
{
    if (writer->rc >= 0)
        writer->rc = vfs_system()->write(writer->file, writer->offset, bytes, &writer->err);
    writer->offset += bytes.size;
}

static void begin_block(struct buf *block)
{
    block->size = 0;
    buf_reserve(block, BLOCK_HEADER_BYTES);
    block->size = BLOCK_HEADER_BYTES;
}

struct spill_writer *mr_spill_writer_new(const char *path, size_t block_bytes)
{
    struct vfs *fs = vfs_system();
    struct spill_writer *writer = xmalloc(sizeof *writer);
    *writer = (struct spill_writer){ .path = xstrdup(path),
                                     .block_bytes = block_bytes,
                                     .zstd = ZSTD_createCCtx() };
    writer->rc = fs->open(fs, path, VFS_CREATE, &writer->file, &writer->err);
    append(writer, HEADER);
    begin_block(&writer->block);
    return writer;
}

static bool pack(struct spill_writer *writer, struct slice records)
{
    if (writer->blocks_until_trial-- > 0)
        return false;
    begin_block(&writer->packed);
    size_t room = records.size / 2;
    size_t size = ZSTD_compressCCtx(writer->zstd, buf_reserve(&writer->packed, room), room,
                                    records.data, records.size, ZSTD_LEVEL);
    writer->blocks_until_trial = ZSTD_isError(size) ? BLOCKS_BETWEEN_TRIALS : 0;
    writer->packed.size += ZSTD_isError(size) ? 0 : size;
    return !ZSTD_isError(size);
}

static void end_block(struct spill_writer *writer)
{
    struct slice records = slice_skip(buf_slice(&writer->block), BLOCK_HEADER_BYTES);
    if (!records.size)
        return;
    struct buf *stored = pack(writer, records) ? &writer->packed : &writer->block;
    store_u32(stored->data + 8, stored->size - BLOCK_HEADER_BYTES);
    store_u32(stored->data + 12, records.size);
    store_u64(stored->data, checksum64(slice_skip(buf_slice(stored), 8)));
    append(writer, buf_slice(stored));

    write_varint(&writer->index, writer->offset);
    write_varint(&writer->index, records.size);
    write_string(&writer->index, short_key(record_key(records.data)));
    write_string(&writer->index, short_key(record_key(writer->block.data + writer->last_record)));
    writer->block_count++;
    begin_block(&writer->block);
}

void mr_spill_writer_add(struct spill_writer *writer, const char *record)
{
    writer->last_record = writer->block.size;
    buf_append(&writer->block, record, record_size(record));
    if (writer->block.size >= writer->block_bytes)
        end_block(writer);
}

int mr_spill_writer_finish(struct spill_writer *writer, struct slice note, struct error *err)
{
    end_block(writer);
    struct buf *index = &writer->block, *tail = &writer->packed;
    index->size = tail->size = 0;
    write_string(index, note);
    write_varint(index, writer->block_count);
    buf_add(index, buf_slice(&writer->index));
    write_checked_string(tail, buf_slice(index));
    write_u64(tail, writer->offset);
    append(writer, buf_slice(tail));

    struct vfs *fs = vfs_system();
    int rc = vfs_close_after(fs, writer->file, writer->rc, &writer->err);
    if (rc < 0) {
        rc = error_set(err, ERR_IO, "cannot spill: %s", writer->err.message);
        fs->remove(fs, writer->path, &writer->err);
    }
    ZSTD_freeCCtx(writer->zstd);
    buf_release(&writer->block);
    buf_release(&writer->packed);
    buf_release(&writer->index);
    free(writer->path);
    free(writer);
    return rc;
}

static int damaged(const char *path, struct error *err)
{
    return error_set(err, ERR_CORRUPT, "the spill %s is damaged", path);
}

/* The file is opened for each read, as a job may have more spills than it may have descriptors. */
static int read_range(const char *path, uint64_t offset, size_t size, struct buf *out,
                      struct error *err)
{
    struct vfs *fs = vfs_system();
    struct vfs_file *file;
    TRY(fs->open(fs, path, VFS_READ, &file, err));
    int64_t count = fs->read(file, offset, buf_reserve(out, size + MR_PADDING_BYTES), size, err);
    int rc = count < 0 ? (int)count : (size_t)count < size ? damaged(path, err) : 0;
    out->size += rc < 0 ? 0 : size;
    return vfs_close_after(fs, file, rc, err);
}

static int read_index(const char *path, struct buf *index, struct error *err)
{
    struct vfs *fs = vfs_system();
    struct vfs_stat status;
    TRY(fs->stat(fs, path, &status, err));
    if (status.size_bytes < HEADER.size + 8)
        return damaged(path, err);
    uint64_t end = status.size_bytes - 8;
    TRY(read_range(path, 0, HEADER.size, index, err));
    TRY(read_range(path, end, 8, index, err));
    uint64_t offset = load_u64(index->data + HEADER.size);
    if (!slice_starts_with(buf_slice(index), HEADER) || offset > end ||
        end - offset > MAX_INDEX_BYTES)
        return damaged(path, err);
    index->size = 0;
    return read_range(path, offset, end - offset, index, err);
}

static int decode_index(struct spill *spill, struct slice bytes, struct error *err)
{
    struct reader checked = reader_of(bytes);
    struct reader in = reader_of(arena_copy(&spill->arena, read_checked_string(&checked)));
    spill->note = read_string(&in);
    spill->block_count = read_varint(&in);
    if (in.overrun || spill->block_count > in.rest.size)
        return damaged(spill->path, err);
    spill->blocks = ARENA_ARRAY(&spill->arena, struct spill_block, spill->block_count);
    for (size_t i = 0; i < spill->block_count; i++) {
        struct spill_block *block = &spill->blocks[i];
        block->offset = i ? block[-1].end : HEADER.size;
        block->end = read_varint(&in);
        block->record_bytes = read_varint(&in);
        block->first = read_string(&in);
        block->last = read_string(&in);
    }
    return in.overrun ? damaged(spill->path, err) : 0;
}

int mr_spill_open(const char *path, struct spill **out, struct error *err)
{
    struct spill *spill = xcalloc(1, sizeof *spill);
    spill->path = arena_copy(&spill->arena, slice_from(path)).data;
    struct buf index = { 0 };
    int rc = read_index(path, &index, err);
    if (rc >= 0)
        rc = decode_index(spill, buf_slice(&index), err);
    buf_release(&index);
    if (rc < 0)
        mr_spill_close(spill);
    else
        *out = spill;
    return rc;
}

void mr_spill_close(struct spill *spill)
{
    if (spill)
        arena_release(&spill->arena);
    free(spill);
}

/* The kernel reads ahead only for a descriptor that stays open, so it is told instead: whenever a
 * read enters a new stretch of the file, to fetch the two after it. */
static void read_ahead(const char *path, uint64_t offset, uint64_t end)
{
    if (offset / READ_AHEAD_BYTES == end / READ_AHEAD_BYTES)
        return;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return;
    /* One request is cut down to what the device takes at once. */
    enum { REQUEST_BYTES = 128 << 10 };
    for (uint64_t at = end; at < end + 2 * (uint64_t)READ_AHEAD_BYTES; at += REQUEST_BYTES)
        posix_fadvise(fd, (off_t)at, REQUEST_BYTES, POSIX_FADV_WILLNEED);
    close(fd);
}

int mr_spill_read(const struct spill *spill, size_t first, size_t end, struct buf *out,
                  struct error *err)
{
    uint64_t offset = spill->blocks[first].offset;
    read_ahead(spill->path, offset, spill->blocks[end - 1].end);
    return read_range(spill->path, offset, spill->blocks[end - 1].end - offset, out, err);
}

/* Moves past the first of `blocks`, and gives what it stores and the size of its records. */
static bool take_block(struct slice *blocks, struct slice *stored, size_t *record_bytes)
{
    struct reader in = reader_of(*blocks);
    uint64_t checksum = read_u64(&in);
    const char *checked = in.rest.data;
    stored->size = read_u32(&in);
    *record_bytes = read_u32(&in);
    stored->data = read_bytes(&in, stored->size);
    *blocks = in.rest;
    return !in.overrun && checksum == checksum64(slice_of(checked, 8 + stored->size));
}

int mr_spill_verify(const struct spill *spill, struct error *err)
{
    struct buf bytes = { 0 };
    int rc = 0;
    for (size_t i = 0; rc >= 0 && i < spill->block_count; i++) {
        bytes.size = 0;
        rc = mr_spill_read(spill, i, i + 1, &bytes, err);
        struct slice blocks = buf_slice(&bytes), stored;
        size_t record_bytes;
        if (rc >= 0 && !take_block(&blocks, &stored, &record_bytes))
            rc = damaged(spill->path, err);
    }
    buf_release(&bytes);
    return rc;
}

int mr_spill_unpack(struct unpacker *unpacker, struct slice *blocks, struct slice *records,
                    struct error *err)
{
    size_t size;
    if (!take_block(blocks, records, &size))
        return error_set(err, ERR_CORRUPT, "a spill in the scratch folder is damaged");
    if (records->size == size)
        return 0;
    if (!*unpacker->zstd)
        *unpacker->zstd = ZSTD_createDCtx();
    char *room = buf_reserve(&unpacker->records, size + MR_PADDING_BYTES);
    if (ZSTD_decompressDCtx(*unpacker->zstd, room, size, records->data, records->size) != size)
        return error_set(err, ERR_CORRUPT, "a spill in the scratch folder cannot be unpacked");
    *records = slice_of(room, size);
    return 0;
}
