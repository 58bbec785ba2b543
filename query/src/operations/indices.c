#include "weather/indices.h"

#include <strings.h>

#include "base/memory.h"
#include "base/suggest.h"
#include "climate/subject.h"

enum { DAILY_INPUTS = 3, MAX_COLUMNS = 2 + WX_INDEX_COUNT + DAILY_INPUTS };

static const enum wx_variable_id input_variables[DAILY_INPUTS] = {
    [WX_TX] = WX_MAX_TEMP, [WX_TN] = WX_MIN_TEMP, [WX_RR] = WX_PRECIPITATION
};

struct request {
    struct query_station station;
    bool monthly;
    const struct wx_index *indices[WX_INDEX_COUNT];
    int count;
    unsigned inputs; /* those that they need, as bits */
};

static unsigned inputs_of(const struct wx_index *index)
{
    return index->input == WX_DAILY_RANGE ? 1U << WX_TX | 1U << WX_TN : 1U << index->input;
}

static bool has_step(const struct wx_index *index, bool monthly)
{
    return index->steps & (monthly ? WX_MONTHLY : WX_YEARLY);
}

static void choose(struct request *request, const struct wx_index *index)
{
    for (int i = 0; i < request->count; i++)
        if (request->indices[i] == index)
            return;
    request->indices[request->count++] = index;
    request->inputs |= inputs_of(index);
}

static bool is_named(struct slice name, const char *candidate)
{
    return name.size == strlen(candidate) && !strncasecmp(name.data, candidate, name.size);
}

/* Chooses the index of that name, or returns the inputs, as bits, that the name stands for. */
static int read_name(struct request *request, struct slice name, struct error *err)
{
    struct suggestion near = { .typed = name };
    if (is_named(name, "temperature"))
        return 1 << WX_TX | 1 << WX_TN;
    for (int input = 0; input < DAILY_INPUTS; input++) {
        if (is_named(name, wx_variables[input_variables[input]].name))
            return 1 << input;
        suggest_consider(&near, wx_variables[input_variables[input]].name);
    }
    for (int i = 0; i < WX_INDEX_COUNT; i++) {
        if (is_named(name, wx_index_table[i].name)) {
            choose(request, &wx_index_table[i]);
            return 0;
        }
        suggest_consider(&near, wx_index_table[i].name);
    }
    return error_set(err, ERR_USAGE, "'%.*s' is no index, nor a variable that has any; try %s",
                     SLICE_ARGS(name),
                     near.best ? near.best : "max_temp, min_temp or precipitation");
}

/* Chooses the indices that `vars` names, and returns the inputs whose every index it asks for. */
static int read_names(const struct query_call *call, struct request *request, struct error *err)
{
    int inputs = 0;
    for (const char *const *list = args_list(call->args, "vars", NULL); *list; list++) {
        for (struct slice rest = slice_from(*list); rest.size;) {
            struct slice name = slice_trim(slice_cut(&rest, ','));
            int rc = name.size ? read_name(request, name, err) : 0;
            if (rc < 0)
                return error_prefix(err, rc, "%s", args_label(call->args, "vars"));
            inputs |= rc;
        }
    }
    return inputs;
}

/* Without `by`, naming SPI is enough to ask for months. */
static int read_step(const struct query_call *call, struct request *request, struct error *err)
{
    request->monthly = args_choice(call->args, "by") == 0;
    for (int i = 0; i < request->count && !args_given(call->args, "by"); i++)
        request->monthly |= !has_step(request->indices[i], false);
    for (int i = 0; i < request->count; i++)
        if (!has_step(request->indices[i], request->monthly))
            return error_set(err, ERR_USAGE, "%s: %s has no values by %s",
                             args_label(call->args, "vars"), request->indices[i]->name,
                             request->monthly ? "month" : "year");
    return 0;
}

static int read_request(const struct query_call *call, struct request *request, struct error *err)
{
    int whole = read_names(call, request, err);
    TRY(whole);
    TRY(read_step(call, request, err));
    TRY(climate_station(call, &request->station, err));
    bool everything = !whole && !request->count;
    for (int input = 0; everything && input < DAILY_INPUTS; input++)
        whole |= climate_observes(&request->station, input_variables[input]) << input;
    for (int i = 0; i < WX_INDEX_COUNT; i++) {
        const struct wx_index *index = &wx_index_table[i];
        if (has_step(index, request->monthly) && !(inputs_of(index) & ~(unsigned)whole))
            choose(request, index);
    }
    if (!request->count)
        return error_set(err, ERR_INPUT, "station %s has no daily extremes of temperature, or rain",
                         request->station.id);
    return 0;
}

static int read_days(const struct query_call *call, const struct request *request,
                     struct wx_indices **out, struct error *err)
{
    struct wx_series days[DAILY_INPUTS] = { 0 };
    struct wx_series months[DAILY_INPUTS];
    int count = 0;
    for (int input = 0; input < DAILY_INPUTS; input++) {
        enum wx_variable_id variable = input_variables[input];
        if (request->inputs >> input & 1) {
            TRY(climate_require(&request->station, variable, err));
            TRY(climate_read(call, &request->station, variable, QUERY_BY_DAY, QUERY_ALL_TIME,
                             &days[input], err));
            TRY(climate_read(call, &request->station, variable, QUERY_BY_MONTH, QUERY_ALL_TIME,
                             &months[count++], err));
        }
    }
    struct wx_base base;
    TRY(climate_base(call, months, count, &base, err));
    *out = wx_indices_new(days[WX_TX], days[WX_TN], days[WX_RR], base, call->arena);
    return 0;
}

/* Computes each index, and notes why any is blank, once for a run of indices with one reason. */
static void compute(const struct query_call *call, const struct request *request,
                    struct wx_indices *station, struct wx_series *values)
{
    const char *names = NULL;
    struct error reasons[2] = { 0 };
    for (int i = 0; i <= request->count; i++) {
        struct error *reason = &reasons[i % 2];
        const struct error *previous = &reasons[(i + 1) % 2];
        reason->message[0] = '\0';
        const struct wx_index *index = i < request->count ? request->indices[i] : NULL;
        bool blank =
            index && wx_indices_compute(station, index, request->monthly, &values[i], reason) < 0;
        if (names && strcmp(reason->message, previous->message) != 0) {
            query_note(call->result, "No %s: %s. %s or %s changes that.", names, previous->message,
                       args_label(call->args, "min-years"), args_label(call->args, "period"));
            names = NULL;
        }
        if (blank)
            names = names ? arena_printf(call->arena, "%s, %s", names, index->name) : index->name;
    }
}

static void state_rules(const struct query_call *call, const struct request *request)
{
    query_rule(call->result, "completeness",
               "a month is blank with over %d missing days; a year with over %d, or such a month",
               WX_INDEX_MONTH_GAPS, WX_INDEX_YEAR_GAPS);
    query_rule(call->result, "percentiles",
               "type 8, over 5-day windows of the base period, whose own years are bootstrapped");
    if (request->inputs >> WX_RR & 1)
        query_rule(
            call->result, "drought_index", "%s",
            request->monthly
                ? "SPI is blank unless every day is there, and its calendar month has enough base "
                  "years, 4 of them wet if it rained; -1, -1.5 and -2 begin moderate, severe and "
                  "extreme drought"
                : "SPI is given by month only");
}

static int write_legend(const struct query_call *call, const struct request *request,
                        struct error *err)
{
    static const struct query_column columns[] = { { .name = "index" }, { .name = "title" } };
    query_table(call->result, "indices", NULL, columns, COUNT_OF(columns));
    for (int i = 0; i < request->count; i++) {
        const struct query_cell cells[] = { query_text(request->indices[i]->name),
                                            query_text(request->indices[i]->title) };
        TRY(query_row(call->result, cells, err));
    }
    return 0;
}

static int run(const struct query_call *call, struct error *err)
{
    struct request request = { 0 };
    struct query_range range;
    struct wx_indices *station = NULL;
    TRY(query_arg_range(call, &range, err));
    TRY(read_request(call, &request, err));
    TRY(read_days(call, &request, &station, err));
    state_rules(call, &request);

    struct query_column columns[MAX_COLUMNS] = { { .name = "station" },
                                                 { .name = "time", .type = QUERY_TIME } };
    struct wx_series values[MAX_COLUMNS] = { 0 };
    int count = 2;
    compute(call, &request, station, values + count);
    for (int i = 0; i < request.count; i++)
        columns[count++] = (struct query_column){ request.indices[i]->name, QUERY_NUMBER,
                                                  request.indices[i]->unit };
    for (int input = 0; input < DAILY_INPUTS; input++) {
        if (request.inputs >> input & 1) {
            const char *name = wx_variables[input_variables[input]].name;
            values[count] = wx_indices_gaps(station, input, request.monthly);
            columns[count++] = (struct query_column){ arena_printf(call->arena, "%s_missing", name),
                                                      QUERY_NUMBER, "days" };
        }
    }

    enum query_resolution by = request.monthly ? QUERY_BY_MONTH : QUERY_BY_YEAR;
    struct wx_series times = wx_series_between(values[count - 1], climate_time_of(range.first, by),
                                               climate_time_of(range.last, by) + 1);
    query_table(call->result, "rows", NULL, columns, count);
    for (int time = times.first; time < wx_series_end(times); time++) {
        struct query_cell cells[MAX_COLUMNS] = { query_text(request.station.id),
                                                 query_text(climate_time_text(call, time, by)) };
        for (int i = 2; i < count; i++)
            cells[i] = query_real(wx_series_at(values[i], time), 2);
        TRY(query_row(call->result, cells, err));
    }
    return write_legend(call, &request, err);
}

static const struct param params[] = {
    QUERY_PARAM_STATION,
    { "vars", "A,B", "Indices, such as txx or spi3; or max_temp, min_temp or precipitation",
      .repeated = true },
    { "by", "month|year", "The step; by default a year, unless SPI is named",
      .type = PARAM_CHOICE },
    QUERY_PARAMS_RANGE,
    CLIMATE_PARAMS_BASE,
    { 0 },
};

const struct query_operation query_operation_indices = {
    .name = "indices",
    .summary = "ETCCDI indices of extremes, and the drought index SPI",
    .description = "From max_temp: txx, txn, su, id, tx90p, tx10p, wsdi. From min_temp: tnx, tnn, "
                   "tr, fd, tn90p, tn10p, csdi. From both: dtr. From precipitation: prcptot, sdii, "
                   "rx1day, rx5day, r10mm, r20mm, cdd, cwd, r95p, r99p, and by month spi1, spi3, "
                   "spi6 and spi12. VAR_missing counts the days without a value.",
    .examples = "isobar indices 83936 --vars txx,tx90p,rx5day --period 1961-1990 --min-years 15\n"
                "isobar indices 83936 --vars spi12 --min-years 15 --output chart",
    .params = params,
    .has_series = true,
    .run = run,
};
