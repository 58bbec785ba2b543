/* A job from start to end. Each phase ends with all ranks agreeing on its result, so they all
 * take the same path through this file. */
#include <stdlib.h>

#include "base/clock.h"
#include "checkpoint.h"
#include "journal.h"

/* Past this point a request to stop is too late. */
static int commit_phase(struct runtime *runtime, struct error *err)
{
    const struct mr_job *job = runtime->job;
    int rc = 0;
    if (runtime->world->rank == 0) {
        mr_progress_stage(runtime->progress, "commit", 0);
        size_t count = runtime->partitions.count;
        struct slice *reports = ARENA_ARRAY(&runtime->arena, struct slice, count);
        for (size_t i = 0; i < count; i++)
            reports[i] = mr_journal_read_result(runtime->journal, i, &runtime->summary.counters);
        if (job->commit)
            rc = job->commit(job->state, &(struct mr_reduced){ &runtime->mapped, reports, count },
                             err);
    }
    return mr_world_agree(runtime->world, rc, err);
}

static int run_phases(struct runtime *runtime, struct error *err)
{
    static int (*const phases[MR_PHASE_COUNT])(struct runtime *, struct error *) = {
        mr_plan_phase, mr_map_phase, mr_shuffle_phase, mr_reduce_phase, commit_phase
    };
    for (int phase = 0; phase < MR_PHASE_COUNT; phase++) {
        double start_s = clock_monotonic_s();
        int rc = phases[phase](runtime, err);
        runtime->summary.phase_s[phase] = clock_monotonic_s() - start_s;
        TRY(rc);
    }
    return 0;
}

static void gather_counters(struct runtime *runtime)
{
    struct buf mine = { 0 }, all = { 0 };
    mr_counters_write(&runtime->counters, &mine);
    mr_world_gather(runtime->world, buf_slice(&mine), &all);
    for (struct reader ranks = reader_of(buf_slice(&all)); ranks.rest.size;) {
        struct reader in = reader_of(read_string(&ranks));
        mr_counters_read(&runtime->summary.counters, &in);
    }
    buf_release(&mine);
    buf_release(&all);
}

/* A fault of the machine may pass. Any other failure would only come again. */
static void wind_up(struct runtime *runtime, int rc, const struct error *err)
{
    const struct mr_job *job = runtime->job;
    bool resumable = rc == ERR_IO;
    if (runtime->checkpoints && resumable)
        mr_checkpoint_save_copy(runtime);
    else if (runtime->checkpoints)
        mr_checkpoints_remove(runtime);
    gather_counters(runtime);
    mr_progress_stop(runtime->progress);

    if (rc < 0 && runtime->world->rank == 0 && job->abort)
        job->abort(job->state, resumable);
    mr_journal_close(runtime->journal, resumable);
    mr_line_reader_release(&runtime->reader);
    if (job->teardown)
        job->teardown(job->state);

    struct mr_summary *summary = &runtime->summary;
    summary->state = rc < 0 ? MR_FAILED : MR_SUCCEEDED;
    if (rc < 0) {
        free(summary->failure);
        summary->failure = xstrdup(err->message);
    }
    mr_history_end(runtime->history_entry, summary);
}

static void release(struct runtime *runtime)
{
    if (runtime->mapped.drafts)
        dfs_drafts_free(runtime->mapped.drafts);
    mr_schedule_close(runtime->schedule);
    mr_partitions_release(&runtime->partitions);
    free(runtime->catalog);
    buf_release(&runtime->verdict);
    mr_counters_release(&runtime->counters);
    buf_release(&runtime->log);
    mr_runs_release(&runtime->runs);
    buf_release(&runtime->receipt);
    mr_plan_release(&runtime->plan);
    arena_release(&runtime->arena);
}

static uint64_t progress_of(void *link)
{
    return mr_link_progress(link);
}

int mr_run(struct mr_world *world, const struct mr_job *job, const struct mr_options *options,
           struct mr_summary *summary, struct error *err)
{
    struct runtime runtime = {
        .world = world,
        .job = job,
        .options = *options,
        .alarm = ++world->jobs_begun,
        .plan.dfs = options->dfs,
        .reader = { .plan = &runtime.plan, .cr_ends_lines = job->cr_ends_lines },
        .summary = { .name = xstrdup(job->name),
                     .title = xstrdup(options->title ? options->title : job->name),
                     .failure = xstrdup(""),
                     .started_ms = clock_wall_ms(),
                     .ranks = world->size },
    };
    if (world->rank == 0)
        runtime.progress = mr_progress_start(options->progress, progress_of, world->link);

    int rc = run_phases(&runtime, err);
    wind_up(&runtime, rc, err);
    release(&runtime);
    if (!summary || world->rank > 0)
        mr_summary_release(&runtime.summary);
    if (summary)
        *summary = runtime.summary;
    return rc;
}
