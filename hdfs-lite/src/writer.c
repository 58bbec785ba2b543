/* A writer fills one container at a time on a volume of its own node, and copies it to the other
 * volumes when it is full. */
#include <stdlib.h>

#include "base/memory.h"
#include "container.h"
#include "drafts.h"
#include "frame.h"
#include "lease.h"
#include "replica.h"

enum {
    DEFAULT_CONTAINER_BYTES = 128 << 20,
    MAX_CONTAINER_BYTES = 2000 << 20, /* offsets have 32 bits */
    MAX_CONTAINER_ROWS = 1 << 16,     /* bounds the index, which is held in memory */
};

struct dfs_writer {
    struct dfs *dfs;
    struct lease lease;
    struct frame_packer *packer;
    uint64_t container_bytes;
    uint64_t container_count;
    struct buf receipt;

    struct container_writer *filling;
    struct container container; /* the one being filled */
    const struct mount *mount;
    size_t row_count;
};

/* Where a container is first written, or NULL. */
static const struct mount *place_locally(const struct dfs *dfs, const struct container *container)
{
    bool *local = xcalloc(dfs->mount_count, sizeof *local);
    for (size_t i = 0; i < dfs->mount_count; i++)
        local[i] = dfs_mount_is_local(dfs, &dfs->mounts[i]);
    const struct mount *mount = dfs_replica_place(dfs, container, local);
    free(local);
    return mount;
}

int dfs_can_write(const struct dfs *dfs, struct error *err)
{
    int in_use = 0, replicas = dfs->catalog.settings.replicas;
    for (size_t i = 0; i < dfs->mount_count; i++)
        in_use += dfs->mounts[i].in_use;
    if (!place_locally(dfs, &(struct container){ 0 }))
        return error_set(err, ERR_IO, "this node has no data folder to write to: %s",
                         dfs->obstacle ? dfs->obstacle : "none is set");
    if (in_use < replicas)
        return error_set(
            err, ERR_REFUSED, "%d replicas need %d data folders, but %d %s in reach: %s", replicas,
            replicas, in_use, in_use == 1 ? "is" : "are",
            dfs->obstacle ? dfs->obstacle : "run on more nodes, or ask for fewer replicas");
    return 0;
}

int dfs_writer_open(struct dfs *dfs, const struct dfs_writer_options *options,
                    struct dfs_writer **out, struct error *err)
{
    struct dfs_writer_options chosen = options ? *options : (struct dfs_writer_options){ 0 };
    TRY(dfs_create(dfs, err));
    dfs_try_sweep(dfs, SWEEP_THIS_NODE);
    dfs_survey(dfs, true);
    TRY(dfs_can_write(dfs, err));
    struct lease lease;
    TRY(dfs_lease_take(dfs, &lease, err));

    *out = xmalloc(sizeof **out);
    **out = (struct dfs_writer){
        .dfs = dfs,
        .lease = lease,
        .packer = dfs_packer_new(chosen.level),
        .container_bytes = chosen.container_bytes ? MIN(chosen.container_bytes, MAX_CONTAINER_BYTES)
                                                  : DEFAULT_CONTAINER_BYTES,
    };
    return 0;
}

static void add_replica(struct dfs_writer *writer, const struct mount *mount)
{
    writer->container.volumes[writer->container.replica_count++] = mount->volume.id;
    dfs_receipt_add_volume(&writer->receipt, &mount->volume);
}

static int begin_container(struct dfs_writer *writer, struct error *err)
{
    if (writer->container_count == LEASE_MAX_CONTAINERS)
        return error_set(err, ERR_LIMIT, "one writer is limited to %d containers",
                         LEASE_MAX_CONTAINERS);
    TRY(dfs_can_write(writer->dfs, err));
    writer->container = (struct container){ .id = writer->lease.id + writer->container_count++ };
    writer->mount = place_locally(writer->dfs, &writer->container);
    writer->row_count = 0;
    add_replica(writer, writer->mount);
    char *path = dfs_replica_path(writer->mount, writer->container.id);
    int rc = dfs_container_create(writer->dfs->fs, path, &writer->filling, err);
    free(path);
    return rc;
}

static int end_container(struct dfs_writer *writer, struct error *err)
{
    const struct dfs *dfs = writer->dfs;
    TRY(dfs_container_seal(writer->filling, &writer->container, err));

    TRY(dfs_can_write(dfs, err));
    while (writer->container.replica_count < dfs->catalog.settings.replicas) {
        const struct mount *target = dfs_replica_place(dfs, &writer->container, NULL);
        TRY(dfs_replica_copy(dfs, &writer->container, writer->mount, target, err));
        add_replica(writer, target);
    }
    TRY(dfs_container_sync(writer->filling, err));
    dfs_container_close(writer->filling);
    writer->filling = NULL;
    dfs_receipt_add_container(&writer->receipt, &writer->container);
    return 0;
}

static int store_chunk(struct dfs_writer *writer, struct draft_chunk *draft, struct slice bytes,
                       struct error *err)
{
    if (!writer->filling)
        TRY(begin_container(writer, err));
    struct container_row row = { draft->name, draft->index, draft->size, checksum128(bytes) };
    struct slice frame;
    TRY(dfs_frame_pack(writer->packer, bytes, &frame, err));
    int64_t offset = dfs_container_append(writer->filling, row, frame, err);
    if (offset < 0)
        return (int)offset;
    draft->chunk =
        (struct chunk){ writer->container.id, (uint32_t)offset, (uint32_t)frame.size, row.hash };
    bool full = ++writer->row_count == MAX_CONTAINER_ROWS ||
                (uint64_t)offset + frame.size >= writer->container_bytes;
    return full ? end_container(writer, err) : 0;
}

int dfs_writer_append(struct dfs_writer *writer, const char *name, uint64_t index,
                      struct slice bytes, bool last, struct error *err)
{
    if (bytes.size > DFS_CHUNK_BYTES || (!last && bytes.size < DFS_CHUNK_BYTES))
        return error_set(err, ERR_USAGE, "%s: a chunk cannot have %zu bytes", name, bytes.size);
    struct draft_chunk draft = { name, index, (uint32_t)bytes.size, last, { 0 } };
    if (bytes.size)
        TRY(store_chunk(writer, &draft, bytes, err));
    dfs_receipt_add_chunk(&writer->receipt, &draft);
    return 0;
}

int dfs_writer_flush(struct dfs_writer *writer, struct buf *receipt, struct error *err)
{
    if (writer->filling)
        TRY(end_container(writer, err));
    buf_add(receipt, buf_slice(&writer->receipt));
    writer->receipt.size = 0;
    return 0;
}

static bool is_all_committed(const struct dfs_writer *writer)
{
    struct error ignored;
    dfs_reload(writer->dfs, &ignored);
    for (uint64_t i = 0; i < writer->container_count; i++)
        if (!dfs_catalog_container(&writer->dfs->catalog, writer->lease.id + i))
            return false;
    return true;
}

void dfs_writer_close(struct dfs_writer *writer)
{
    if (!writer)
        return;
    dfs_container_close(writer->filling);
    bool committed = is_all_committed(writer);
    dfs_lease_release(writer->dfs, &writer->lease);
    if (!committed)
        dfs_try_sweep(writer->dfs, SWEEP_ALL_NODES);
    dfs_packer_free(writer->packer);
    buf_release(&writer->receipt);
    free(writer);
}
