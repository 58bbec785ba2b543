/* Isobar's variables in the words of the CF conventions. */
#ifndef CLI_NETCDF_CONVENTIONS_H
#define CLI_NETCDF_CONVENTIONS_H

#include "base/arena.h"

/* What is not known is NULL. */
struct cf_description {
    const char *long_name, *standard_name, *units, *cell_methods;
};

/* Describes a column, such as `max_temp` or `max_temp_days`, whose values each span `days`: 0 for
 * readings. */
struct cf_description cf_describe(const char *column, const char *unit, int days,
                                  struct arena *arena);

#endif
