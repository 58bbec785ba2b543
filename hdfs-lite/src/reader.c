#include "dfs/read.h"

#include <stdlib.h>

#include "base/memory.h"
#include "frame.h"
#include "replica.h"

struct dfs_reader {
    const struct dfs *dfs;
    struct dfs *newest; /* a later snapshot, opened when a chunk is not where `dfs` has it */
    struct frame_unpacker *unpacker;
    struct buf frame;

    /* The replica last read on this node. Opening is slow on a parallel file system. */
    struct vfs_file *file;
    uint64_t container, volume;

    /* The chunk last read in part. */
    struct buf kept;
    struct chunk kept_chunk;
};

struct dfs_reader *dfs_reader_new(const struct dfs *dfs)
{
    struct dfs_reader *reader = xcalloc(1, sizeof *reader);
    reader->dfs = dfs;
    reader->unpacker = dfs_unpacker_new();
    return reader;
}

void dfs_reader_free(struct dfs_reader *reader)
{
    if (!reader)
        return;
    dfs_drop_file(reader->dfs->fs, reader->file);
    dfs_close(reader->newest);
    dfs_unpacker_free(reader->unpacker);
    buf_release(&reader->frame);
    buf_release(&reader->kept);
    free(reader);
}

static int open_replica(struct dfs_reader *reader, const struct mount *mount, uint64_t container,
                        struct error *err)
{
    if (reader->file && reader->container == container && reader->volume == mount->volume.id)
        return 0;
    struct vfs *fs = reader->dfs->fs;
    dfs_drop_file(fs, reader->file);
    reader->file = NULL;
    reader->container = container;
    reader->volume = mount->volume.id;
    char *path = dfs_replica_path(mount, container);
    int rc = fs->open(fs, path, VFS_READ, &reader->file, err);
    free(path);
    return rc;
}

static int fetch_frame(struct dfs_reader *reader, const struct mount *mount, struct chunk chunk,
                       struct error *err)
{
    size_t size = MIN(chunk.stored_bytes, FRAME_MAX_BYTES);
    if (!dfs_mount_is_local(reader->dfs, mount)) {
        struct node_request request = { NODE_READ, .offset = chunk.offset, .size = size };
        return dfs_replica_ask(reader->dfs, mount, chunk.container, request, &reader->frame, err);
    }
    TRY(open_replica(reader, mount, chunk.container, err));
    reader->frame.size = 0;
    char *room = buf_reserve(&reader->frame, size);
    int64_t count = reader->dfs->fs->read(reader->file, chunk.offset, room, size, err);
    reader->frame.size = (size_t)MAX(count, 0);
    return (int)MIN(count, 0);
}

static int read_replica(struct dfs_reader *reader, const struct dfs *dfs, uint64_t volume,
                        struct chunk chunk, char *out, size_t size, struct error *err)
{
    const struct mount *mount = dfs_mount(dfs, volume);
    if (!mount)
        return dfs_volume_error(dfs, volume, err);
    TRY(fetch_frame(reader, mount, chunk, err));
    if (dfs_frame_unpack(reader->unpacker, &reader->frame, out, size)) {
        struct digest hash = checksum128(slice_of(out, size));
        if (hash.low == chunk.hash.low && hash.high == chunk.hash.high)
            return 0;
    }
    char *path = dfs_replica_path(mount, chunk.container);
    error_set(err, ERR_CORRUPT, "%s%s%s is damaged", mount->volume.node,
              *mount->volume.node ? ": " : "", path);
    free(path);
    return ERR_CORRUPT;
}

/* The container's volumes, those of this node first. */
static void order_replicas(const struct dfs *dfs, const struct container *container,
                           uint64_t *volumes)
{
    int front = 0, back = container->replica_count;
    for (int i = 0; i < container->replica_count; i++) {
        const struct mount *mount = dfs_mount(dfs, container->volumes[i]);
        volumes[mount && dfs_mount_is_local(dfs, mount) ? front++ : --back] = container->volumes[i];
    }
}

static int read_any_replica(struct dfs_reader *reader, const struct dfs *dfs,
                            const struct dfs_file *file, uint64_t index, char *out, size_t size,
                            struct error *err)
{
    struct chunk chunk = dfs_file_chunk(file, index);
    const struct container *container = dfs_catalog_container(&dfs->catalog, chunk.container);
    if (!container)
        return error_set(err, ERR_NOT_FOUND, "dfs:%s has been removed", file->path);
    uint64_t volumes[DFS_MAX_REPLICAS] = { 0 };
    order_replicas(dfs, container, volumes);

    struct buf causes = { 0 };
    int rc = ERR_CORRUPT;
    for (int i = 0; rc < 0 && i < container->replica_count; i++) {
        rc = read_replica(reader, dfs, volumes[i], chunk, out, size, err);
        if (rc < 0)
            buf_printf(&causes, "%s%s", i ? "; " : "", err->message);
    }
    if (rc < 0)
        rc = error_set(err, ERR_CORRUPT, "cannot read dfs:%s from any replica: %s", file->path,
                       buf_text(&causes));
    buf_release(&causes);
    return rc;
}

/* Returns whether there is a later snapshot than the caller's. */
static bool catch_up(struct dfs_reader *reader)
{
    const struct dfs *dfs = reader->dfs;
    struct dfs_options options = { dfs->fs, &dfs->network };
    struct error ignored;
    int rc = reader->newest ? dfs_refresh(reader->newest, &ignored)
                            : dfs_open(dfs->folder, &options, &reader->newest, &ignored);
    return rc >= 0 && reader->newest->catalog.generation > dfs->catalog.generation;
}

static int read_newest(struct dfs_reader *reader, const struct dfs_file *file, uint64_t index,
                       char *out, size_t size, struct error *err)
{
    const struct dfs_file *now = dfs_find(reader->newest, file->path);
    if (!now || memcmp(&now->hash, &file->hash, sizeof file->hash) != 0)
        return error_set(err, ERR_NOT_FOUND, "dfs:%s has been removed or replaced", file->path);
    return read_any_replica(reader, reader->newest, now, index, out, size, err);
}

/* Readers take no lock, so a repair may have moved the chunk since their snapshot. */
static int read_chunk(struct dfs_reader *reader, const struct dfs_file *file, uint64_t index,
                      char *out, size_t size, struct error *err)
{
    struct error ignored;
    int rc = read_any_replica(reader, reader->dfs, file, index, out, size, err);
    if (rc >= 0 || (reader->newest && read_newest(reader, file, index, out, size, &ignored) >= 0))
        return 0;
    return catch_up(reader) ? read_newest(reader, file, index, out, size, err) : rc;
}

static int keep_chunk(struct dfs_reader *reader, const struct dfs_file *file, uint64_t index,
                      size_t size, struct error *err)
{
    struct chunk chunk = dfs_file_chunk(file, index);
    if (reader->kept.size == size && reader->kept_chunk.container == chunk.container &&
        reader->kept_chunk.offset == chunk.offset)
        return 0;
    reader->kept.size = 0;
    TRY(read_chunk(reader, file, index, buf_reserve(&reader->kept, size), size, err));
    reader->kept.size = size;
    reader->kept_chunk = chunk;
    return 0;
}

int64_t dfs_read(struct dfs_reader *reader, const struct dfs_file *file, uint64_t offset, void *out,
                 size_t size, struct error *err)
{
    size = offset < file->size_bytes ? MIN(size, file->size_bytes - offset) : 0;
    for (size_t done = 0; done < size;) {
        uint64_t index = (offset + done) / DFS_CHUNK_BYTES;
        size_t skipped = (offset + done) % DFS_CHUNK_BYTES;
        size_t chunk_size = MIN(file->size_bytes - index * DFS_CHUNK_BYTES, DFS_CHUNK_BYTES);
        size_t wanted = MIN(chunk_size - skipped, size - done);
        if (wanted == chunk_size) {
            TRY(read_chunk(reader, file, index, (char *)out + done, chunk_size, err));
        } else {
            TRY(keep_chunk(reader, file, index, chunk_size, err));
            memcpy((char *)out + done, reader->kept.data + skipped, wanted);
        }
        done += wanted;
    }
    return (int64_t)size;
}
