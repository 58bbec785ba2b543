#include "web/call.h"

#include "web/gate.h"

int web_status_of(int code)
{
    switch (code) {
    case ERR_USAGE:
    case ERR_LIMIT:
        return 400;
    case ERR_NOT_FOUND:
        return 404;
    case ERR_REFUSED:
        return 409;
    case ERR_INPUT:
        return 422;
    case WEB_ERR_BUSY:
        return 503;
    default:
        return 500;
    }
}

int web_read_params(const struct web_call *call, struct args *args, struct error *err)
{
    const struct http_request *request = call->request;
    for (size_t i = 0; i < request->query_count; i++) {
        const struct http_field *field = &request->query[i];
        if (!field->name.size && !field->value.size)
            continue;
        const struct param *param;
        TRY(args_find(args, field->name, &param, err));
        if (strlen(field->value.data) != field->value.size)
            return error_set(err, ERR_USAGE, "%s holds a zero byte", param->name);
        if (field->value.size || param->type == PARAM_FLAG || (param->required && !param->repeated))
            TRY(args_add(args, param, field->value.data, err));
    }
    return args_finish(args, err);
}

int web_run(const struct web_call *call, const struct query_operation *operation,
            const struct args *args, struct query_sink *sink, struct error *err)
{
    struct query_result result = { sink, .arena = call->arena };
    struct query_call query = { args,    call->view,         call->arena,
                                &result, operation->context, call->stations };
    if (!operation->costly)
        return query_run(operation, &query, err);

    if (!gate_enter(call->gate))
        return error_set(err, WEB_ERR_BUSY, "too many long computations are waiting; try again");
    int rc = http_stopping(call->request) ? error_set(err, WEB_ERR_BUSY, "the server is stopping")
                                          : query_run(operation, &query, err);
    gate_leave(call->gate);
    return rc;
}
