/* The job behind `forecast --all`. */
#ifndef JOBS_FORECAST_H
#define JOBS_FORECAST_H

#include "base/args.h"
#include "jobs/context.h"

/* Collective. Fits every station as the arguments of the `forecast` operation say, and replaces
 * the `forecasts` table in one commit. */
int job_forecast(const struct job_context *context, const struct args *args, struct error *err);

#endif
