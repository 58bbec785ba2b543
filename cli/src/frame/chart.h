/* `--output chart`: an operation's values through time, drawn in the terminal. */
#ifndef CLI_CHART_H
#define CLI_CHART_H

#include "frame/operation.h"

/* Fails with ERR_USAGE if the operation's answer has no times. */
int cli_run_chart(const struct cli_call *call, const struct query_operation *operation,
                  struct error *err);

#endif
