/* Taking over an earlier run's checkpoints, on any number of ranks. The ranks share out the files
 * that they can see, verify them, and then agree on a set in which no split comes twice. */
#include <stdlib.h>

#include "checkpoint.h"
#include "split_log.h"

struct candidate {
    struct slice writer;
    uint32_t first_file, last_file;
    struct slice log;
};

struct search {
    struct runtime *runtime;
    struct candidate *candidates;
    size_t count, capacity;
};

static int add_name(void *context, const char *name, struct error *err)
{
    (void)err;
    write_string(context, slice_from(name));
    return 0;
}

static bool lists_name(struct slice names, struct slice name)
{
    for (struct reader in = reader_of(names); in.rest.size;)
        if (slice_equal(read_string(&in), name))
            return true;
    return false;
}

/* Of the ranks that see a file, one that its name picks looks after it. */
static bool is_mine(const struct runtime *runtime, struct slice all_names, struct slice name)
{
    const struct mr_world *world = runtime->world;
    int first = (int)(checksum64(name) % world->size), best = world->rank;
    struct reader in = reader_of(all_names);
    for (int rank = 0; rank < world->size; rank++) {
        struct slice names = read_string(&in);
        if ((rank + first) % world->size > (best + first) % world->size && lists_name(names, name))
            best = rank;
    }
    return best == world->rank;
}

static bool is_sound(struct runtime *runtime, const struct candidate *candidate)
{
    struct error ignored;
    bool sound = true;
    for (uint32_t file = candidate->first_file; sound && file <= candidate->last_file; file++) {
        struct spill *spill = NULL;
        sound = mr_spill_open(mr_checkpoint_path(runtime, candidate->writer, file), &spill,
                              &ignored) >= 0 &&
                mr_spill_verify(spill, &ignored) >= 0;
        mr_spill_close(spill);
    }
    return sound;
}

static void consider(struct search *search, struct slice name)
{
    struct runtime *runtime = search->runtime;
    struct slice rest = arena_copy(&runtime->arena, name);
    struct candidate candidate = { .writer = slice_cut(&rest, '.') };
    candidate.last_file = strtoul(rest.data, NULL, 10);

    struct error ignored;
    struct spill *spill;
    if (mr_spill_open(mr_checkpoint_path(runtime, candidate.writer, candidate.last_file), &spill,
                      &ignored) < 0)
        return;
    struct reader note = reader_of(arena_copy(&runtime->arena, spill->note));
    mr_spill_close(spill);
    candidate.first_file = read_varint(&note);
    candidate.log = note.rest;
    if (!note.overrun && is_sound(runtime, &candidate)) {
        ARRAY_RESERVE(search->candidates, search->capacity, search->count + 1);
        search->candidates[search->count++] = candidate;
    }
}

/* Marks the splits of a log as reused, unless any already is: runs that could not see each other's
 * files may have mapped a split twice. */
static bool claim_splits(struct runtime *runtime, struct slice log)
{
    struct split_entry entry;
    for (struct reader in = reader_of(log); split_log_next(&in, &entry);)
        if (entry.split >= runtime->plan.split_count || runtime->split_is_reused[entry.split])
            return false;
    for (struct reader in = reader_of(log); split_log_next(&in, &entry);)
        runtime->split_is_reused[entry.split] = true;
    return true;
}

static int adopt(struct runtime *runtime, const struct candidate *candidate, struct error *err)
{
    for (uint32_t file = candidate->first_file; file <= candidate->last_file; file++) {
        struct spill *spill;
        TRY(mr_spill_open(mr_checkpoint_path(runtime, candidate->writer, file), &spill, err));
        mr_runs_add_spill(&runtime->runs, spill);
    }
    buf_add(&runtime->log, candidate->log);
    runtime->checkpoints->saved_log_bytes = runtime->log.size;
    return 0;
}

/* Every rank sees every offer, and so comes to the same choice. */
static int choose_and_adopt(struct search *search, struct error *err)
{
    struct runtime *runtime = search->runtime;
    struct buf offers = { 0 }, all = { 0 };
    for (size_t i = 0; i < search->count; i++)
        write_string(&offers, search->candidates[i].log);
    mr_world_share(runtime->world, buf_slice(&offers), &all);

    int rc = 0;
    struct reader ranks = reader_of(buf_slice(&all));
    for (int rank = 0; rank < runtime->world->size; rank++) {
        struct reader logs = reader_of(read_string(&ranks));
        size_t own_count = rank == runtime->world->rank ? search->count : 0;
        for (size_t i = 0; logs.rest.size; i++)
            if (claim_splits(runtime, read_string(&logs)) && i < own_count && rc >= 0)
                rc = adopt(runtime, &search->candidates[i], err);
    }
    buf_release(&offers);
    buf_release(&all);
    return rc;
}

int mr_checkpoints_adopt(struct runtime *runtime, struct error *err)
{
    struct vfs *fs = vfs_system();
    struct error ignored;
    struct search search = { .runtime = runtime };
    struct buf names = { 0 }, all = { 0 };
    fs->list(fs, runtime->checkpoints->folder, add_name, &names, &ignored);
    mr_world_share(runtime->world, buf_slice(&names), &all);

    for (struct reader in = reader_of(buf_slice(&names)); in.rest.size;) {
        struct slice name = read_string(&in);
        if (is_mine(runtime, buf_slice(&all), name))
            consider(&search, name);
    }
    bool any_files = all.size > (size_t)runtime->world->size; /* an empty list takes one byte */
    int rc = any_files ? choose_and_adopt(&search, err) : 0;
    buf_release(&names);
    buf_release(&all);
    free(search.candidates);
    return rc;
}
