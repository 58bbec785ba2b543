/* An HDF5 file driver that writes through `struct vfs`.
 *
 * It shows where each chunk lands, which HDF5 only tells in time linear in their number. It also
 * keeps failures from HDF5, which does not recover well from a full disk: the first is noted here,
 * with the system's own message, and later writes are dropped. */
#ifndef DFS_HDF5_DRIVER_H
#define DFS_HDF5_DRIVER_H

#include <hdf5.h>

#include "base/vfs.h"

struct hdf5_sink {
    struct vfs *fs;
    struct vfs_file *file; /* empty at first, and not closed by HDF5 */
    uint64_t size_bytes;
    uint64_t data_offset, data_bytes; /* of the last write of a dataset's contents */
    int rc;
    struct error failure;
};

/* Starts HDF5 if need be, and makes a file in `sink`. Negative on failure. */
hid_t dfs_hdf5_create(const char *name, struct hdf5_sink *sink);

#endif
