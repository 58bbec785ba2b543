/* `--output netcdf`: an operation's values through time, as a CF timeSeries file on stdout. */
#ifndef CLI_NETCDF_EXPORT_H
#define CLI_NETCDF_EXPORT_H

#include "frame/operation.h"

int cli_run_netcdf(const struct cli_call *call, const struct query_operation *operation,
                   struct error *err);

#endif
