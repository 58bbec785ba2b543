/* The beginning and end of an edit. Nothing counts references: a commit keeps the containers that
 * its files use, and the volumes that those lie on. */
#include <stdlib.h>

#include "base/memory.h"
#include "drafts.h"
#include "edit.h"
#include "lease.h"
#include "volumes.h"

static void add_container(struct dfs_edit *edit, const struct container *container)
{
    struct catalog *next = &edit->next;
    ARRAY_RESERVE(next->containers, edit->container_capacity, next->container_count + 1);
    next->containers[next->container_count++] = *container;
}

static void add_volume(struct dfs_edit *edit, const struct volume *volume)
{
    struct catalog *next = &edit->next;
    if (dfs_catalog_volume(next, volume->id))
        return;
    ARRAY_RESERVE(next->volumes, edit->volume_capacity, next->volume_count + 1);
    next->volumes[next->volume_count++] = *volume;
}

static void copy_catalog(struct dfs_edit *edit, const struct catalog *catalog)
{
    edit->next.id = catalog->id;
    edit->next.generation = catalog->generation + 1;
    edit->next.settings = catalog->settings;
    for (size_t i = 0; i < catalog->volume_count; i++)
        add_volume(edit, &catalog->volumes[i]);
    for (size_t i = 0; i < catalog->container_count; i++)
        add_container(edit, &catalog->containers[i]);
    struct file_index *files = &edit->next.files;
    ARRAY_RESERVE(files->items, files->capacity, catalog->files.count);
    for (; files->count < catalog->files.count; files->count++)
        files->items[files->count] = catalog->files.items[files->count];
}

int dfs_edit_begin(struct dfs *dfs, struct dfs_edit **out, struct error *err)
{
    if (!dfs->catalog.generation)
        TRY(dfs_create(dfs, err));
    struct dfs_edit *edit = xcalloc(1, sizeof *edit);
    edit->dfs = dfs;
    int rc = dfs_lock(dfs, VFS_LOCK_EXCLUSIVE, true, &edit->lock, err);
    if (rc >= 0)
        rc = dfs_refresh(dfs, err);
    if (rc < 0) {
        dfs_edit_close(edit);
        return rc;
    }
    copy_catalog(edit, &dfs->catalog);
    *out = edit;
    return 0;
}

void dfs_edit_close(struct dfs_edit *edit)
{
    if (!edit)
        return;
    dfs_drop_file(edit->dfs->fs, edit->lock);
    free(edit->next.volumes);
    free(edit->next.containers);
    free(edit->next.files.items);
    free(edit->drafts);
    arena_release(&edit->arena);
    free(edit);
}

static void add_drafted_storage(struct dfs_edit *edit)
{
    for (size_t d = 0; d < edit->draft_count; d++) {
        const struct dfs_drafts *drafts = edit->drafts[d];
        for (size_t i = 0; i < drafts->volume_count; i++)
            add_volume(edit, &drafts->volumes[i]);
        for (size_t i = 0; i < drafts->container_count; i++)
            if (!dfs_catalog_container(&edit->dfs->catalog, drafts->containers[i].id))
                add_container(edit, &drafts->containers[i]);
    }
    if (edit->next.container_count)
        qsort(edit->next.containers, edit->next.container_count, sizeof(struct container),
              dfs_container_compare);
}

/* A new container is safe from sweeps only as long as its lease lasts. */
static int check_present(const struct dfs *dfs, const struct container *container,
                         const struct dfs_file *file, struct error *err)
{
    if (container && dfs_catalog_container(&dfs->catalog, container->id))
        return 0;
    int rc = container ? dfs_lease_exists(dfs, container->id, err) : 0;
    if (rc == 0)
        return error_set(err, ERR_REFUSED,
                         "cannot add dfs:%s: a process that wrote it has given up", file->path);
    return MIN(rc, 0);
}

static int drop_unused_containers(struct dfs_edit *edit, struct error *err)
{
    struct catalog *next = &edit->next;
    bool *used = arena_calloc(&edit->arena, next->container_count, sizeof *used);
    for (size_t f = 0; f < next->files.count; f++) {
        const struct dfs_file *file = next->files.items[f];
        for (uint64_t i = 0; i < dfs_chunk_count(file->size_bytes); i++) {
            const struct container *container =
                dfs_catalog_container(next, dfs_file_chunk(file, i).container);
            if (container && used[container - next->containers])
                continue;
            TRY(check_present(edit->dfs, container, file, err));
            used[container - next->containers] = true;
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < next->container_count; i++)
        if (used[i])
            next->containers[kept++] = next->containers[i];
    next->container_count = kept;
    return 0;
}

static bool holds_replica(const struct catalog *catalog, uint64_t volume)
{
    for (size_t i = 0; i < catalog->container_count; i++)
        if (dfs_container_is_on(&catalog->containers[i], volume))
            return true;
    return false;
}

static void drop_unused_volumes(struct catalog *next)
{
    size_t kept = 0;
    for (size_t i = 0; i < next->volume_count; i++)
        if (holds_replica(next, next->volumes[i].id))
            next->volumes[kept++] = next->volumes[i];
    next->volume_count = kept;
}

int dfs_edit_commit(struct dfs_edit *edit, struct error *err)
{
    struct dfs *dfs = edit->dfs;
    add_drafted_storage(edit);
    for (size_t i = 0; i < dfs->mount_count; i++)
        add_volume(edit, &dfs->mounts[i].volume);
    TRY(drop_unused_containers(edit, err));
    drop_unused_volumes(&edit->next);
    TRY(dfs_publish(dfs, &edit->next, err));
    edit->next.generation++;
    /* The mounts are still those from before, so a volume that has just been emptied is swept. */
    dfs_sweep(dfs, SWEEP_ALL_NODES);
    dfs_survey(dfs, true);
    return 0;
}
