#include "frame/operation.h"

#include <stdio.h>

#include "base/memory.h"
#include "frame/chart.h"
#include "query/schema.h"
#include "query/writer.h"

enum { OUTPUT_BYTES = 64 << 10 };

/* The choices begin in the order of `enum query_format`. */
const struct param cli_output_params[] = {
    { "output", "table|csv|json", "The form of the answer", PARAM_CHOICE, .fallback = "table" },
    { 0 },
};

enum { OUTPUT_CHART = QUERY_FORMAT_JSON + 1, OUTPUT_NETCDF };
static const struct param series_output_params[] = {
    { "output", "table|csv|json|chart|netcdf", "The form of the answer", PARAM_CHOICE,
      .fallback = "table" },
    { 0 },
};

bool cli_wants_netcdf(const struct cli_call *call)
{
    return args_choice(call->args, "output") == OUTPUT_NETCDF;
}

static int write_stdout(struct query_output *output, struct error *err)
{
    size_t size = output->text.size;
    output->text.size = 0;
    if (size && fwrite(output->text.data, 1, size, stdout) < size)
        return error_from_errno(err, "cannot write the output");
    return 0;
}

static int run_on_warehouse(const struct cli_call *call, const struct query_operation *operation,
                            struct query_result *result, struct error *err)
{
    struct query_call query = { call->args, .arena = call->arena, .result = result,
                                .context = operation->context };
    struct store *store = schema_store_open(call->root, &(struct store_options){ .brief = true });
    int rc = store_view_open(store, &query.view, err);
    if (rc >= 0)
        rc = query_run(operation, &query, err);
    store_view_close(query.view);
    store_close(store);
    return rc;
}

int cli_run_into(const struct cli_call *call, const struct query_operation *operation,
                 struct query_sink *sink, struct error *err)
{
    struct query_result result = { sink, .arena = call->arena };
    return run_on_warehouse(call, operation, &result, err);
}

int cli_run_operation(const struct cli_call *call, const struct query_operation *operation,
                      struct error *err)
{
    if (args_choice(call->args, "output") == OUTPUT_CHART)
        return cli_run_chart(call, operation, err);
    enum query_format format = args_choice(call->args, "output");
    struct query_output output = { .drain_bytes = OUTPUT_BYTES, .drain = write_stdout };
    struct query_result result = { query_writer_new(format, &output, call->arena),
                                   .arena = call->arena };
    setvbuf(stdout, NULL, _IONBF, 0);
    int rc = run_on_warehouse(call, operation, &result, err);
    if (rc >= 0)
        rc = write_stdout(&output, err);
    buf_release(&output.text);

    /* CSV has no place for notes. */
    for (const struct query_remark *remark = result.remarks; remark; remark = remark->next) {
        if (rc >= 0 && format == QUERY_FORMAT_CSV && !remark->name)
            cli_say(remark->text);
    }
    return rc;
}

static int run(const struct cli_call *call, struct error *err)
{
    const struct query_operation *operation = call->command->data;
    bool batch = cli_wants_netcdf(call);
    for (size_t i = 0; i < COUNT_OF(operation->batch_params) && operation->batch_params[i]; i++)
        batch |= args_given(call->args, operation->batch_params[i]);
    if (!batch)
        return cli_run_operation(call, operation, err);
    if (cli_run_batch_operation)
        return cli_run_batch_operation(call, operation, err);
    return cli_exec_sibling("isobar-batch", call->argv, err);
}

struct cli_command cli_command_of_operation(const struct query_operation *operation)
{
    return (struct cli_command){ .description = operation->description,
                                 .examples = operation->examples,
                                 .params = operation->params,
                                 .shared_params = operation->has_series ? series_output_params
                                                                        : cli_output_params,
                                 .data = operation,
                                 .run = run };
}
