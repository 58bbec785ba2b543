#include "batch/ranks.h"

#include <fts.h>
#include <stdlib.h>
#include <sys/stat.h>

const struct param batch_params[] = {
    { "ranks", "N", "Processes to start (default: one a core, or fewer for a small input)",
      PARAM_INTEGER, .min = 1, .max = MR_MAX_LOCAL_RANKS },
    { "memory", "SIZE", "What each rank may hold before it spills to disk", PARAM_SIZE,
      .fallback = "512M" },
    { "scratch", "DIR", "Where ranks spill (default: $ISOBAR_SCRATCH, else in the warehouse)",
      .local = true },
    { "checkpoint", "SECONDS", "How often finished work is saved for a rerun", PARAM_NUMBER,
      .fallback = "5" },
    { "fresh", NULL, "Reuse nothing that an interrupted run left", PARAM_FLAG, .local = true },
    { 0 },
};

enum { MAX_TITLE_BYTES = 300 };

struct batch {
    const struct cli_call *call;
    batch_sizer *input_bytes;
    batch_body *run;
    struct mr_options options;
};

static const char *title_of(const struct cli_call *call)
{
    struct buf words = { 0 };
    char **word = call->argv + 1;
    for (; *word && words.size < MAX_TITLE_BYTES; word++)
        buf_printf(&words, "%s%s", words.size ? " " : "", *word);
    const char *title = arena_printf(call->arena, "%s%s", buf_text(&words), *word ? " ..." : "");
    buf_release(&words);
    return title;
}

static uint64_t measure(void *context)
{
    const struct batch *batch = context;
    return batch->input_bytes ? batch->input_bytes(batch->call) : 0;
}

static int run_rank(struct mr_world *world, void *context, struct error *err)
{
    const struct batch *batch = context;
    struct job_context job;
    int rc = job_context_init(&job, world, batch->call->root, &batch->options, err);
    if (rc >= 0)
        rc = batch->run(&job, batch->call, err);
    job_context_release(&job);
    return rc;
}

int batch_run(const struct cli_call *call, batch_sizer *input_bytes, batch_body *run,
              struct error *err)
{
    const struct args *args = call->args;
    const char *scratch =
        args_given(args, "scratch") ? args_text(args, "scratch") : getenv("ISOBAR_SCRATCH");
    struct batch batch = { call, input_bytes, run,
                           .options = { .scratch_folder = scratch && *scratch ? scratch : NULL,
                                        .title = title_of(call),
                                        .memory_bytes = args_integer(args, "memory"),
                                        .checkpoint_s = args_number(args, "checkpoint"),
                                        .fresh = args_flag(args, "fresh"),
                                        .progress = stderr } };
    if (batch.options.memory_bytes < MR_MIN_MEMORY_BYTES)
        return error_set(err, ERR_USAGE, "--memory must be at least 1M");
    if (!(batch.options.checkpoint_s > 0))
        return error_set(err, ERR_USAGE, "--checkpoint must be more than 0");
    struct mr_launch launch = { (int)args_integer(args, "ranks"), measure, run_rank, &batch };
    return mr_launch(&launch, err);
}

static uint64_t local_bytes(const char *path)
{
    uint64_t bytes = 0;
    char *roots[] = { (char *)(strcmp(path, "-") ? path : "/dev/stdin"), NULL };
    FTS *tree = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    for (FTSENT *entry; tree && (entry = fts_read(tree));)
        if (entry->fts_info == FTS_F)
            bytes += entry->fts_statp->st_size;
    if (tree)
        fts_close(tree);
    return bytes;
}

static uint64_t dfs_bytes(const struct dfs *dfs, const char *url)
{
    struct error ignored;
    char *path;
    if (!dfs || dfs_path_parse(url, &path, &ignored) < 0)
        return 0;
    uint64_t bytes = 0;
    const struct dfs_file *files;
    for (size_t i = 0, count = dfs_list(dfs, path, &files); i < count; i++)
        bytes += files[i].size_bytes;
    free(path);
    return bytes;
}

uint64_t batch_input_bytes(const struct cli_call *call, const char *const *paths)
{
    struct error ignored;
    struct dfs *dfs = NULL;
    uint64_t bytes = 0;
    for (; *paths; paths++) {
        if (dfs_is_url(*paths) && !dfs)
            dfs_open(arena_printf(call->arena, "%s/dfs", call->root), &(struct dfs_options){ 0 },
                     &dfs, &ignored);
        bytes += dfs_is_url(*paths) ? dfs_bytes(dfs, *paths) : local_bytes(*paths);
    }
    if (dfs)
        dfs_close(dfs);
    return bytes;
}
