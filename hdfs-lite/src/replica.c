#include "replica.h"

#include <stdlib.h>

#include "base/memory.h"

enum { ID_DIGITS = 16 };

char *dfs_replica_path(const struct mount *mount, uint64_t container)
{
    return xasprintf("%s/" CONTAINER_NAME, mount->path, container);
}

bool dfs_replica_parse_name(const char *name, uint64_t *container, bool *partial)
{
    if (strspn(name, "0123456789abcdef") != ID_DIGITS)
        return false;
    *container = strtoull(name, NULL, 16);
    *partial = strcmp(name + ID_DIGITS, CONTAINER_SUFFIX PARTIAL_SUFFIX) == 0;
    return *partial || strcmp(name + ID_DIGITS, CONTAINER_SUFFIX) == 0;
}

int dfs_replica_ask(const struct dfs *dfs, const struct mount *mount, uint64_t container,
                    struct node_request request, struct buf *reply, struct error *err)
{
    char *path = dfs_replica_path(mount, container);
    request.path = path;
    int rc = dfs_ask(dfs, mount->node, request, reply, err);
    free(path);
    return rc;
}

static bool node_has_replica(const struct dfs *dfs, const struct container *container,
                             const char *node)
{
    for (int i = 0; i < container->replica_count; i++) {
        const struct mount *mount = dfs_mount(dfs, container->volumes[i]);
        if (mount && strcmp(mount->volume.node, node) == 0)
            return true;
    }
    return false;
}

/* A node without a replica beats one with. Among equals the highest hash of container and volume
 * wins, which spreads replicas evenly without any shared state. */
const struct mount *dfs_replica_place(const struct dfs *dfs, const struct container *container,
                                      const bool *eligible)
{
    const struct mount *best = NULL;
    uint64_t best_score = 0;
    for (size_t i = 0; i < dfs->mount_count; i++) {
        const struct mount *mount = &dfs->mounts[i];
        if (!mount->in_use || (eligible && !eligible[i]) ||
            dfs_container_is_on(container, mount->volume.id))
            continue;
        uint64_t pair[] = { container->id, mount->volume.id };
        uint64_t new_node = !node_has_replica(dfs, container, mount->volume.node);
        uint64_t score = new_node << 63 | checksum64(slice_of(pair, sizeof pair)) >> 1;
        if (!best || score > best_score) {
            best = mount;
            best_score = score;
        }
    }
    return best;
}

int dfs_replica_copy(const struct dfs *dfs, const struct container *container,
                     const struct mount *from, const struct mount *to, struct error *err)
{
    struct buf piece = { 0 };
    int rc = 0;
    for (uint64_t at = 0; rc == 0 && at < container->size_bytes; at += NODE_PIECE_BYTES) {
        struct node_request request = { .operation = NODE_READ, .offset = at };
        request.size = MIN(container->size_bytes - at, NODE_PIECE_BYTES);
        rc = dfs_replica_ask(dfs, from, container->id, request, &piece, err);
        request.operation = NODE_WRITE;
        request.bytes = buf_slice(&piece);
        if (rc == 0)
            rc = dfs_replica_ask(dfs, to, container->id, request, NULL, err);
    }
    buf_release(&piece);
    struct node_request publish = {
        .operation = NODE_PUBLISH,
        .size = container->size_bytes,
        .checksum = container->checksum,
    };
    return rc < 0 ? rc : dfs_replica_ask(dfs, to, container->id, publish, NULL, err);
}

static int compare_ids(const void *a, const void *b)
{
    return (load_u64(a) > load_u64(b)) - (load_u64(a) < load_u64(b));
}

struct inventory dfs_inventory_take(const struct dfs *dfs, const struct mount *mount)
{
    struct inventory inventory = { 0 };
    struct buf names = { 0 };
    struct error ignored;
    struct node_request request = { .operation = NODE_LIST, .path = mount->path };
    if (dfs_ask(dfs, mount->node, request, &names, &ignored) < 0)
        names.size = 0;
    for (struct reader in = reader_of(buf_slice(&names)); in.rest.size;) {
        uint64_t id;
        bool partial;
        if (dfs_replica_parse_name(dfs_read_text(&in), &id, &partial) && !partial) {
            ARRAY_RESERVE(inventory.containers, inventory.capacity, inventory.count + 1);
            inventory.containers[inventory.count++] = id;
        }
    }
    buf_release(&names);
    if (inventory.count)
        qsort(inventory.containers, inventory.count, sizeof(uint64_t), compare_ids);
    return inventory;
}

bool dfs_inventory_has(const struct inventory *inventory, uint64_t container)
{
    return inventory->count && bsearch(&container, inventory->containers, inventory->count,
                                       sizeof container, compare_ids);
}
