/* The namespace's contents, in memory and as bytes. docs/hdfs-lite-format.md has the layout. */
#ifndef DFS_CATALOG_H
#define DFS_CATALOG_H

#include "base/arena.h"
#include "base/bytes.h"
#include "dfs/edit.h"
#include "file_index.h"

/* One data folder on one node. */
struct volume {
    uint64_t id;
    const char *node;
    const char *folder; /* empty for the home volume, which lies beside the namespace */
};

/* An immutable HDF5 file of chunks. Its replicas are copies of it, byte for byte. */
struct container {
    uint64_t id; /* the lease under which it was written, plus a serial number */
    uint64_t size_bytes, checksum;
    int replica_count;
    uint64_t volumes[DFS_MAX_REPLICAS];
};

struct chunk {
    uint64_t container;
    uint32_t offset, stored_bytes; /* of its frame in the container */
    struct digest hash;            /* of its unpacked bytes */
};
enum { CHUNK_RECORD_BYTES = 32 };

/* Everything it points to is borrowed. */
struct catalog {
    uint64_t id;         /* keeps warehouses that share a data folder apart */
    uint64_t generation; /* counts commits; 0 where there is no namespace yet */
    struct dfs_settings settings;
    struct volume *volumes;
    size_t volume_count;
    struct container *containers; /* by id */
    size_t container_count;
    struct file_index files;
};

void dfs_catalog_encode(const struct catalog *catalog, struct buf *out);

/* `out` borrows from `bytes` and `arena`. Its files lie in one array. */
int dfs_catalog_decode(struct slice bytes, struct arena *arena, struct catalog *out,
                       struct error *err);

/* These return NULL if there is none. */
struct container *dfs_catalog_container(const struct catalog *catalog, uint64_t id);
const struct volume *dfs_catalog_volume(const struct catalog *catalog, uint64_t id);

/* For qsort and bsearch. */
int dfs_container_compare(const void *a, const void *b);

bool dfs_container_is_on(const struct container *container, uint64_t volume);

struct chunk dfs_file_chunk(const struct dfs_file *file, uint64_t index);

/* The place in `catalog->containers` of the one that holds this chunk of one of its files. */
size_t dfs_chunk_home(const struct catalog *catalog, const struct dfs_file *file, uint64_t index);

/* The records that receipts share with the namespace. Texts are read in place. */
void dfs_write_text(struct buf *out, const char *text);
const char *dfs_read_text(struct reader *in);
void dfs_write_volume(struct buf *out, const struct volume *volume);
struct volume dfs_read_volume(struct reader *in);
void dfs_write_container(struct buf *out, const struct container *container);
struct container dfs_read_container(struct reader *in);
void dfs_write_chunk(struct buf *out, struct chunk chunk);
struct chunk dfs_read_chunk(struct reader *in);

#endif
