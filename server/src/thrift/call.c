#include "thrift/call.h"

#include "base/memory.h"

/* The ids of a reply's exceptions, and the kinds of Thrift's own. */
enum { IO_ERROR = 1, ILLEGAL_ARGUMENT = 2, ALREADY_EXISTS = 3 };
enum { UNKNOWN_METHOD = 1, INVALID_MESSAGE_TYPE = 2, PROTOCOL_ERROR = 7 };

static void begin_answer(struct buf *reply, const struct thrift_message *request,
                         enum thrift_kind kind)
{
    reply->size = 0;
    thrift_begin(reply, &(struct thrift_message){ request->framed, kind, request->name,
                                                  .sequence = request->sequence });
}

static void write_application_error(struct buf *reply, const struct thrift_message *request,
                                    int kind, const char *reason)
{
    begin_answer(reply, request, THRIFT_EXCEPTION);
    thrift_string_field(reply, 1, slice_from(reason));
    thrift_integer_field(reply, THRIFT_I32, 2, kind);
    thrift_finish(reply, request->framed);
}

void thrift_refuse(struct buf *reply, const struct thrift_message *request, const char *reason)
{
    write_application_error(reply, request, PROTOCOL_ERROR, reason);
}

static const struct thrift_method *find_method(struct slice name)
{
    static const struct thrift_method *const tables[] = { thrift_read_methods, thrift_write_methods,
                                                          thrift_table_methods };
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const struct thrift_method *method = tables[i]; method->name; method++)
            if (slice_equal(name, slice_from(method->name)))
                return method;
    return NULL;
}

int thrift_table_name(struct thrift_call *call, struct thrift_value value, const char **out,
                      struct error *err)
{
    return gateway_table_name(thrift_string(value), call->arena, out, err);
}

static int run(struct thrift_call *call, struct error *err)
{
    TRY(thrift_table_name(call, call->arguments[1], &call->table, err));
    if (call->method->flags & THRIFT_WRITES)
        TRY(gateway_check_writable(call->gateway, err));
    call->view = NULL;
    if (call->method->flags & THRIFT_READS)
        TRY(store_view_open(call->gateway->store, &call->view, err));
    int rc = call->method->run(call, err);
    store_view_close(call->view);
    return rc;
}

static uint8_t exception_id(const struct thrift_method *method, int rc)
{
    if (rc == ERR_EXISTS && method->flags & THRIFT_THROWS_EXISTS)
        return ALREADY_EXISTS;
    bool illegal = rc == ERR_USAGE || rc == ERR_LIMIT;
    return illegal && method->flags & THRIFT_THROWS_ILLEGAL ? ILLEGAL_ARGUMENT : IO_ERROR;
}

void thrift_answer(struct thrift_call *call, const struct thrift_message *request)
{
    struct error err;
    call->request_bytes = request->size;
    call->method = find_method(request->name);
    struct thrift_struct arguments = request->body;
    arguments.fields[0] = (struct thrift_value){ 0 }; /* the id of what a method does not take */
    call->arguments = arguments.fields;
    if (request->kind != THRIFT_CALL) {
        write_application_error(call->reply, request, INVALID_MESSAGE_TYPE, "Expected a call");
        return;
    }
    if (!call->method) {
        error_set(&err, ERR_USAGE, "Invalid method name: '%.*s'", SLICE_ARGS(request->name));
        write_application_error(call->reply, request, UNKNOWN_METHOD, err.message);
        return;
    }

    begin_answer(call->reply, request, THRIFT_REPLY);
    int rc = run(call, &err);
    if (rc < 0) {
        begin_answer(call->reply, request, THRIFT_REPLY);
        thrift_put_field(call->reply, THRIFT_STRUCT, exception_id(call->method, rc));
        thrift_string_field(call->reply, 1, slice_from(err.message));
        thrift_put_stop(call->reply);
    }
    thrift_finish(call->reply, request->framed);
}
