/* Checking and repair. A check trusts the disks, not the catalog: it verifies whatever copies of
 * a container it finds, so a data folder that was moved or restored by hand is taken up again.
 * A repair forgets a replica only once the container has enough sound ones without it. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "dfs/read.h"
#include "edit.h"
#include "replica.h"
#include "rewrite.h"

struct surplus {
    const struct mount *mount;
    uint64_t container;
};

struct check {
    struct dfs *dfs;
    const struct dfs_check_options *options;
    struct dfs_check_result *result;
    struct dfs_edit *edit; /* of a repair */
    struct arena arena;

    struct inventory *inventories; /* for each mount */
    bool *sound;                   /* for each mount, its copy of the container at hand */
    bool *ruined;                  /* for each container, whether no copy is sound as a whole */
    bool *spared;                  /* for each container, whether it holds chunks that are lost */
    struct surplus *surplus;       /* copies to remove once the repair is committed */
    size_t surplus_count, surplus_capacity;
};

PRINTF_LIKE(2, 3) static void report(const struct check *check, const char *format, ...)
{
    char finding[2 * sizeof(struct error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding, sizeof finding, format, arguments);
    va_end(arguments);
    if (check->options->report)
        check->options->report(check->options->context, finding);
}

/* Sets `check->sound`, and reports each replica on record that is not. Returns their count. */
static int verify_replicas(struct check *check, const struct container *container)
{
    const struct dfs *dfs = check->dfs;
    struct node_request verify = {
        .operation = NODE_VERIFY,
        .size = container->size_bytes,
        .checksum = container->checksum,
    };
    struct error fault;
    int faults = 0;
    for (size_t i = 0; i < dfs->mount_count; i++) {
        bool recorded = dfs_container_is_on(container, dfs->mounts[i].volume.id);
        bool expected = recorded || dfs_inventory_has(&check->inventories[i], container->id);
        check->sound[i] = expected && dfs_replica_ask(dfs, &dfs->mounts[i], container->id, verify,
                                                      NULL, &fault) == 0;
        check->result->replicas_checked += expected;
        if (recorded && !check->sound[i]) {
            report(check, "%s", fault.message);
            faults++;
        }
    }
    for (int i = 0; i < container->replica_count; i++) {
        if (!dfs_mount(dfs, container->volumes[i])) {
            dfs_volume_error(dfs, container->volumes[i], &fault);
            report(check, CONTAINER_NAME ": %s", container->id, fault.message);
            faults++;
        }
    }
    return faults;
}

static const struct mount *sound_copy(const struct check *check)
{
    for (size_t i = 0; i < check->dfs->mount_count; i++)
        if (check->sound[i])
            return &check->dfs->mounts[i];
    return NULL;
}

static int count_in_use(const struct dfs *dfs, const struct container *container)
{
    int count = 0;
    for (size_t i = 0; i < dfs->mount_count; i++)
        count += dfs->mounts[i].in_use && dfs_container_is_on(container, dfs->mounts[i].volume.id);
    return count;
}

/* The container as it lies on volumes in use: sound copies first, then new ones from `source`. */
static struct container replicate(struct check *check, struct container container,
                                  const struct mount *source)
{
    const struct dfs *dfs = check->dfs;
    bool *untried = xmalloc(dfs->mount_count);
    memset(untried, true, dfs->mount_count);
    container.replica_count = 0;
    while (container.replica_count < dfs->catalog.settings.replicas) {
        const struct mount *target = dfs_replica_place(dfs, &container, check->sound);
        if (!target && !(target = dfs_replica_place(dfs, &container, untried)))
            break;
        size_t place = (size_t)(target - dfs->mounts);
        untried[place] = false;
        struct error failure;
        if (!check->sound[place]) {
            if (dfs_replica_copy(dfs, &container, source, target, &failure) < 0) {
                report(check, "cannot copy " CONTAINER_NAME ": %s", container.id, failure.message);
                continue;
            }
            report(check, "copied " CONTAINER_NAME " to %s%s%s", container.id, target->volume.node,
                   *target->volume.node ? ": " : "", target->path);
        }
        container.volumes[container.replica_count++] = target->volume.id;
    }
    free(untried);
    return container;
}

static void remember(struct container *container, uint64_t volume)
{
    if (container->replica_count < DFS_MAX_REPLICAS && !dfs_container_is_on(container, volume))
        container->volumes[container->replica_count++] = volume;
}

/* Returns whether the container now has all its replicas. */
static bool repair_container(struct check *check, const struct container *old,
                             const struct mount *source)
{
    const struct dfs *dfs = check->dfs;
    struct container *new = dfs_catalog_container(&check->edit->next, old->id);
    *new = replicate(check, *old, source);
    if (new->replica_count < dfs->catalog.settings.replicas) {
        report(check, CONTAINER_NAME " has %d of %d replicas: too few data folders can take one",
               old->id, new->replica_count, dfs->catalog.settings.replicas);
        remember(new, source->volume.id);
        for (int i = 0; i < old->replica_count; i++)
            remember(new, old->volumes[i]);
        return false;
    }
    for (size_t i = 0; i < dfs->mount_count; i++) {
        if (dfs_inventory_has(&check->inventories[i], old->id) &&
            !dfs_container_is_on(new, dfs->mounts[i].volume.id)) {
            ARRAY_RESERVE(check->surplus, check->surplus_capacity, check->surplus_count + 1);
            check->surplus[check->surplus_count++] = (struct surplus){ &dfs->mounts[i], old->id };
        }
    }
    return true;
}

static void check_container(struct check *check, size_t index)
{
    const struct catalog *catalog = &check->dfs->catalog;
    const struct container *container = &catalog->containers[index];
    bool healthy = verify_replicas(check, container) == 0;
    int placed = count_in_use(check->dfs, container);
    if (healthy && placed < catalog->settings.replicas) {
        report(check, CONTAINER_NAME " has %d of %d replicas in the data folders", container->id,
               placed, catalog->settings.replicas);
        healthy = false;
    }
    check->result->faults_found += !healthy;

    const struct mount *source = sound_copy(check);
    check->ruined[index] = !source;
    if (source && check->edit)
        healthy = repair_container(check, container, source);
    check->result->faults_left += !healthy;
}

static int check_containers(struct check *check, struct error *err)
{
    const struct dfs *dfs = check->dfs;
    check->inventories = ARENA_ARRAY(&check->arena, struct inventory, dfs->mount_count);
    check->sound = ARENA_ARRAY(&check->arena, bool, dfs->mount_count);
    check->ruined = ARENA_ARRAY(&check->arena, bool, dfs->catalog.container_count);
    for (size_t i = 0; i < dfs->mount_count; i++)
        check->inventories[i] = dfs_inventory_take(dfs, &dfs->mounts[i]);
    for (size_t i = 0; i < dfs->catalog.container_count; i++)
        check_container(check, i);
    for (size_t i = 0; i < dfs->mount_count; i++)
        free(check->inventories[i].containers);
    if (!check->edit)
        return 0;

    TRY(dfs_edit_commit(check->edit, err));
    for (size_t i = 0; i < check->surplus_count; i++) {
        struct error failure;
        if (dfs_replica_ask(dfs, check->surplus[i].mount, check->surplus[i].container,
                            (struct node_request){ .operation = NODE_REMOVE }, NULL, &failure) < 0)
            report(check, "%s", failure.message);
    }
    return 0;
}

/* Replicas that are damaged in different places may still hold every chunk between them, so a file
 * is lost only if a chunk of it cannot be read. */
static void find_lost_files(struct check *check)
{
    const struct catalog *catalog = &check->dfs->catalog;
    check->spared = arena_calloc(&check->arena, catalog->container_count, sizeof(bool));
    char *bytes = arena_alloc(&check->arena, DFS_CHUNK_BYTES);
    struct dfs_reader *reader = dfs_reader_new(check->dfs);
    for (size_t f = 0; f < catalog->files.count; f++) {
        const struct dfs_file *file = catalog->files.items[f];
        struct error fault;
        bool lost = false;
        for (uint64_t i = 0; i < dfs_chunk_count(file->size_bytes); i++) {
            size_t home = dfs_chunk_home(catalog, file, i);
            if (check->ruined[home] &&
                dfs_read(reader, file, i * DFS_CHUNK_BYTES, bytes, DFS_CHUNK_BYTES, &fault) < 0) {
                if (!lost)
                    report(check, "%s", fault.message);
                lost = check->spared[home] = true;
            }
        }
        check->result->files_lost += lost;
    }
    dfs_reader_free(reader);
}

/* Empties the containers that are ruined or mostly unused into new ones. */
static void rewrite_containers(struct check *check)
{
    const struct catalog *catalog = &check->dfs->catalog;
    bool *doomed = dfs_find_sparse_containers(catalog, &check->arena);
    uint64_t count = 0, salvaged = 0;
    for (size_t i = 0; i < catalog->container_count; i++) {
        doomed[i] = (doomed[i] || check->ruined[i]) && !check->spared[i];
        count += doomed[i];
        salvaged += doomed[i] && check->ruined[i];
    }
    if (!count)
        return;
    struct error failure;
    if (dfs_rewrite(check->edit, doomed, &failure) < 0) {
        report(check, "cannot rewrite damaged or sparse containers: %s", failure.message);
        return;
    }
    report(check, "moved the chunks of %" PRIu64 " damaged or sparse container%s", count,
           count == 1 ? "" : "s");
    check->result->faults_left -= salvaged;
}

int dfs_check(struct dfs *dfs, const struct dfs_check_options *options,
              struct dfs_check_result *out, struct error *err)
{
    *out = (struct dfs_check_result){ 0 };
    if (!dfs->catalog.generation)
        return 0;
    struct check check = { .dfs = dfs, .options = options, .result = out };
    struct vfs_file *lock = NULL;
    int rc =
        options->repair ? dfs_create(dfs, err) : dfs_lock(dfs, VFS_LOCK_SHARED, true, &lock, err);
    if (rc >= 0)
        rc = options->repair ? dfs_edit_begin(dfs, &check.edit, err) : dfs_reload(dfs, err);
    if (rc >= 0) {
        dfs_survey(dfs, options->repair);
        rc = check_containers(&check, err);
    }
    if (rc >= 0)
        find_lost_files(&check);
    if (rc >= 0 && check.edit)
        rewrite_containers(&check);
    dfs_edit_close(check.edit);
    dfs_drop_file(dfs->fs, lock);
    arena_release(&check.arena);
    free(check.surplus);
    return rc;
}
