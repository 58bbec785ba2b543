/* The plan phase: rank 0 names the inputs and the work, and every rank learns them. */
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "journal.h"
#include "runtime.h"

enum { INPUT_BYTES_PER_HASH_PARTITION = 32 << 20, MAX_DEFAULT_HASH_PARTITIONS = 4096 };

static const double DEFAULT_CHECKPOINT_S = 5;
static const int64_t ABANDONED_AFTER_MS = INT64_C(7) * 24 * 3600 * 1000;
/* The combiner's table holds 32-bit offsets. */
static const uint64_t MAX_COMBINING_BYTES = UINT64_C(3) << 30;

static uint64_t physical_bytes(void)
{
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
}

static int complete_options(struct runtime *runtime, struct error *err)
{
    struct mr_options *options = &runtime->options;
    if (!options->scratch_folder)
        options->scratch_folder = options->jobs_folder;
    if (options->checkpoint_s <= 0)
        options->checkpoint_s = DEFAULT_CHECKPOINT_S;
    if (!options->memory_bytes)
        options->memory_bytes = MR_DEFAULT_MEMORY_BYTES;
    options->memory_bytes = MIN(options->memory_bytes, physical_bytes() / 2);
    if (runtime->job->combine)
        options->memory_bytes = MIN(options->memory_bytes, MAX_COMBINING_BYTES);

    if (options->memory_bytes < MR_MIN_MEMORY_BYTES)
        return error_set(err, ERR_USAGE, "a rank needs a memory budget of at least 1M");
    if (runtime->job->partitions > MR_MAX_PARTITIONS)
        return error_set(err, ERR_LIMIT, "a job may have at most %d partitions", MR_MAX_PARTITIONS);
    return 0;
}

static uint32_t count_hash_partitions(const struct runtime *runtime)
{
    if (runtime->job->partitioning != MR_BY_HASH)
        return 0;
    uint64_t by_size = runtime->plan.total_bytes / INPUT_BYTES_PER_HASH_PARTITION + 1;
    return runtime->job->partitions ? runtime->job->partitions
                                    : MIN(by_size, MAX_DEFAULT_HASH_PARTITIONS);
}

/* A digest of all that decides what the tasks produce. */
static const char *name_work(struct runtime *runtime)
{
    const struct mr_job *job = runtime->job;
    struct buf facts = { 0 };
    struct stat program = { 0 };
    char folder[PATH_MAX] = "";
    stat("/proc/self/exe", &program);
    buf_printf(&facts, "%s %s %" PRIu64 " %jd %d %" PRIu64 " %" PRIu64 " %d %" PRIu32 "\n",
               job->name, realpath(runtime->options.jobs_folder, folder) ? folder : "",
               mr_file_version(&program).low, (intmax_t)program.st_size, job->cr_ends_lines,
               job->block_bytes, job->split_bytes, job->partitioning, job->partitions);
    mr_plan_encode(&runtime->plan, false, &facts);
    struct digest digest = checksum128(buf_slice(&facts));
    buf_release(&facts);
    return arena_printf(&runtime->arena, "%016" PRIx64 "%016" PRIx64, digest.high, digest.low);
}

static int remove_if_abandoned(void *folder, const char *name, struct error *err)
{
    const char *suffix = strrchr(name, '.');
    if (!suffix || suffix - name != 2 * sizeof(struct digest) ||
        (strcmp(suffix, JOURNAL_SUFFIX) != 0 && strcmp(suffix, SPILLS_SUFFIX) != 0))
        return 0;
    struct vfs *fs = vfs_system();
    struct vfs_stat status;
    char *path = xasprintf("%s/%s", (const char *)folder, name);
    if (fs->stat(fs, path, &status, err) >= 0 &&
        clock_wall_ms() - status.modified_ms > ABANDONED_AFTER_MS)
        vfs_remove_tree(fs, path, err);
    free(path);
    return 0;
}

static void remove_abandoned_work(const char *folder)
{
    struct error ignored;
    vfs_system()->list(vfs_system(), folder, remove_if_abandoned, (void *)folder, &ignored);
}

static int plan_on_first_rank(struct runtime *runtime, struct error *err)
{
    const char *folder = runtime->options.jobs_folder;
    mr_progress_stage(runtime->progress, "plan", 0);
    TRY(runtime->job->plan(runtime->job->state, &runtime->plan, err));
    TRY(mr_history_begin(folder, &runtime->summary, &runtime->history_entry, err));
    if (strcmp(folder, runtime->options.scratch_folder) != 0)
        remove_abandoned_work(folder);
    runtime->work_name = name_work(runtime);
    return mr_journal_open(
        arena_printf(&runtime->arena, "%s/%s" JOURNAL_SUFFIX, folder, runtime->work_name),
        &runtime->journal, err);
}

static int share_plan(struct runtime *runtime, struct error *err)
{
    struct buf bytes = { 0 };
    if (runtime->world->rank == 0) {
        write_string(&bytes, slice_from(runtime->work_name));
        mr_plan_encode(&runtime->plan, true, &bytes);
    }
    mr_world_broadcast(runtime->world, &bytes);
    int rc = 0;
    if (runtime->world->rank > 0) {
        struct reader in = reader_of(buf_slice(&bytes));
        runtime->work_name = arena_copy(&runtime->arena, read_string(&in)).data;
        rc = mr_plan_decode(&runtime->plan, in.rest, err);
    }
    buf_release(&bytes);
    return rc;
}

int mr_plan_phase(struct runtime *runtime, struct error *err)
{
    int rc = complete_options(runtime, err);
    if (rc >= 0)
        remove_abandoned_work(runtime->options.scratch_folder);
    if (rc >= 0 && runtime->world->rank == 0)
        rc = plan_on_first_rank(runtime, err);
    TRY(mr_runtime_end_phase(runtime, rc, err));
    TRY(mr_runtime_end_phase(runtime, share_plan(runtime, err), err));

    mr_plan_cut_splits(&runtime->plan, runtime->job);
    /* So much input would push the spills, which are read again, out of the page cache. */
    runtime->reader.read_once =
        runtime->plan.total_bytes / runtime->world->network.node_count > physical_bytes() / 8;
    runtime->hash_partitions = count_hash_partitions(runtime);
    mr_buffer_init(&runtime->runs.buffer, runtime->options.memory_bytes);
    return 0;
}
