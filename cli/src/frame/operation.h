/* The read operations of query/, as commands. */
#ifndef CLI_OPERATION_H
#define CLI_OPERATION_H

#include "frame/command.h"
#include "query/operation.h"

/* The `output` option, which cli_run_operation reads. */
extern const struct param cli_output_params[];

/* The command's `data` is the operation. */
struct cli_command cli_command_of_operation(const struct query_operation *operation);

/* Runs an operation on the call's warehouse, into any sink. */
int cli_run_into(const struct cli_call *call, const struct query_operation *operation,
                 struct query_sink *sink, struct error *err);

/* Runs an operation, which need not be a listed one, and prints it as `output` says. */
int cli_run_operation(const struct cli_call *call, const struct query_operation *operation,
                      struct error *err);

/* Whether `output` asks for what only the batch program can write. */
bool cli_wants_netcdf(const struct cli_call *call);

/* Defined by the batch program only: runs the operations that ask for its libraries. */
int cli_run_batch_operation(const struct cli_call *call, const struct query_operation *operation,
                            struct error *err) __attribute__((weak));

#endif
