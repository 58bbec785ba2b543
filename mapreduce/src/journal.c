/*   "ISOBRJNL" | version u32 | checked strings: the verdict, the partitions, then each result
 *
 * Losing any of it only costs a later run some work, so it is not synced and writes may fail. */
#include "journal.h"

#include <pthread.h>
#include <stdlib.h>

#define HEADER SLICE("ISOBRJNL\1\0\0\0")

enum { MAX_FILE_BYTES = 1 << 30 };

struct journal {
    char *path;
    struct vfs_file *file;
    pthread_mutex_t mutex; /* guards the rest */
    uint64_t size;
    struct slice *results; /* for each partition; empty until it is finished */
    struct arena arena;
};

int mr_journal_open(const char *path, struct journal **out, struct error *err)
{
    struct vfs *fs = vfs_system();
    struct vfs_file *file;
    TRY(fs->open(fs, path, VFS_UPDATE, &file, err));
    int rc = fs->lock(file, VFS_LOCK_EXCLUSIVE, false, err);
    if (rc == 0)
        rc = error_set(err, ERR_REFUSED, "the same job is already running");
    if (rc < 0)
        return vfs_close_after(fs, file, rc, err);
    *out = xmalloc(sizeof **out);
    **out = (struct journal){ xstrdup(path), file, .mutex = PTHREAD_MUTEX_INITIALIZER };
    return 0;
}

void mr_journal_close(struct journal *journal, bool keep_file)
{
    if (!journal)
        return;
    struct vfs *fs = vfs_system();
    struct error ignored;
    if (!keep_file)
        fs->remove(fs, journal->path, &ignored);
    fs->close(journal->file, &ignored);
    arena_release(&journal->arena);
    free(journal->path);
    free(journal);
}

void mr_journal_encode_result(uint32_t partition, const struct mr_counters *counters,
                              struct slice report, struct buf *out)
{
    write_varint(out, partition);
    mr_counters_write(counters, out);
    buf_add(out, report);
}

static size_t partition_of(struct slice result)
{
    struct reader in = reader_of(result);
    return read_varint(&in);
}

static struct slice decode_result(struct slice result, struct mr_counters *counters)
{
    struct reader in = reader_of(result);
    read_varint(&in);
    mr_counters_read(counters, &in);
    return in.rest;
}

static void make_room(struct journal *journal, const struct partitions *partitions)
{
    if (!journal->results)
        journal->results = arena_calloc(&journal->arena, partitions->count, sizeof(struct slice));
}

static bool take_over(struct journal *journal, const struct mr_job *job, struct slice verdict,
                      struct reader in, struct partitions *partitions)
{
    bool same = slice_equal(read_checked_string(&in), verdict);
    struct reader layout = reader_of(read_checked_string(&in));
    if (!same || in.overrun)
        return false;
    mr_partitions_read(partitions, &layout);
    make_room(journal, partitions);

    struct mr_counters unused = { 0 };
    for (struct slice result; (result = read_checked_string(&in)).size;) {
        size_t index = partition_of(result);
        if (index < partitions->count &&
            job->reuse(job->state, index, decode_result(result, &unused)))
            journal->results[index] = arena_copy(&journal->arena, result);
    }
    mr_counters_release(&unused);
    return true;
}

bool mr_journal_resume(struct journal *journal, const struct mr_job *job, struct slice verdict,
                       struct partitions *partitions)
{
    struct error ignored;
    struct buf file = { 0 };
    bool resumed =
        job->reuse &&
        vfs_read_file(vfs_system(), journal->path, MAX_FILE_BYTES, &file, &ignored) >= 0 &&
        slice_starts_with(buf_slice(&file), HEADER) &&
        take_over(journal, job, verdict, reader_of(slice_skip(buf_slice(&file), HEADER.size)),
                  partitions);
    buf_release(&file);
    return resumed;
}

static void append(struct journal *journal, struct buf *bytes)
{
    struct error ignored;
    vfs_system()->write(journal->file, journal->size, buf_slice(bytes), &ignored);
    journal->size += bytes->size;
    buf_release(bytes);
}

void mr_journal_begin(struct journal *journal, struct slice verdict,
                      const struct partitions *partitions)
{
    struct buf layout = { 0 }, out = { 0 };
    mr_partitions_write(partitions, &layout);
    buf_add(&out, HEADER);
    write_checked_string(&out, verdict);
    write_checked_string(&out, buf_slice(&layout));
    buf_release(&layout);

    make_room(journal, partitions);
    for (size_t i = 0; i < partitions->count; i++)
        if (mr_journal_has_result(journal, i))
            write_checked_string(&out, journal->results[i]);
    struct error ignored;
    append(journal, &out);
    vfs_system()->truncate(journal->file, journal->size, &ignored);
}

void mr_journal_serve(void *context, int caller, struct slice request, struct buf *reply)
{
    (void)caller, (void)reply;
    struct journal *journal = context;
    struct buf out = { 0 };
    write_checked_string(&out, request);
    pthread_mutex_lock(&journal->mutex);
    journal->results[partition_of(request)] = arena_copy(&journal->arena, request);
    append(journal, &out);
    pthread_mutex_unlock(&journal->mutex);
}

bool mr_journal_has_result(const struct journal *journal, size_t partition)
{
    return journal->results[partition].size > 0;
}

struct slice mr_journal_read_result(const struct journal *journal, size_t partition,
                                    struct mr_counters *counters)
{
    return decode_result(journal->results[partition], counters);
}
