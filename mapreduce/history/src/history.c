/* A file for each run, named for its start so that names sort by age. The running job holds a lock
 * on it: a record that says "running" and is not locked belongs to a job that was killed.
 *
 * History is a convenience, so it is never synced. Each state is appended, and a reader takes the
 * last whole one, so that it never sees a record half replaced.
 *
 *   File:   "ISOBRJOB" | version u32 | (state string | XXH3 of it u64)...
 *   State:  name string | title string | failure string | state u8 | started_ms i64 | ranks u32 |
 *           microseconds u64 for each phase | counters */
#include "mapreduce/history.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "base/vfs.h"

#define HEADER SLICE("ISOBRJOB\1\0\0\0")
#define SUFFIX ".job"

enum { MAX_FILE_BYTES = 16 << 20 };

struct mr_history_entry {
    struct vfs_file *file;
    uint64_t size;
};

struct paths {
    const char *folder;
    char **items;
    size_t count, capacity;
};

static void encode(const struct mr_summary *summary, struct buf *out)
{
    write_string(out, slice_from(summary->name));
    write_string(out, slice_from(summary->title));
    write_string(out, slice_from(summary->failure));
    write_u8(out, summary->state);
    write_i64(out, summary->started_ms);
    write_u32(out, summary->ranks);
    for (int phase = 0; phase < MR_PHASE_COUNT; phase++)
        write_u64(out, (uint64_t)(summary->phase_s[phase] * 1e6));
    mr_counters_write(&summary->counters, out);
}

static bool decode(struct slice bytes, struct mr_summary *summary)
{
    struct reader in = reader_of(bytes);
    summary->name = slice_dup(read_string(&in));
    summary->title = slice_dup(read_string(&in));
    summary->failure = slice_dup(read_string(&in));
    summary->state = read_u8(&in);
    summary->started_ms = read_i64(&in);
    summary->ranks = (int)read_u32(&in);
    for (int phase = 0; phase < MR_PHASE_COUNT; phase++)
        summary->phase_s[phase] = (double)read_u64(&in) / 1e6;
    mr_counters_read(&summary->counters, &in);
    return !in.overrun && summary->state <= MR_KILLED;
}

static struct slice last_state(struct slice file)
{
    struct slice last = { 0 };
    if (!slice_starts_with(file, HEADER))
        return last;
    struct reader in = reader_of(slice_skip(file, HEADER.size));
    for (;;) {
        struct slice state = read_checked_string(&in);
        if (in.overrun)
            return last;
        last = state;
    }
}

static bool is_locked(struct vfs *fs, const char *path)
{
    struct error ignored;
    struct vfs_file *file;
    if (fs->open(fs, path, VFS_READ, &file, &ignored) < 0)
        return false;
    bool locked = fs->lock(file, VFS_LOCK_SHARED, false, &ignored) == 0;
    fs->close(file, &ignored);
    return locked;
}

static bool read_run(const char *path, struct mr_summary *summary)
{
    struct vfs *fs = vfs_system();
    struct error ignored;
    struct buf file = { 0 };
    bool locked = is_locked(fs, path); /* first, lest a job that ends just now seem killed */
    bool whole = vfs_read_file(fs, path, MAX_FILE_BYTES, &file, &ignored) >= 0 &&
                 decode(last_state(buf_slice(&file)), summary);
    buf_release(&file);
    if (whole && summary->state == MR_RUNNING && !locked)
        summary->state = MR_KILLED;
    return whole;
}

static int add_path(void *context, const char *name, struct error *err)
{
    (void)err;
    struct paths *paths = context;
    const char *suffix = strrchr(name, '.');
    if (suffix && !strcmp(suffix, SUFFIX)) {
        ARRAY_RESERVE(paths->items, paths->capacity, paths->count + 1);
        paths->items[paths->count++] = xasprintf("%s/%s", paths->folder, name);
    }
    return 0;
}

static int newest_first(const void *a, const void *b)
{
    return strcmp(*(char *const *)b, *(char *const *)a);
}

static int list_runs(struct paths *paths, struct error *err)
{
    struct vfs *fs = vfs_system();
    int rc = fs->list(fs, paths->folder, add_path, paths, err);
    if (paths->count)
        qsort(paths->items, paths->count, sizeof *paths->items, newest_first);
    return rc == ERR_NOT_FOUND ? 0 : rc;
}

static void paths_release(struct paths *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        free(paths->items[i]);
    free(paths->items);
}

int mr_history_read(const char *folder, struct mr_history *history, struct error *err)
{
    *history = (struct mr_history){ 0 };
    struct paths paths = { .folder = folder };
    int rc = list_runs(&paths, err);
    for (size_t i = 0; i < paths.count; i++) {
        struct mr_summary run = { 0 };
        if (!read_run(paths.items[i], &run)) {
            mr_summary_release(&run);
            continue;
        }
        ARRAY_RESERVE(history->runs, history->capacity, history->count + 1);
        history->runs[history->count++] = run;
    }
    paths_release(&paths);
    return rc;
}

void mr_history_release(struct mr_history *history)
{
    for (size_t i = 0; i < history->count; i++)
        mr_summary_release(&history->runs[i]);
    free(history->runs);
    *history = (struct mr_history){ 0 };
}

static void forget_old_runs(const char *folder)
{
    struct vfs *fs = vfs_system();
    struct error ignored;
    struct paths paths = { .folder = folder };
    list_runs(&paths, &ignored);
    for (size_t i = MR_HISTORY_KEPT; i < paths.count; i++)
        if (!is_locked(fs, paths.items[i]))
            fs->remove(fs, paths.items[i], &ignored);
    paths_release(&paths);
}

static int append_state(struct mr_history_entry *entry, const struct mr_summary *summary,
                        struct error *err)
{
    struct buf state = { 0 }, out = { 0 };
    encode(summary, &state);
    if (entry->size == 0)
        buf_add(&out, HEADER);
    write_checked_string(&out, buf_slice(&state));
    int rc = vfs_system()->write(entry->file, entry->size, buf_slice(&out), err);
    entry->size += out.size;
    buf_release(&state);
    buf_release(&out);
    return rc;
}

int mr_history_begin(const char *folder, const struct mr_summary *summary,
                     struct mr_history_entry **out, struct error *err)
{
    struct vfs *fs = vfs_system();
    TRY(vfs_make_folders(fs, folder, err));
    struct mr_history_entry entry = { 0 };
    char *path = xasprintf("%s/%014" PRId64 "-%d" SUFFIX, folder, summary->started_ms, getpid());
    int rc = fs->open(fs, path, VFS_UPDATE, &entry.file, err);
    free(path);
    if (rc >= 0)
        rc = fs->lock(entry.file, VFS_LOCK_EXCLUSIVE, true, err);
    if (rc >= 0)
        rc = append_state(&entry, summary, err);
    if (rc < 0)
        return vfs_close_after(fs, entry.file, rc, err);
    forget_old_runs(folder);
    *out = xmalloc(sizeof entry);
    **out = entry;
    return 0;
}

void mr_history_end(struct mr_history_entry *entry, const struct mr_summary *summary)
{
    if (!entry)
        return;
    struct error ignored;
    append_state(entry, summary, &ignored);
    vfs_system()->close(entry->file, &ignored);
    free(entry);
}
