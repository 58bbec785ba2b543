/* line_lengths RANKS FILE...: how many lines there are of each length. */
#include <arpa/inet.h>
#include <inttypes.h>
#include <stdlib.h>

#include <base/bytes.h>
#include <mapreduce/job.h>

/* Rank 0 names the inputs. The state is the list of paths. */
static int plan(void *state, struct mr_plan *plan, struct error *err)
{
    for (char **path = state; *path; path++)
        TRY(mr_plan_add(plan, &(struct mr_input){ .path = *path }, err));
    return 0;
}

/* Keys sort by their bytes, so a number goes in big-endian. */
static int map(void *state, struct mr_task *task, const struct mr_block *block, struct error *err)
{
    (void)state, (void)err;
    const uint64_t one = 1;
    for (struct slice rest = block->lines; rest.size;) {
        uint32_t length = htonl(slice_cut(&rest, '\n').size);
        mr_emit(task, slice_of(&length, sizeof length), slice_of(&one, sizeof one));
    }
    return 0;
}

/* Adds counts up as they are emitted, so that little is left to shuffle. */
static bool combine(void *state, char *into, size_t size, struct slice value)
{
    (void)state, (void)size;
    store_u64(into, load_u64(into) + load_u64(value.data));
    return true;
}

/* The result is small, so it goes to rank 0 as the partition's report. */
static int reduce(void *state, struct mr_task *task, const struct mr_partition *partition,
                  struct error *err)
{
    (void)state, (void)partition;
    struct slice key, value;
    int rc;
    while ((rc = mr_next_key(task, &key, err)) > 0) {
        uint64_t lines = 0;
        while ((rc = mr_next_value(task, &value, err)) > 0)
            lines += load_u64(value.data);
        TRY(rc);
        buf_printf(mr_task_report(task), "%" PRIu32 "\t%" PRIu64 "\n", ntohl(load_u32(key.data)),
                   lines);
    }
    return rc;
}

static int commit(void *state, const struct mr_reduced *reduced, struct error *err)
{
    (void)state;
    for (size_t i = 0; i < reduced->partition_count; i++)
        printf("%.*s", SLICE_ARGS(reduced->reports[i]));
    return fflush(stdout) == 0 ? 0 : error_from_errno(err, "stdout");
}

static int run(struct mr_world *world, void *paths, struct error *err)
{
    const struct mr_job job = { .name = "line_lengths",
                                .state = paths,
                                .plan = plan,
                                .map = map,
                                .combine = combine,
                                .reduce = reduce,
                                .commit = commit };
    const struct mr_options options = { .jobs_folder = "line_lengths.jobs", .progress = stderr };
    return mr_run(world, &job, &options, NULL, err);
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: line_lengths RANKS FILE...\n", stderr);
        return 2;
    }
    struct mr_launch launch = { .ranks = (int)strtol(argv[1], NULL, 10),
                                .run = run,
                                .context = argv + 2 };
    struct error err;
    if (mr_launch(&launch, &err) >= 0)
        return 0;
    fprintf(stderr, "line_lengths: %s\n", err.message);
    return 1;
}
