#include "web/api.h"

#include "query/text.h"

/* The choices are in the order of `enum query_format`. */
const struct param api_params[] = {
    { "output", "table|csv|json", "The form of the answer", PARAM_CHOICE, .fallback = "json" },
    { 0 },
};

static const char *const content_types[] = {
    [QUERY_FORMAT_TABLE] = "text/plain; charset=utf-8",
    [QUERY_FORMAT_CSV] = "text/csv; charset=utf-8",
    [QUERY_FORMAT_JSON] = "application/json",
};

int api_answer(const struct web_call *call, const struct query_operation *operation,
               struct error *err)
{
    struct http_request *request = call->request;
    struct args args = { { operation->params, api_params }, call->arena, .remote = true };
    TRY(web_read_params(call, &args, err));
    enum query_format format = args_choice(&args, "output");
    request->content_type = content_types[format];
    /* A costly answer is short, and must not keep its turn while a slow client reads it. */
    if (operation->costly)
        request->output.drain = NULL;
    return web_run(call, operation, &args, query_writer_new(format, &request->output, call->arena),
                   err);
}

void api_write_error(struct http_request *request, int status, const char *message)
{
    request->status = status;
    request->content_type = content_types[QUERY_FORMAT_JSON];
    buf_add_text(&request->output.text, "{\"error\":");
    query_add_json(&request->output.text, slice_from(message));
    buf_add_text(&request->output.text, "}\n");
}
