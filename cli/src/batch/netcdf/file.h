/* Just enough of NetCDF-4, written with HDF5: libnetcdf would bring curl and some forty more
 * libraries into every batch command. The file is built in memory. A failure is remembered, and
 * reported by nc_finish. */
#ifndef CLI_NETCDF_FILE_H
#define CLI_NETCDF_FILE_H

#include <hdf5.h>

#include "base/buf.h"

/* NetCDF's own default for a missing double. */
#define NC_FILL 9.9692099683868690e+36

enum nc_type { NC_DOUBLE, NC_INT, NC_STRING };

struct nc_file {
    hid_t id;
    hid_t types[NC_STRING + 1];
    bool failed;
};

/* A variable, open until the file is finished. One that is named as its dimension is that too. */
struct nc_variable {
    hid_t id;
    enum nc_type type;
    hsize_t length; /* of its last dimension */
};

void nc_create(struct nc_file *file);

/* Appends the file's bytes to `out`, and closes it whatever the result. */
int nc_finish(struct nc_file *file, struct buf *out, struct error *err);

/* A dimension with these values as its coordinates, or with none if `values` is NULL. Strings are
 * given as an array of pointers. */
struct nc_variable nc_dimension(struct nc_file *file, const char *name, enum nc_type type,
                                size_t length, const void *values);

/* A variable on one dimension, or two. Doubles start out missing, and are compressed. */
struct nc_variable nc_variable(struct nc_file *file, const char *name, enum nc_type type,
                               const struct nc_variable *first, const struct nc_variable *second);

void nc_write(struct nc_file *file, struct nc_variable variable, const void *values);
/* One row of a variable on two dimensions. */
void nc_write_row(struct nc_file *file, struct nc_variable variable, size_t row,
                  const void *values);

/* `owner` is the id of a variable, or of the file. NULL or empty text sets nothing. */
void nc_attribute(struct nc_file *file, hid_t owner, const char *name, const char *text);

#endif
