/* load, unload and rebuild: three ways into one job. */
#include <stdio.h>

#include "batch/ranks.h"
#include "jobs/load.h"
#include "query/text.h"

static struct load_request request_of(const struct cli_call *call)
{
    const struct args *args = call->args;
    struct load_request request = { .action = *(const enum load_action *)call->command->data };
    if (request.action == LOAD_REBUILD) {
        request.thresholds_path = args_text(args, "qc");
    } else if (request.action == LOAD_UNLOAD) {
        request.arguments = args_list(args, "source", NULL);
    } else {
        request.arguments = args_list(args, "path", NULL);
        request.format = args_text(args, "format");
        request.skip_bad_files = args_flag(args, "skip-bad-files");
        request.hints = (struct wx_hints){
            .station = args_text(args, "station"),
            .station_prefix = args_text(args, "station-prefix"),
            .units = WX_UNITS_METRIC + args_choice(args, "units"),
            .date_order = WX_DAY_FIRST + args_choice(args, "date-order"),
        };
    }
    return request;
}

static uint64_t work_bytes(const struct cli_call *call)
{
    struct load_request request = request_of(call);
    if (request.action == LOAD_FILES)
        return load_work_bytes(call->root, batch_input_bytes(call, request.arguments));
    return batch_input_bytes(call, (const char *const[]){ "dfs:" LOAD_ARCHIVE_FOLDER, NULL });
}

static int run_on_rank(const struct job_context *context, const struct cli_call *call,
                       struct error *err)
{
    struct load_request request = request_of(call);
    struct buf summary = { 0 }, safe = { 0 };
    int rc = job_load(context, &request, &summary, err);
    for (struct slice rest = buf_slice(&summary); rest.size; buf_add_char(&safe, '\n'))
        query_add_terminal(&safe, slice_cut(&rest, '\n'));
    fputs(buf_text(&safe), stderr);
    buf_release(&summary);
    buf_release(&safe);
    return rc;
}

static int run(const struct cli_call *call, struct error *err)
{
    return batch_run(call, work_bytes, run_on_rank, err);
}

static const struct param load_params[] = {
    { .name = "path",
      .value = "PATH",
      .help = "A file, a folder, a .zip, .gz or .zst, dfs:/PATH, or - for stdin",
      .positional = true,
      .required = true,
      .repeated = true },
    { .name = "station", .value = "ID", .help = "The station of files that do not name theirs" },
    { .name = "units",
      .value = "metric|us|tenths",
      .help = "The units of files that do not state theirs",
      .type = PARAM_CHOICE },
    { .name = "date-order",
      .value = "dmy|mdy",
      .help = "How to read a date like 01/02/2003",
      .type = PARAM_CHOICE },
    { .name = "station-prefix",
      .value = "TEXT",
      .help = "Put before every station id, to keep two agencies apart" },
    { .name = "format",
      .value = "NAME|FILE",
      .help = "A built-in format, or a format file of your own (default: recognised)" },
    { .name = "skip-bad-files",
      .help = "Load the other files if some cannot be understood",
      .type = PARAM_FLAG },
    { 0 },
};

const struct cli_command command_load = {
    .description = "Archives each file, checks its values, and adds them to the observations and "
                   "to the daily, monthly and yearly tables, all in one commit. "
                   "Where two lines give one value, the later wins. Loading the same content again "
                   "changes nothing.\n\n"
                   "Files of INMET, NOAA (GHCN-Daily, GSOD, ISD-Lite), DWD, Environment Canada, "
                   "KNMI and Open-Meteo are recognised, "
                   "and so is plain CSV under Isobar's variable names. A bad line is set aside, "
                   "and 'isobar sources --set-aside' lists it. "
                   "A file that is not understood fails the whole load.",
    .examples = "isobar load 83936.txt\n"
                "isobar load downloads/ 2019.zip\n"
                "isobar load --units us sitka_2018.csv\n"
                "mpirun -n 8 isobar load dfs:/raw",
    .params = load_params,
    .shared_params = batch_params,
    .data = &(const enum load_action){ LOAD_FILES },
    .run = run,
};

static const struct param unload_params[] = {
    { .name = "source",
      .value = "SOURCE",
      .help = "Its number or name in 'isobar sources', or the folder or zip that it came in",
      .positional = true,
      .required = true,
      .repeated = true },
    { 0 },
};

const struct cli_command command_unload = {
    .description = "Removes files from the archive, and makes the tables read as if they had never "
                   "been loaded.",
    .examples = "isobar unload 3\nisobar unload corrections.csv",
    .params = unload_params,
    .shared_params = batch_params,
    .data = &(const enum load_action){ LOAD_UNLOAD },
    .run = run,
};

static const struct param rebuild_params[] = {
    { .name = "qc",
      .value = "FILE",
      .help =
          "Thresholds that differ from the built-in ones; the warehouse keeps the file as qc.ini" },
    { 0 },
};

const struct cli_command command_rebuild = {
    .description = "Makes the weather tables again from the archive alone, with the thresholds of "
                   "quality control in the warehouse's qc.ini, if it has one. "
                   "Other tables are left as they are.",
    .examples = "isobar rebuild\nisobar rebuild --qc stricter.ini",
    .params = rebuild_params,
    .shared_params = batch_params,
    .data = &(const enum load_action){ LOAD_REBUILD },
    .run = run,
};
