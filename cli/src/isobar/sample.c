#include "weather/sample.h"
#include "frame/command.h"

static const struct param params[] = {
    { .name = "stations",
      .value = "N",
      .help = "How many stations; their ids count up from 90001",
      .type = PARAM_INTEGER,
      .fallback = "4",
      .min = 1,
      .max = WX_SAMPLE_MAX_STATIONS },
    { .name = "years",
      .value = "N",
      .help = "How many years, from 1961",
      .type = PARAM_INTEGER,
      .fallback = "60",
      .min = 1,
      .max = WX_SAMPLE_MAX_YEARS },
    { .name = "seed",
      .value = "S",
      .help = "Another seed gives other weather",
      .type = PARAM_INTEGER,
      .fallback = "1" },
    { .name = "rows",
      .value = "N",
      .help = "Only this many distinct rows, each station covering a stretch of the years",
      .type = PARAM_INTEGER,
      .min = 1,
      .max = INT64_MAX },
    { .name = "order",
      .value = "station|time|shuffled",
      .help = "The order of the lines",
      .type = PARAM_CHOICE,
      .fallback = "station" },
    { .name = "gaps",
      .value = "rare|common",
      .help = "Common gaps are like those of INMET's whole archive",
      .type = PARAM_CHOICE,
      .fallback = "rare" },
    { .name = "catalogue",
      .help = "Write the stations' names and positions instead",
      .type = PARAM_FLAG },
    { 0 },
};

static int run(const struct cli_call *call, struct error *err)
{
    const struct args *args = call->args;
    struct wx_sample sample = {
        .stations = (int)args_integer(args, "stations"),
        .years = (int)args_integer(args, "years"),
        .rows = (uint64_t)args_integer(args, "rows"),
        .seed = (uint64_t)args_integer(args, "seed"),
        .order = args_choice(args, "order"),
        .gaps = args_choice(args, "gaps"),
    };
    if (args_flag(args, "catalogue"))
        return wx_sample_write_catalogue(&sample, stdout, err);
    return wx_sample_write(&sample, stdout, err);
}

const struct cli_command command_sample = {
    .description = "Writes invented weather to stdout, as INMET exports that of its conventional "
                   "stations: three readings a day. As in real archives, there are gaps; one row "
                   "in a thousand is written twice; and one in a thousand holds an impossible "
                   "value. The same options always give the same file.",
    .examples = "isobar sample | isobar load -\n"
                "isobar sample --catalogue | isobar load -\n"
                "isobar sample --stations 265 --rows 12250000 --gaps common > archive.csv",
    .params = params,
    .run = run,
};
