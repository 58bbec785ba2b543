/*     request:  operation u8 | path text | offset u64 | size u64 | checksum u64 | bytes
 *     reply:    the result, or an error's text | minus the error's code u8 */
#include "node.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/memory.h"

/* The file `volume` gives a data folder its identity, so that nodes can tell a folder that they
 * share from private ones of the same path:  magic[8] | id u64 | node text | checksum u64 */
#define LABEL_MAGIC "ISBRVOL1"
enum { LABEL_MAGIC_BYTES = sizeof LABEL_MAGIC - 1, LABEL_MAX_BYTES = 512 };

enum { CHECKSUM_PIECE_BYTES = 128 << 10 };

uint64_t dfs_random_id(void)
{
    uint64_t id;
    if (getentropy(&id, sizeof id) < 0)
        abort();
    return id;
}

int dfs_checksum_file(struct vfs *fs, struct vfs_file *file, uint64_t *size, uint64_t *checksum,
                      struct error *err)
{
    /* Each piece is hashed together with the hash so far. */
    char *link = xmalloc(sizeof *checksum + CHECKSUM_PIECE_BYTES);
    int64_t count;
    *size = *checksum = 0;
    while ((count = fs->read(file, *size, link + sizeof *checksum, CHECKSUM_PIECE_BYTES, err)) >
           0) {
        store_u64(link, *checksum);
        *checksum = checksum64(slice_of(link, sizeof *checksum + (size_t)count));
        *size += (uint64_t)count;
    }
    free(link);
    return (int)count;
}

static void write_host_name(struct buf *out)
{
    char name[HOST_NAME_MAX + 1] = "";
    gethostname(name, sizeof name - 1);
    dfs_write_text(out, name);
}

/* Adds the label's id and node to `reply`. Returns 1, or 0 if the label is empty or damaged. */
static int read_label(struct vfs *fs, struct vfs_file *file, struct buf *reply, struct error *err)
{
    char label[LABEL_MAX_BYTES];
    int64_t size = fs->read(file, 0, label, sizeof label, err);
    if (size < (int64_t)(LABEL_MAGIC_BYTES + sizeof(uint64_t)))
        return (int)MIN(size, 0);
    struct slice body = slice_of(label, (size_t)size - sizeof(uint64_t));
    if (!slice_starts_with(body, SLICE(LABEL_MAGIC)) ||
        checksum64(body) != load_u64(label + body.size))
        return 0;
    buf_add(reply, slice_skip(body, LABEL_MAGIC_BYTES));
    return 1;
}

static int write_label(struct vfs *fs, struct vfs_file *file, struct error *err)
{
    struct buf label = { 0 };
    buf_add_text(&label, LABEL_MAGIC);
    write_u64(&label, dfs_random_id());
    write_host_name(&label);
    write_u64(&label, checksum64(buf_slice(&label)));
    int rc = fs->truncate(file, 0, err);
    if (rc == 0)
        rc = fs->write(file, 0, buf_slice(&label), err);
    buf_release(&label);
    return rc < 0 ? rc : fs->sync(file, err);
}

static int label_volume(struct vfs *fs, struct vfs_file *file, const char *folder,
                        struct buf *reply, struct error *err)
{
    TRY(fs->lock(file, VFS_LOCK_EXCLUSIVE, true, err));
    int rc = read_label(fs, file, reply, err);
    if (rc != 0)
        return rc;
    TRY(write_label(fs, file, err));
    TRY(fs->sync_folder(fs, folder, err));
    return read_label(fs, file, reply, err);
}

static int identify(struct vfs *fs, const char *folder, bool format, struct buf *reply,
                    struct error *err)
{
    char *path = xasprintf("%s/volume", folder);
    struct vfs_file *file = NULL;
    int rc = format ? vfs_make_folders(fs, folder, err) : 0;
    if (rc == 0)
        rc = fs->open(fs, path, format ? VFS_UPDATE : VFS_READ, &file, err);
    if (rc == 0)
        rc = format ? label_volume(fs, file, folder, reply, err) : read_label(fs, file, reply, err);
    if (rc == 0)
        rc = error_set(err, ERR_CORRUPT, "%s is damaged", path);
    free(path);
    return vfs_close_after(fs, file, MIN(rc, 0), err);
}

static int add_name(void *reply, const char *name, struct error *err)
{
    (void)err;
    dfs_write_text(reply, name);
    return 0;
}

static int read_piece(struct vfs *fs, const struct node_request *request, struct buf *reply,
                      struct error *err)
{
    struct vfs_file *file;
    TRY(fs->open(fs, request->path, VFS_READ, &file, err));
    size_t size = MIN(request->size, NODE_PIECE_BYTES);
    int64_t count = fs->read(file, request->offset, buf_reserve(reply, size), size, err);
    dfs_drop_file(fs, file);
    if (count < 0)
        return (int)count;
    if ((uint64_t)count < request->size)
        return error_set(err, ERR_CORRUPT, "%s is cut short", request->path);
    reply->size += size;
    return 0;
}

static int verify(struct vfs *fs, const char *path, const struct node_request *request, bool sync,
                  struct error *err)
{
    struct vfs_file *file;
    TRY(fs->open(fs, path, sync ? VFS_UPDATE : VFS_READ, &file, err));
    uint64_t size, checksum;
    int rc = dfs_checksum_file(fs, file, &size, &checksum, err);
    if (rc == 0 && (size != request->size || checksum != request->checksum))
        rc = error_set(err, ERR_CORRUPT, "%s is %s", path,
                       size < request->size ? "cut short" : "damaged");
    if (rc == 0 && sync)
        rc = fs->sync(file, err);
    return vfs_close_after(fs, file, rc, err);
}

static int write_piece(struct vfs *fs, const char *partial, const struct node_request *request,
                       struct error *err)
{
    struct vfs_file *file;
    TRY(fs->open(fs, partial, VFS_UPDATE, &file, err));
    int rc = request->offset ? 0 : fs->truncate(file, 0, err);
    if (rc == 0)
        rc = fs->write(file, request->offset, request->bytes, err);
    if (rc == 0)
        fs->start_sync(file);
    return vfs_close_after(fs, file, rc, err);
}

static int publish(struct vfs *fs, const char *partial, const struct node_request *request,
                   struct error *err)
{
    TRY(verify(fs, partial, request, true, err));
    TRY(fs->rename(fs, partial, request->path, err));
    return vfs_sync_parent(fs, request->path, err);
}

static int perform(struct vfs *fs, const struct node_request *request, struct buf *reply,
                   struct error *err)
{
    switch (request->operation) {
    case NODE_NAME:
        write_host_name(reply);
        return 0;
    case NODE_IDENTIFY:
    case NODE_FORMAT:
        return identify(fs, request->path, request->operation == NODE_FORMAT, reply, err);
    case NODE_LIST:
        return fs->list(fs, request->path, add_name, reply, err);
    case NODE_READ:
        return read_piece(fs, request, reply, err);
    case NODE_VERIFY:
        return verify(fs, request->path, request, false, err);
    case NODE_WRITE:
    case NODE_PUBLISH: {
        char *partial = xasprintf("%s" PARTIAL_SUFFIX, request->path);
        int rc = request->operation == NODE_WRITE ? write_piece(fs, partial, request, err)
                                                  : publish(fs, partial, request, err);
        free(partial);
        return rc;
    }
    case NODE_REMOVE:
        return fs->remove(fs, request->path, err);
    }
    return error_set(err, ERR_VERSION, "unknown request; do all nodes run the same release?");
}

void dfs_serve(struct vfs *fs, struct slice request, struct buf *reply)
{
    struct reader in = reader_of(request);
    struct node_request decoded = { .operation = read_u8(&in) };
    decoded.path = dfs_read_text(&in);
    decoded.offset = read_u64(&in);
    decoded.size = read_u64(&in);
    decoded.checksum = read_u64(&in);
    decoded.bytes = in.rest;

    struct error err;
    size_t start = reply->size;
    int rc = in.overrun ? error_set(&err, ERR_CORRUPT, "malformed request")
                        : perform(fs, &decoded, reply, &err);
    if (rc < 0) {
        reply->size = start;
        buf_add_text(reply, err.message);
    }
    write_u8(reply, (uint8_t)-rc);
}

static int call(const struct dfs *dfs, int node, const struct node_request *request,
                struct buf *reply, struct error *err)
{
    struct buf encoded = { 0 };
    write_u8(&encoded, (uint8_t)request->operation);
    dfs_write_text(&encoded, request->path ? request->path : "");
    write_u64(&encoded, request->offset);
    write_u64(&encoded, request->size);
    write_u64(&encoded, request->checksum);
    buf_add(&encoded, request->bytes);
    int rc = dfs->network.call(dfs->network.context, node, buf_slice(&encoded), reply, err);
    buf_release(&encoded);
    if (rc < 0)
        return rc;
    if (!reply->size)
        return error_set(err, ERR_CORRUPT, "empty reply");
    rc = -load_u8(reply->data + --reply->size);
    return rc < 0 ? error_set(err, rc, "%s", buf_text(reply)) : 0;
}

int dfs_ask(const struct dfs *dfs, int node, struct node_request request, struct buf *reply,
            struct error *err)
{
    struct buf unwanted = { 0 };
    reply = reply ? reply : &unwanted;
    reply->size = 0;
    bool local = node == dfs->network.self;
    int rc = local ? perform(dfs->fs, &request, reply, err) : call(dfs, node, &request, reply, err);
    buf_release(&unwanted);
    if (rc < 0 && dfs->network.node_count > 1 && dfs->node_names[node])
        error_prefix(err, rc, "%s", dfs->node_names[node]);
    return rc;
}
