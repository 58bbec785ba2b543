/* The methods that change rows. */
#include "thrift/call.h"
#include "thrift/results.h"

static int64_t timestamp_of(const struct thrift_call *call)
{
    return thrift_integer(call->arguments[call->method->timestamp], STORE_NOW);
}

static struct store_column column_of(struct thrift_value name)
{
    return store_column_parse(thrift_string(name));
}

/* Mutation { 1: isDelete, 2: column, 3: value } */
static int read_cell(struct thrift_value value, int64_t timestamp, struct store_cell *out,
                     struct error *err)
{
    struct thrift_struct mutation = thrift_struct(value);
    struct store_column column = column_of(mutation.fields[2]);
    if (thrift_integer(mutation.fields[1], false))
        return gateway_delete_marker(column, timestamp, out, err);
    *out = (struct store_cell){ column.family, column.qualifier, thrift_string(mutation.fields[3]),
                                timestamp, STORE_PUT };
    return 0;
}

static int read_mutation(struct thrift_call *call, struct thrift_value row,
                         struct thrift_value changes, struct store_mutation *out, struct error *err)
{
    struct thrift_list list = thrift_list(changes);
    struct store_cell *cells = ARENA_ARRAY(call->arena, struct store_cell, list.count);
    *out = (struct store_mutation){ thrift_string(row), cells, list.count };
    int64_t timestamp = timestamp_of(call);
    while (list.count)
        TRY(read_cell(thrift_next(&list), timestamp, cells++, err));
    return 0;
}

static int mutate_row(struct thrift_call *call, struct error *err)
{
    struct store_mutation mutation;
    TRY(read_mutation(call, call->arguments[2], call->arguments[3], &mutation, err));
    return store_mutate(call->gateway->store, call->table, &mutation, 1, err);
}

/* BatchMutation { 1: row, 2: mutations } */
static int mutate_rows(struct thrift_call *call, struct error *err)
{
    struct thrift_list list = thrift_list(call->arguments[2]);
    struct store_mutation *mutations = ARENA_ARRAY(call->arena, struct store_mutation, list.count);
    size_t count = 0;
    while (list.count) {
        struct thrift_struct batch = thrift_struct(thrift_next(&list));
        TRY(read_mutation(call, batch.fields[1], batch.fields[2], &mutations[count++], err));
    }
    return store_mutate(call->gateway->store, call->table, mutations, count, err);
}

/* Deletes a column or a family, or for a method that takes neither, the row. */
static int delete_all(struct thrift_call *call, struct error *err)
{
    struct store_cell marker = { .timestamp = timestamp_of(call), .type = STORE_DELETE_FAMILY };
    if (call->method->columns)
        TRY(gateway_delete_marker(column_of(call->arguments[call->method->columns]),
                                  marker.timestamp, &marker, err));
    struct store_mutation mutation = { thrift_string(call->arguments[2]), &marker, 1 };
    return store_mutate(call->gateway->store, call->table, &mutation, 1, err);
}

/* The arguments are 1: table, 2: row, 3: column, 5: the expected value, 6: a Mutation. */
static int check_and_put(struct thrift_call *call, struct error *err)
{
    struct store_column column = column_of(call->arguments[3]);
    struct store_condition condition = { column.family, column.qualifier,
                                         thrift_string(call->arguments[5]) };
    struct store_cell cell;
    TRY(read_cell(call->arguments[6], STORE_NOW, &cell, err));
    struct store_mutation mutation = { thrift_string(call->arguments[2]), &cell, 1 };
    int done =
        store_check_and_mutate(call->gateway->store, call->table, &condition, &mutation, err);
    TRY(done);
    thrift_integer_field(call->reply, THRIFT_BOOL, 0, done);
    return 0;
}

/* ---- Counters and appends ---- */

/* A TIncrement and atomicIncrement's arguments are both 1: table, 2: row, 3: column, 4: amount. */
static int add_to_counter(struct thrift_call *call, const struct thrift_value *fields,
                          int64_t *total, struct error *err)
{
    const char *table;
    TRY(thrift_table_name(call, fields[1], &table, err));
    struct store_column column = column_of(fields[3]);
    int64_t amount = thrift_integer(fields[4], 0);
    if (amount) /* clients read a counter by adding 0 */
        TRY(gateway_check_writable(call->gateway, err));
    return store_increment(call->gateway->store, table, thrift_string(fields[2]), column.family,
                           column.qualifier, amount, total, err);
}

static int atomic_increment(struct thrift_call *call, struct error *err)
{
    int64_t total;
    TRY(add_to_counter(call, call->arguments, &total, err));
    thrift_integer_field(call->reply, THRIFT_I64, 0, total);
    return 0;
}

/* Argument 1 is one TIncrement, or a list of them. */
static int increment(struct thrift_call *call, struct error *err)
{
    int64_t total;
    for (struct thrift_list list = thrift_list(call->arguments[1]); list.count;) {
        struct thrift_struct one = thrift_struct(thrift_next(&list));
        TRY(add_to_counter(call, one.fields, &total, err));
    }
    return 0;
}

/* TAppend { 1: table, 2: row, 3: columns, 4: values } */
static int append(struct thrift_call *call, struct error *err)
{
    struct thrift_struct request = thrift_struct(call->arguments[1]);
    struct thrift_list columns = thrift_list(request.fields[3]);
    struct thrift_list values = thrift_list(request.fields[4]);
    TRY(thrift_table_name(call, request.fields[1], &call->table, err));
    if (columns.count != values.count)
        return error_set(err, ERR_USAGE, "An append needs as many values as columns");

    size_t count = columns.count;
    struct store_cell *cells = ARENA_ARRAY(call->arena, struct store_cell, count);
    for (size_t i = 0; i < count; i++) {
        struct store_column column = column_of(thrift_next(&columns));
        cells[i] = (struct store_cell){ column.family, column.qualifier,
                                        .value = thrift_string(thrift_next(&values)) };
    }
    TRY(store_update(call->gateway->store, call->table, thrift_string(request.fields[2]),
                     STORE_APPEND, cells, count, call->arena, err));
    thrift_cells_result(call->reply, cells, count);
    return 0;
}

enum { MUTATES = THRIFT_WRITES | THRIFT_THROWS_ILLEGAL };

const struct thrift_method thrift_write_methods[] = {
    { "mutateRows", mutate_rows, .flags = MUTATES },
    { "mutateRowsTs", mutate_rows, MUTATES, .timestamp = 3 },
    { "mutateRow", mutate_row, .flags = MUTATES },
    { "mutateRowTs", mutate_row, MUTATES, .timestamp = 4 },
    { "deleteAll", delete_all, THRIFT_WRITES, .columns = 3 },
    { "deleteAllTs", delete_all, THRIFT_WRITES, .columns = 3, .timestamp = 4 },
    { "deleteAllRow", delete_all, .flags = THRIFT_WRITES },
    { "deleteAllRowTs", delete_all, THRIFT_WRITES, .timestamp = 3 },
    { "checkAndPut", check_and_put, .flags = MUTATES },
    { "atomicIncrement", atomic_increment, .flags = THRIFT_THROWS_ILLEGAL },
    { "increment", increment, .flags = THRIFT_WRITES },
    { "incrementRows", increment, .flags = THRIFT_WRITES },
    { "append", append, .flags = THRIFT_WRITES },
    { 0 },
};
