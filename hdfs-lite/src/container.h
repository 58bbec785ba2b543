/* Writing a container: the only use of HDF5, since readers go straight to a frame's offset.
 *
 *     /chunks    uint8[rows][DFS_CHUNK_BYTES], a zstd frame for each row, padded with zeros
 *     /index     for each row: name, chunk, size, xxh3_128 */
#ifndef DFS_CONTAINER_H
#define DFS_CONTAINER_H

#include "catalog.h"

struct container_writer;

struct container_row {
    const char *name;
    uint64_t chunk;
    uint32_t size;
    struct digest hash;
};

int dfs_container_create(struct vfs *fs, const char *path, struct container_writer **out,
                         struct error *err);

/* Returns the frame's offset in the file. */
int64_t dfs_container_append(struct container_writer *writer, struct container_row row,
                             struct slice frame, struct error *err);

/* Completes the file, and sets the size and checksum of `out`. */
int dfs_container_seal(struct container_writer *writer, struct container *out, struct error *err);

/* Makes a sealed container and its name durable. */
int dfs_container_sync(struct container_writer *writer, struct error *err);

/* Leaves the file where it is. Accepts NULL. */
void dfs_container_close(struct container_writer *writer);

#endif
