#include <stdlib.h>

#include "replica.h"

const char *dfs_volume_state_name(enum dfs_volume_state state)
{
    static const char *const names[] = {
        [DFS_VOLUME_UP] = "up",
        [DFS_VOLUME_ELSEWHERE] = "elsewhere",
        [DFS_VOLUME_LOST] = "lost",
    };
    return names[state];
}

static const char *node_name(const struct volume *volume)
{
    return volume->id == HOME_VOLUME ? "(all)" : volume->node;
}

int dfs_locate(const struct dfs *dfs, const struct dfs_file *file, uint64_t chunk,
               struct arena *arena, struct dfs_location out[DFS_MAX_REPLICAS])
{
    struct chunk record = dfs_file_chunk(file, chunk);
    const struct container *container = dfs_catalog_container(&dfs->catalog, record.container);
    int count = container ? container->replica_count : 0;
    for (int i = 0; i < count; i++) {
        const struct volume *volume = dfs_catalog_volume(&dfs->catalog, container->volumes[i]);
        out[i] = (struct dfs_location){
            .node = arena_printf(arena, "%s", node_name(volume)),
            .container = arena_printf(arena, "%s/" CONTAINER_NAME,
                                      dfs_volume_path(dfs, volume, arena), container->id),
            .offset = record.offset,
            .stored_bytes = record.stored_bytes,
        };
    }
    return count;
}

/* Also counts, in `replicas`, those of each container that the volume can be taken to have. */
static struct dfs_volume_usage measure_volume(const struct dfs *dfs, const struct volume *volume,
                                              int *replicas, struct arena *arena)
{
    bool home = volume->id == HOME_VOLUME;
    struct dfs_volume_usage usage = {
        .node = arena_printf(arena, "%s", node_name(volume)),
        .folder = arena_printf(arena, "%s", home ? dfs->home_path : volume->folder),
        .state = dfs_volume_state(dfs, volume),
    };
    struct inventory inventory = { 0 };
    if (usage.state == DFS_VOLUME_UP)
        inventory = dfs_inventory_take(dfs, dfs_mount(dfs, volume->id));
    for (size_t i = 0; i < dfs->catalog.container_count; i++) {
        const struct container *container = &dfs->catalog.containers[i];
        if (!dfs_container_is_on(container, volume->id))
            continue;
        usage.containers++;
        usage.stored_bytes += container->size_bytes;
        if (usage.state == DFS_VOLUME_ELSEWHERE || dfs_inventory_has(&inventory, container->id))
            replicas[i]++;
        else
            usage.missing++;
    }
    free(inventory.containers);
    return usage;
}

static int compare_volumes(const void *a, const void *b)
{
    const struct dfs_volume_usage *left = a, *right = b;
    int order = strverscmp(left->node, right->node);
    order = order ? order : strcmp(left->folder, right->folder);
    return order ? order : (int)left->state - (int)right->state;
}

void dfs_usage(const struct dfs *dfs, struct arena *arena, struct dfs_usage *out)
{
    const struct catalog *catalog = &dfs->catalog;
    *out = (struct dfs_usage){
        .files = catalog->files.count,
        .containers = catalog->container_count,
        .replicas = catalog->settings.replicas,
        .volumes =
            ARENA_ARRAY(arena, struct dfs_volume_usage, catalog->volume_count + dfs->mount_count),
    };
    for (size_t i = 0; i < catalog->files.count; i++)
        out->size_bytes += catalog->files.items[i]->size_bytes;

    int *replicas = arena_calloc(arena, catalog->container_count, sizeof *replicas);
    for (size_t i = 0; i < catalog->volume_count; i++)
        out->volumes[out->volume_count++] =
            measure_volume(dfs, &catalog->volumes[i], replicas, arena);
    for (size_t i = 0; i < dfs->mount_count; i++) {
        const struct mount *mount = &dfs->mounts[i];
        if (mount->in_use && !dfs_catalog_volume(catalog, mount->volume.id))
            out->volumes[out->volume_count++] =
                measure_volume(dfs, &mount->volume, replicas, arena);
    }
    qsort(out->volumes, out->volume_count, sizeof *out->volumes, compare_volumes);

    for (size_t i = 0; i < catalog->container_count; i++) {
        out->stored_bytes += catalog->containers[i].size_bytes;
        out->under_replicated += replicas[i] < out->replicas;
        out->unavailable += replicas[i] == 0;
    }
}
