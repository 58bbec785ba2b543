#include "hdf5_driver.h"

#include <pthread.h>
#include <stdlib.h>
#if H5_VERSION_GE(1, 13, 2)
#include <H5FDdevelop.h>
#endif

#include "base/memory.h"

struct driver_file {
    H5FD_t base;
    struct hdf5_sink *sink;
    haddr_t allocated_bytes;
};

static struct hdf5_sink *sink_of(const H5FD_t *file)
{
    return ((const struct driver_file *)file)->sink;
}

static H5FD_t *driver_open(const char *name, unsigned flags, hid_t access, haddr_t max_address)
{
    (void)name, (void)flags, (void)max_address;
    struct driver_file *file = xcalloc(1, sizeof *file);
    file->sink = *(struct hdf5_sink *const *)H5Pget_driver_info(access);
    return &file->base;
}

static herr_t driver_close(H5FD_t *file)
{
    free(file);
    return 0;
}

static haddr_t driver_get_allocated(const H5FD_t *file, H5FD_mem_t type)
{
    (void)type;
    return ((const struct driver_file *)file)->allocated_bytes;
}

static herr_t driver_set_allocated(H5FD_t *file, H5FD_mem_t type, haddr_t bytes)
{
    (void)type;
    ((struct driver_file *)file)->allocated_bytes = bytes;
    return 0;
}

static haddr_t driver_get_size(const H5FD_t *file, H5FD_mem_t type)
{
    (void)type;
    return sink_of(file)->size_bytes;
}

static herr_t driver_read(H5FD_t *file, H5FD_mem_t type, hid_t transfer, haddr_t offset,
                          size_t size, void *out)
{
    (void)type, (void)transfer;
    struct hdf5_sink *sink = sink_of(file);
    memset(out, 0, size);
    if (sink->rc == 0) {
        int64_t count = sink->fs->read(sink->file, offset, out, size, &sink->failure);
        sink->rc = (int)MIN(count, 0);
    }
    return 0;
}

static herr_t driver_write(H5FD_t *file, H5FD_mem_t type, hid_t transfer, haddr_t offset,
                           size_t size, const void *bytes)
{
    (void)transfer;
    struct hdf5_sink *sink = sink_of(file);
    if (sink->rc == 0)
        sink->rc = sink->fs->write(sink->file, offset, slice_of(bytes, size), &sink->failure);
    sink->size_bytes = MAX(sink->size_bytes, offset + size);
    if (type == H5FD_MEM_DRAW) {
        sink->data_offset = offset;
        sink->data_bytes = size;
    }
    return 0;
}

static herr_t driver_truncate(H5FD_t *file, hid_t transfer, hbool_t closing)
{
    (void)transfer, (void)closing;
    struct hdf5_sink *sink = sink_of(file);
    uint64_t size = driver_get_allocated(file, H5FD_MEM_DEFAULT);
    if (sink->rc == 0 && size != sink->size_bytes)
        sink->rc = sink->fs->truncate(sink->file, size, &sink->failure);
    sink->size_bytes = size;
    return 0;
}

static hid_t driver;

static void start_hdf5(void)
{
    static const H5FD_class_t methods = {
#if H5_VERSION_GE(1, 13, 2)
        .version = H5FD_CLASS_VERSION,
        .value = H5_VFD_RESERVED, /* the first of those left to applications */
#endif
        .name = "isobar",
        .maxaddr = INT64_MAX,
        .fc_degree = H5F_CLOSE_STRONG,
        .fapl_size = sizeof(struct hdf5_sink *),
        .open = driver_open,
        .close = driver_close,
        .get_eoa = driver_get_allocated,
        .set_eoa = driver_set_allocated,
        .get_eof = driver_get_size,
        .read = driver_read,
        .write = driver_write,
        .truncate = driver_truncate,
        .fl_map = H5FD_FLMAP_DICHOTOMY,
    };
    H5dont_atexit();
    driver = H5FDregister(&methods);
}

hid_t dfs_hdf5_create(const char *name, struct hdf5_sink *sink)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_hdf5);
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);

    /* The 1.10 format checksums its metadata, and indexes a growing dataset with a plain array. */
    hid_t access = H5Pcreate(H5P_FILE_ACCESS), file = H5I_INVALID_HID;
    if (H5Pset_driver(access, driver, &sink) >= 0 &&
        H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110) >= 0)
        file = H5Fcreate(name, H5F_ACC_TRUNC, H5P_DEFAULT, access);
    H5Pclose(access);
    return file;
}
