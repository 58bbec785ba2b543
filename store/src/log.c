/* Payload:  the store's clock i64 | for each entry:  family id varint | entry */
#include "log.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "format.h"

enum {
    RECORD_HEADER_BYTES = 16,
    CLOCK_BYTES = 8,
    ALIGNMENT = 8,
    /* Syncing costs about half as much when the file does not grow, so small records grow it in
     * steps of zeros. */
    PADDING_BYTES = 64 << 10,
    READ_STEP_BYTES = 128 << 10,
};

static const struct format log_format = { "ISOLOGFL", "a store's log" };

char *log_path(const char *folder, uint64_t id)
{
    return xasprintf("%s/%016" PRIx64 ".log", folder, id);
}

static uint64_t round_up(uint64_t bytes, uint64_t step)
{
    return (bytes + step - 1) / step * step;
}

/* Covers the header's place too, so that no copy of one inside a value can pass for it. */
static uint32_t header_checksum(const struct log *log, uint64_t offset, const char *header)
{
    uint64_t fields[] = { log->id, offset, load_u32(header), load_u64(header + 4) };
    return (uint32_t)checksum64(slice_of(fields, sizeof fields));
}

static void fill_header(const struct log *log, uint64_t offset, struct slice payload, char *header)
{
    store_u32(header, (uint32_t)payload.size);
    store_u64(header + 4, checksum64(payload));
    store_u32(header + 12, header_checksum(log, offset, header));
}

static bool starts_with_header(const struct log *log, uint64_t offset, struct slice bytes)
{
    return bytes.size >= RECORD_HEADER_BYTES && load_u64(bytes.data + 4) != 0 &&
           load_u32(bytes.data + 12) == header_checksum(log, offset, bytes.data);
}

static bool starts_with_end_mark(const struct log *log, struct slice bytes)
{
    return starts_with_header(log, log->offset, bytes) && load_u32(bytes.data) == 0;
}

static void add_zeros(struct buf *out, size_t count)
{
    memset(buf_reserve(out, count), 0, count);
    out->size += count;
}

void log_record_add(struct log_record *record, uint64_t family_id, const struct entry *entry)
{
    if (record->bytes.size == 0)
        add_zeros(&record->bytes, RECORD_HEADER_BYTES + CLOCK_BYTES);
    bool starts_row = !slice_equal(entry->row, buf_slice(&record->row));
    if (starts_row)
        buf_set(&record->row, entry->row);
    write_varint(&record->bytes, family_id);
    entry_write(&record->bytes, entry, starts_row, record->timestamp);
    record->timestamp = entry->timestamp;
}

void log_record_release(struct log_record *record)
{
    buf_release(&record->bytes);
    buf_release(&record->row);
}

int log_create(struct log *log, struct vfs *fs, const char *folder, struct error *err)
{
    struct buf bytes = { 0 };
    format_write_header(&bytes, &log_format);
    add_zeros(&bytes, RECORD_HEADER_BYTES);
    fill_header(log, FORMAT_HEADER_BYTES, SLICE(""), bytes.data + FORMAT_HEADER_BYTES);

    char *path = log_path(folder, log->id);
    struct vfs_file *file = NULL;
    int rc = fs->open(fs, path, VFS_CREATE, &file, err);
    if (rc == 0)
        rc = fs->write(file, 0, buf_slice(&bytes), err);
    if (rc == 0)
        rc = fs->sync(file, err);
    rc = vfs_close_after(fs, file, rc, err);
    free(path);
    buf_release(&bytes);
    log->offset = FORMAT_HEADER_BYTES;
    return rc < 0 ? rc : fs->sync_folder(fs, folder, err);
}

static int write_record(struct log *log, struct vfs *fs, struct vfs_file *file, struct buf *bytes,
                        struct error *err)
{
    fill_header(log, log->offset, slice_skip(buf_slice(bytes), RECORD_HEADER_BYTES), bytes->data);
    uint64_t end = log->offset + round_up(bytes->size, ALIGNMENT), last = end + RECORD_HEADER_BYTES;
    if (last > log->padded_bytes && bytes->size < PADDING_BYTES / 4)
        last = log->padded_bytes = round_up(last, PADDING_BYTES);
    add_zeros(bytes, last - log->offset - bytes->size);
    TRY(fs->write(file, log->offset, buf_slice(bytes), err));
    TRY(fs->sync(file, err));

    char mark[RECORD_HEADER_BYTES];
    fill_header(log, end, SLICE(""), mark);
    log->offset = end;
    log->record_count++;
    log->is_marked = true;
    return fs->write(file, end, slice_of(mark, sizeof mark), err);
}

int log_append(struct log *log, struct vfs *fs, const char *folder, struct log_record *record,
               int64_t last_timestamp, struct error *err)
{
    char *path = log_path(folder, log->id);
    struct vfs_file *file = NULL;
    log->last_timestamp = last_timestamp;
    store_i64(record->bytes.data + RECORD_HEADER_BYTES, last_timestamp);
    int rc = fs->open(fs, path, VFS_UPDATE, &file, err);
    if (rc == 0)
        rc = write_record(log, fs, file, &record->bytes, err);
    free(path);
    return vfs_close_after(fs, file, rc, err);
}

bool log_is_caught_up(const struct log *log, struct vfs *fs, struct vfs_file *file)
{
    char bytes[RECORD_HEADER_BYTES];
    struct error ignored;
    return fs->read(file, log->offset, bytes, sizeof bytes, &ignored) == sizeof bytes &&
           starts_with_end_mark(log, slice_of(bytes, sizeof bytes));
}

struct replay {
    struct log *log;
    struct vfs *fs;
    const char *path;
    struct vfs_file *file;
    struct memstore *memstore;
    struct buf tail;
};

static bool apply_payload(struct replay *replay, struct slice payload)
{
    struct reader in = reader_of(payload);
    replay->log->last_timestamp = read_i64(&in);
    for (struct entry entry = { 0 }; in.rest.size && !in.overrun;) {
        uint64_t family_id = read_varint(&in);
        entry_read(&in, &entry);
        in.overrun |= family_id == 0;
        if (!in.overrun)
            memstore_add(replay->memstore, family_id, &entry);
    }
    return !in.overrun;
}

static int read_tail(struct replay *replay, struct error *err)
{
    struct buf *tail = &replay->tail;
    uint64_t offset = replay->log->offset;
    tail->size = 0;
    for (int64_t count = READ_STEP_BYTES; count == READ_STEP_BYTES; tail->size += (size_t)count) {
        count = replay->fs->read(replay->file, offset + tail->size,
                                 buf_reserve(tail, READ_STEP_BYTES), READ_STEP_BYTES, err);
        if (count < 0)
            return (int)count;
    }
    replay->log->padded_bytes = offset + tail->size;
    return 0;
}

/* Applies the whole records in the tail. Returns 1 if an unreadable one has a header after it. */
static int apply_tail(struct replay *replay, struct error *err)
{
    struct log *log = replay->log;
    struct slice rest = buf_slice(&replay->tail);
    while (starts_with_header(log, log->offset, rest)) {
        struct slice payload = slice_of(rest.data + RECORD_HEADER_BYTES, load_u32(rest.data));
        size_t size = round_up(RECORD_HEADER_BYTES + payload.size, ALIGNMENT);
        if ((log->is_marked = payload.size == 0))
            return 0;
        if (size > rest.size || checksum64(payload) != load_u64(rest.data + 4))
            break;
        if (!apply_payload(replay, payload))
            return format_damaged(err, replay->path, "the record at byte %" PRIu64 " is malformed",
                                  log->offset);
        log->offset += size;
        log->record_count++;
        rest = slice_skip(rest, size);
    }
    for (size_t at = RECORD_HEADER_BYTES; at < rest.size; at += ALIGNMENT)
        if (starts_with_header(log, log->offset + at, slice_skip(rest, at)))
            return 1;
    return 0;
}

static int replay_file(struct replay *replay, struct error *err)
{
    struct log *log = replay->log;
    char bytes[RECORD_HEADER_BYTES];
    int64_t count = replay->fs->read(replay->file, log->offset, bytes, sizeof bytes, err);
    if (count < 0)
        return (int)count;
    struct slice next = slice_of(bytes, (size_t)count);
    if (log->offset == 0) {
        TRY(format_check_header(&log_format, replay->path, next, err));
        log->offset = FORMAT_HEADER_BYTES;
    } else if (starts_with_end_mark(log, next)) {
        log->is_marked = true;
        return 0;
    }

    /* A writer may overtake one reading, so only the same fault found twice is damage. */
    log->is_marked = false;
    for (uint64_t suspect = 0;; suspect = log->offset) {
        TRY(read_tail(replay, err));
        int rc = apply_tail(replay, err);
        if (rc <= 0)
            return rc;
        if (log->offset == suspect)
            return format_damaged(err, replay->path,
                                  "the record at byte %" PRIu64 " fails its checksum", suspect);
    }
}

int log_replay(struct log *log, struct vfs *fs, const char *folder, struct memstore *memstore,
               struct error *err)
{
    char *path = log_path(folder, log->id);
    struct replay replay = { .log = log, .fs = fs, .path = path, .memstore = memstore };
    int rc = fs->open(fs, path, VFS_READ, &replay.file, err);
    if (rc == 0)
        rc = replay_file(&replay, err);
    else if (rc == ERR_NOT_FOUND)
        rc = error_set(err, ERR_CORRUPT, "%s is missing", path);
    buf_release(&replay.tail);
    free(path);
    return vfs_close_after(fs, replay.file, rc, err);
}
