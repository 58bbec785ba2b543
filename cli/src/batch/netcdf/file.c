#include "batch/netcdf/file.h"

#include <hdf5_hl.h>
#include <stdio.h>

#include "base/memory.h"

enum { GROWTH_BYTES = 4 << 20, CHUNK_VALUES = 1 << 15 };

/* NetCDF lists things in the order in which they were made. */
static const unsigned IN_ORDER = H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED;

/* HDF5 refuses a negative id as it does any bad argument, so work may go on after a failure. */
static hid_t check(struct nc_file *file, hid_t result)
{
    file->failed |= result < 0;
    return result;
}

void nc_create(struct nc_file *file)
{
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    *file = (struct nc_file){ .types = { H5T_NATIVE_DOUBLE, H5T_NATIVE_INT32, H5Tcopy(H5T_C_S1) } };
    check(file, H5Tset_size(file->types[NC_STRING], H5T_VARIABLE));
    check(file, H5Tset_cset(file->types[NC_STRING], H5T_CSET_UTF8));

    hid_t creation = H5Pcreate(H5P_FILE_CREATE);
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    check(file, H5Pset_link_creation_order(creation, IN_ORDER));
    check(file, H5Pset_attr_creation_order(creation, IN_ORDER));
    check(file, H5Pset_obj_track_times(creation, false));
    check(file, H5Pset_fapl_core(access, GROWTH_BYTES, false));
    check(file, H5Pset_fclose_degree(access, H5F_CLOSE_STRONG));
    /* HDF5 first tries to open the name, so it is one that no file can have. */
    file->id = check(file, H5Fcreate("/dev/null/memory", H5F_ACC_TRUNC, creation, access));
    H5Pclose(access);
    H5Pclose(creation);
}

int nc_finish(struct nc_file *file, struct buf *out, struct error *err)
{
    check(file, H5Fflush(file->id, H5F_SCOPE_GLOBAL));
    ssize_t size = check(file, H5Fget_file_image(file->id, NULL, 0));
    if (size > 0 && check(file, H5Fget_file_image(file->id, buf_reserve(out, size), size)) > 0)
        out->size += size;
    H5Tclose(file->types[NC_STRING]);
    check(file, H5Fclose(file->id));
    return file->failed ? error_set(err, ERR_IO, "HDF5 could not build the NetCDF file") : 0;
}

static void put_attribute(struct nc_file *file, hid_t owner, const char *name, hid_t type,
                          const void *value)
{
    hid_t space = H5Screate(H5S_SCALAR);
    hid_t attribute = H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    check(file, H5Awrite(attribute, type, value));
    H5Aclose(attribute);
    H5Sclose(space);
}

void nc_attribute(struct nc_file *file, hid_t owner, const char *name, const char *text)
{
    if (!text || !*text)
        return;
    hid_t type = H5Tcopy(H5T_C_S1);
    check(file, H5Tset_size(type, strlen(text)));
    check(file, H5Tset_cset(type, H5T_CSET_UTF8));
    put_attribute(file, owner, name, type, text);
    H5Tclose(type);
}

static struct nc_variable create(struct nc_file *file, const char *name, enum nc_type type,
                                 int rank, const hsize_t *lengths)
{
    const double fill = NC_FILL;
    hid_t space = H5Screate_simple(rank, lengths, NULL);
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    check(file, H5Pset_attr_creation_order(creation, IN_ORDER));
    check(file, H5Pset_obj_track_times(creation, false));
    if (type == NC_DOUBLE)
        check(file, H5Pset_fill_value(creation, H5T_NATIVE_DOUBLE, &fill));
    if (type == NC_DOUBLE && rank == 2) {
        /* Not shuffled: readings repeat as whole values, which deflate finds by itself. */
        check(file, H5Pset_chunk(creation, 2, (hsize_t[]){ 1, MIN(lengths[1], CHUNK_VALUES) }));
        check(file, H5Pset_deflate(creation, 1));
    }
    hid_t id = check(file, H5Dcreate2(file->id, name, file->types[type], space, H5P_DEFAULT,
                                      creation, H5P_DEFAULT));
    if (type == NC_DOUBLE)
        put_attribute(file, id, "_FillValue", H5T_NATIVE_DOUBLE, &fill);
    H5Pclose(creation);
    H5Sclose(space);
    return (struct nc_variable){ id, type, lengths[rank - 1] };
}

struct nc_variable nc_dimension(struct nc_file *file, const char *name, enum nc_type type,
                                size_t length, const void *values)
{
    /* The words by which NetCDF knows a dimension without coordinates. */
    char bare[96];
    snprintf(bare, sizeof bare, "This is a netCDF dimension but not a netCDF variable.%10zu",
             length);
    struct nc_variable dimension = create(file, name, type, 1, (hsize_t[]){ length });
    check(file, H5DSset_scale(dimension.id, values ? name : bare));
    if (values)
        nc_write(file, dimension, values);
    return dimension;
}

struct nc_variable nc_variable(struct nc_file *file, const char *name, enum nc_type type,
                               const struct nc_variable *first, const struct nc_variable *second)
{
    const hsize_t lengths[] = { first->length, second ? second->length : 0 };
    struct nc_variable variable = create(file, name, type, second ? 2 : 1, lengths);
    check(file, H5DSattach_scale(variable.id, first->id, 0));
    if (second)
        check(file, H5DSattach_scale(variable.id, second->id, 1));
    return variable;
}

void nc_write(struct nc_file *file, struct nc_variable variable, const void *values)
{
    check(file,
          H5Dwrite(variable.id, file->types[variable.type], H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
}

void nc_write_row(struct nc_file *file, struct nc_variable variable, size_t row, const void *values)
{
    const hsize_t lengths[] = { 1, variable.length };
    hid_t memory = H5Screate_simple(2, lengths, NULL);
    hid_t part = H5Dget_space(variable.id);
    check(file,
          H5Sselect_hyperslab(part, H5S_SELECT_SET, (hsize_t[]){ row, 0 }, NULL, lengths, NULL));
    check(file,
          H5Dwrite(variable.id, file->types[variable.type], memory, part, H5P_DEFAULT, values));
    H5Sclose(part);
    H5Sclose(memory);
}
