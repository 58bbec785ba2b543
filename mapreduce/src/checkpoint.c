#include "checkpoint.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/clock.h"

enum { MIN_RUNS_PER_RANK = 4, MIN_FAN_IN = 8 };

const char *mr_checkpoint_path(struct runtime *runtime, struct slice writer, uint32_t number)
{
    return arena_printf(&runtime->arena, "%s/%.*s.%" PRIu32, runtime->checkpoints->folder,
                        SLICE_ARGS(writer), number);
}

static int new_file(struct runtime *runtime, const char **path, struct spill_writer **writer,
                    struct error *err)
{
    struct checkpoints *self = runtime->checkpoints;
    if (vfs_make_folders(vfs_system(), self->folder, err) < 0)
        return error_prefix(err, ERR_IO, "cannot spill");
    *path = mr_checkpoint_path(runtime, slice_from(self->writer), self->next_file++);
    *writer = mr_spill_writer_new(*path, runtime_block_bytes(runtime));
    return 0;
}

static int write_buffer(struct runtime *runtime, bool with_note, const char **path,
                        struct error *err)
{
    struct checkpoints *self = runtime->checkpoints;
    struct buffer *buffer = &runtime->runs.buffer;
    struct spill_writer *writer = NULL;
    TRY(new_file(runtime, path, &writer, err));
    mr_buffer_sort(buffer);
    for (struct entry *at = buffer->sorted, *end = at + buffer->count; at < end; at++) {
        prefetch_ahead(at, end);
        mr_spill_writer_add(writer, at->record);
    }

    struct buf note = { 0 };
    if (with_note) {
        write_varint(&note, self->first_unsaved_file);
        buf_add(&note, slice_skip(buf_slice(&runtime->log), self->saved_log_bytes));
    }
    int rc = mr_spill_writer_finish(writer, buf_slice(&note), err);
    buf_release(&note);
    if (rc >= 0 && with_note) {
        self->first_unsaved_file = self->next_file;
        self->saved_log_bytes = runtime->log.size;
        self->saved_s = clock_monotonic_s();
    }
    return rc;
}

static bool has_unsaved_splits(const struct runtime *runtime)
{
    const struct checkpoints *self = runtime->checkpoints;
    return !self->spoiled && runtime->log.size > self->saved_log_bytes;
}

bool mr_checkpoint_is_due(const struct runtime *runtime)
{
    return has_unsaved_splits(runtime) &&
           clock_monotonic_s() - runtime->checkpoints->saved_s >= runtime->options.checkpoint_s;
}

int mr_checkpoint_spill(struct runtime *runtime, bool between_splits, struct error *err)
{
    const char *path;
    struct spill *spill;
    runtime->checkpoints->spoiled = true;
    TRY(write_buffer(runtime, between_splits, &path, err));
    TRY(mr_spill_open(path, &spill, err));
    runtime->checkpoints->spoiled = !between_splits;
    mr_runs_add_spill(&runtime->runs, spill);
    runtime_count(runtime, "spills", 1);
    runtime_count(runtime, "bytes spilled",
                  spill->block_count ? spill->blocks[spill->block_count - 1].end : 0);
    return 0;
}

void mr_checkpoint_save_copy(struct runtime *runtime)
{
    const char *path;
    struct error ignored;
    if (has_unsaved_splits(runtime) && write_buffer(runtime, true, &path, &ignored) < 0)
        runtime->checkpoints->spoiled = true; /* so as not to try again */
}

/* Neighbours are merged, which keeps the spills of one split in their order. */
static int merge_spills(struct runtime *runtime, size_t first, size_t count, struct spill **merged,
                        struct error *err)
{
    const char *path;
    struct spill_writer *writer = NULL;
    TRY(new_file(runtime, &path, &writer, err));
    struct run_address *addresses = xcalloc(count, sizeof *addresses);
    size_t used = 0;
    for (size_t run = first; run < first + count; run++)
        used += mr_runs_address(&runtime->runs, runtime->world->rank, run, &addresses[used]);

    struct merge merge;
    mr_merge_init(&merge, runtime->world->link, &runtime->runs);
    int rc = mr_merge_begin(&merge, addresses, used, (struct key_range){ 0 }, 0, err);
    for (; rc >= 0 && merge.record; rc = mr_merge_advance(&merge, err))
        mr_spill_writer_add(writer, merge.record);
    mr_merge_end(&merge);
    mr_merge_release(&merge);
    free(addresses);

    struct error later;
    int written = mr_spill_writer_finish(writer, SLICE(""), rc < 0 ? &later : err);
    TRY(rc < 0 ? rc : written);
    runtime_count(runtime, "spills merged", count);
    return mr_spill_open(path, merged, err);
}

int mr_checkpoints_compact(struct runtime *runtime, struct error *err)
{
    struct runs *runs = &runtime->runs;
    size_t fan_in =
        MAX(runtime_merge_bytes(runtime) / 2 / runtime_block_bytes(runtime), MIN_FAN_IN);
    size_t limit = MAX(fan_in / runtime->world->size, MIN_RUNS_PER_RANK);
    if (runs->spill_count <= limit)
        return 0;
    /* First, so that the merged files do not come between those of a checkpoint. */
    mr_checkpoint_save_copy(runtime);
    for (size_t first = 0; runs->spill_count > limit; first++) {
        if (runs->spill_count - first < 2)
            first = 0;
        size_t count = MIN(MIN(fan_in, runs->spill_count - first), runs->spill_count - limit + 1);
        struct spill *merged;
        TRY(merge_spills(runtime, first, count, &merged, err));
        for (size_t run = first; run < first + count; run++)
            mr_spill_close(runs->spills[run]);
        runs->spills[first] = merged;
        runs->spill_count -= count - 1;
        memmove(runs->spills + first + 1, runs->spills + first + count,
                (runs->spill_count - first - 1) * sizeof(struct spill *));
    }
    return 0;
}

int mr_checkpoints_open(struct runtime *runtime, struct error *err)
{
    struct arena *arena = &runtime->arena;
    const char *scratch = runtime->options.scratch_folder;
    runtime->checkpoints = arena_calloc(arena, 1, sizeof *runtime->checkpoints);
    *runtime->checkpoints = (struct checkpoints){
        .folder = arena_printf(arena, "%s/%s" SPILLS_SUFFIX, scratch, runtime->work_name),
        .writer = arena_printf(arena, "%" PRId64 "-%d", clock_wall_ms(), runtime->world->rank),
        .saved_s = clock_monotonic_s(),
    };
    runtime->split_is_reused = arena_calloc(arena, runtime->plan.split_count, sizeof(bool));
    if (!runtime->options.fresh)
        return mr_checkpoints_adopt(runtime, err);
    mr_checkpoints_remove(runtime);
    return 0;
}

/* A rank removes its own files first, so that ranks which share a folder share this work too. */
void mr_checkpoints_remove(struct runtime *runtime)
{
    struct vfs *fs = vfs_system();
    struct error ignored;
    const struct checkpoints *self = runtime->checkpoints;
    for (uint32_t file = 0; file < self->next_file; file++)
        fs->remove(fs, mr_checkpoint_path(runtime, slice_from(self->writer), file), &ignored);
    vfs_remove_tree(fs, self->folder, &ignored);
}
