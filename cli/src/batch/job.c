/* isobar job: the general MapReduce jobs. */
#include <inttypes.h>

#include "batch/ranks.h"
#include "jobs/general.h"
#include "query/text.h"

/* clang-format off */
#define INPUT_PARAMS \
    { "in", "IN", "A file, folder, archive, dfs:/PATH, table:NAME, or - for stdin", \
      .positional = true, .required = true }, \
    { "start", "KEY", .help = "Of a table, the rows from this key" }, \
    { "stop", "KEY", .help = "Of a table, the rows before this key" }, \
    { "prefix", "KEY", .help = "Of a table, the rows whose keys begin so" }

#define FILE_PARAMS \
    INPUT_PARAMS, \
    { "out", "OUT", "The folder to make, or dfs:/PATH", .positional = true, .required = true }, \
    { "overwrite", NULL, "Replace an earlier job's OUT", .type = PARAM_FLAG }
/* clang-format on */

static const struct param file_params[] = { FILE_PARAMS, { 0 } };

static const struct param grep_params[] = {
    FILE_PARAMS,
    { "pattern", "PATTERN", "A Perl-compatible regular expression", .positional = true,
      .required = true },
    { "ignore-case", NULL, "Match capitals and small letters alike", PARAM_FLAG, .letter = 'i' },
    { "invert", NULL, "Keep the lines that do not match", PARAM_FLAG, .letter = 'v' },
    { 0 },
};

static const struct param stream_params[] = {
    FILE_PARAMS,
    { "mapper", "CMD", .help = "Reads lines and writes KEY<tab>VALUE (default: as cat)" },
    { "reducer", "CMD", .help = "Reads KEY<tab>VALUE in order of key (default: as cat)" },
    { "reducers", "N", "Partitions (default: one for each 32M of input)", PARAM_INTEGER, .min = 1,
      .max = MR_MAX_PARTITIONS },
    { "split", "SIZE", "How much one run of the mapper reads", PARAM_SIZE, .fallback = "16M" },
    { 0 },
};

static const struct param importtsv_params[] = {
    INPUT_PARAMS,
    { "table", "TABLE", "The table, which is made if it is absent", .positional = true,
      .required = true },
    { "columns", "LIST", "What the fields are: HBASE_ROW_KEY,FAMILY:QUALIFIER,...",
      .required = true },
    { "separator", "CHAR", .help = "What is between fields (default: a tab)" },
    { "header", NULL, "Skip the first line of each file", .type = PARAM_FLAG },
    { "skip-bad-lines", NULL, "Count bad lines instead of failing", .type = PARAM_FLAG },
    { 0 },
};

static struct slice key_option(const struct args *args, const char *name)
{
    return args_given(args, name) ? slice_from(args_text(args, name)) : SLICE("");
}

static struct job_source source_of(const struct args *args)
{
    return (struct job_source){ args_text(args, "in"),
                                { key_option(args, "start"), key_option(args, "stop"),
                                  key_option(args, "prefix") } };
}

static struct job_files files_of(const struct args *args)
{
    return (struct job_files){ source_of(args),
                               { args_text(args, "out"), args_flag(args, "overwrite") } };
}

static int run_sort(const struct job_context *context, const struct args *args,
                    struct mr_summary *summary, struct error *err)
{
    struct job_files files = files_of(args);
    return job_sort(context, &files, summary, err);
}

static int run_wordcount(const struct job_context *context, const struct args *args,
                         struct mr_summary *summary, struct error *err)
{
    struct job_files files = files_of(args);
    return job_wordcount(context, &files, summary, err);
}

static int run_grep(const struct job_context *context, const struct args *args,
                    struct mr_summary *summary, struct error *err)
{
    struct job_files files = files_of(args);
    struct grep_options options = { args_text(args, "pattern"), args_flag(args, "ignore-case"),
                                    args_flag(args, "invert") };
    return job_grep(context, &files, &options, summary, err);
}

static int run_stream(const struct job_context *context, const struct args *args,
                      struct mr_summary *summary, struct error *err)
{
    struct job_files files = files_of(args);
    struct stream_options options = { args_text(args, "mapper"), args_text(args, "reducer"),
                                      args_integer(args, "reducers"), args_integer(args, "split") };
    return job_stream(context, &files, &options, summary, err);
}

static int run_importtsv(const struct job_context *context, const struct args *args,
                         struct mr_summary *summary, struct error *err)
{
    const char *separator = args_text(args, "separator"), *table = args_text(args, "table");
    if (!separator || !strcmp(separator, "\\t"))
        separator = "\t";
    if (strlen(separator) != 1)
        return error_set(err, ERR_USAGE, "--separator must be one ASCII character");
    struct job_source in = source_of(args);
    struct importtsv_options options = { job_table_name(table) ? job_table_name(table) : table,
                                         args_text(args, "columns"), *separator,
                                         args_flag(args, "header"),
                                         args_flag(args, "skip-bad-lines") };
    return job_importtsv(context, &in, &options, summary, err);
}

struct job_command {
    int (*run)(const struct job_context *context, const struct args *args,
               struct mr_summary *summary, struct error *err);
    uint64_t cost; /* of a byte of input, where sorting one costs 1 */
};

static void print_summary(const struct mr_summary *summary)
{
    struct buf text = { 0 };
    for (size_t i = 0; i < summary->counters.count; i++) {
        buf_printf(&text, "%14" PRId64 "  ", summary->counters.items[i].value);
        query_add_terminal(&text, slice_from(summary->counters.items[i].name));
        buf_add_char(&text, '\n');
    }
    mr_summary_describe(summary, &text);
    fputs(buf_text(&text), stderr);
    buf_release(&text);
}

static int run_on_rank(const struct job_context *context, const struct cli_call *call,
                       struct error *err)
{
    const struct job_command *command = call->command->data;
    struct mr_summary summary = { 0 };
    int rc = command->run(context, call->args, &summary, err);
    if (rc >= 0 && mr_world_rank(context->world) == 0)
        print_summary(&summary);
    mr_summary_release(&summary);
    return rc;
}

static uint64_t work_bytes(const struct cli_call *call)
{
    const struct job_command *command = call->command->data;
    const char *paths[] = { args_text(call->args, "in"), NULL };
    /* Tables are packed so tightly that nearly any is worth every core. */
    return job_table_name(*paths) ? UINT64_MAX : command->cost * batch_input_bytes(call, paths);
}

static int run(const struct cli_call *call, struct error *err)
{
    return batch_run(call, work_bytes, run_on_rank, err);
}

#define JOB(job, its_params, its_cost)                                               \
    .name = #job, .params = (its_params), .shared_params = batch_params, .run = run, \
    .data = &(const struct job_command)                                              \
    {                                                                                \
        run_##job, its_cost                                                          \
    }

static const struct cli_command jobs[] = {
    { JOB(sort, file_params, 1), .summary = "Sort lines by their bytes",
      .description = "The parts, joined in order, are what LC_ALL=C sort would write.",
      .examples = "isobar job sort lines.txt sorted --memory 256M" },
    { JOB(wordcount, file_params, 2), .summary = "Count words",
      .description = "Writes WORD<tab>COUNT in byte order. Words are separated by white space.",
      .examples = "isobar job wordcount books counts" },
    { JOB(grep, grep_params, 1), .summary = "Keep the lines that match",
      .description = "The lines stay in the order of the input.",
      .examples = "isobar job grep table:daily hot 'max_temp\\t4\\d' --prefix 83936" },
    { JOB(stream, stream_params, 8), .summary = "Run your own commands as map and reduce",
      .description = "The commands speak Hadoop Streaming's line protocol. A line on their stderr "
                     "such as reporter:counter:GROUP,NAME,1 adds to a counter.",
      .examples = "isobar job stream logs hosts --mapper \"cut -d' ' -f1\" --reducer 'uniq -c'" },
    { JOB(importtsv, importtsv_params, 4), .summary = "Bulk-load delimited lines into a table",
      .description = "An empty field is no cell. Where lines give the same cell, the later wins. "
                     "Quotes have no meaning.",
      .examples = "isobar job importtsv towns.tsv towns --columns HBASE_ROW_KEY,d:name,d:people" },
    { 0 },
};

const struct cli_command command_job = {
    .description = "A job writes the files OUT/part-00000 and on, which appear together once all "
                   "are complete. A job that was interrupted reuses its finished work when it is "
                   "run again.",
    .subcommands = jobs,
};
