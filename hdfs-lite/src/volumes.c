#include "volumes.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"

const char *dfs_volume_path(const struct dfs *dfs, const struct volume *volume, struct arena *arena)
{
    if (!*volume->folder)
        return dfs->home_path;
    return arena_printf(arena, "%s/isobar-%016" PRIx64, volume->folder, dfs->catalog.id);
}

struct survey {
    struct dfs *dfs;
    const char **folders; /* first those of the settings, then those that only hold old data */
    size_t folder_count;
    struct buf reply;
};

static void add_folder(struct survey *survey, const char *folder)
{
    for (size_t i = 0; i < survey->folder_count; i++)
        if (strcmp(survey->folders[i], folder) == 0)
            return;
    survey->folders[survey->folder_count++] = folder;
}

static void list_folders(struct survey *survey)
{
    const struct catalog *catalog = &survey->dfs->catalog;
    survey->folders =
        xcalloc(catalog->settings.data_folder_count + catalog->volume_count, sizeof(char *));
    for (size_t i = 0; i < catalog->settings.data_folder_count; i++)
        add_folder(survey, catalog->settings.data_folders[i]);
    for (size_t i = 0; i < catalog->volume_count; i++)
        if (catalog->volumes[i].id != HOME_VOLUME)
            add_folder(survey, catalog->volumes[i].folder);
}

/* Records that `node` sees the volume. */
static void add_mount(struct dfs *dfs, struct mount seen, int node)
{
    struct mount *mount = (struct mount *)dfs_mount(dfs, seen.volume.id);
    if (!mount) {
        mount = &dfs->mounts[dfs->mount_count++];
        *mount = seen;
        mount->viewers = arena_calloc(&dfs->arena, (size_t)dfs->network.node_count, sizeof(bool));
        mount->node = node;
    }
    mount->viewers[node] = true;
    if (node == dfs->network.self) {
        mount->node = node;
        mount->path = seen.path;
    }
}

static const char *copy_text(struct dfs *dfs, struct reader *in)
{
    return arena_printf(&dfs->arena, "%s", dfs_read_text(in));
}

static void survey_folder(struct survey *survey, int node, size_t index, bool format)
{
    struct dfs *dfs = survey->dfs;
    struct mount mount = {
        .volume.folder = survey->folders[index],
        .in_use = index < dfs->catalog.settings.data_folder_count,
    };
    mount.path = dfs_volume_path(dfs, &mount.volume, &dfs->arena);
    struct error err;
    struct node_request request = { .operation = NODE_IDENTIFY, .path = mount.path };
    int rc = dfs_ask(dfs, node, request, &survey->reply, &err);
    if (rc < 0 && format && mount.in_use) {
        request.operation = NODE_FORMAT;
        rc = dfs_ask(dfs, node, request, &survey->reply, &err);
    }
    if (rc < 0) {
        if (mount.in_use)
            dfs->obstacle = arena_printf(&dfs->arena, "%s", err.message);
        return;
    }
    struct reader in = reader_of(buf_slice(&survey->reply));
    mount.volume.id = read_u64(&in);
    mount.volume.node = copy_text(dfs, &in);
    add_mount(dfs, mount, node);
}

static void survey_node(struct survey *survey, int node, bool format)
{
    struct dfs *dfs = survey->dfs;
    struct error err;
    struct node_request request = { .operation = NODE_NAME };
    if (dfs_ask(dfs, node, request, &survey->reply, &err) < 0) {
        dfs->obstacle = arena_printf(&dfs->arena, "%s", err.message);
        return;
    }
    struct reader in = reader_of(buf_slice(&survey->reply));
    dfs->node_names[node] = copy_text(dfs, &in);
    for (size_t i = 0; i < survey->folder_count; i++)
        survey_folder(survey, node, i, format);
}

void dfs_survey(struct dfs *dfs, bool format)
{
    struct survey survey = { .dfs = dfs };
    list_folders(&survey);
    size_t nodes = (size_t)dfs->network.node_count;
    dfs->mounts = ARENA_ARRAY(&dfs->arena, struct mount, 1 + nodes * survey.folder_count);
    dfs->mount_count = 0;
    dfs->node_names = arena_calloc(&dfs->arena, nodes, sizeof(char *));
    dfs->obstacle = NULL;

    struct mount home = {
        .volume = { HOME_VOLUME, "", "" },
        .path = dfs->home_path,
        .in_use = !dfs->catalog.settings.data_folder_count,
    };
    for (int node = 0; node < dfs->network.node_count; node++) {
        add_mount(dfs, home, node);
        if (survey.folder_count)
            survey_node(&survey, node, format);
    }
    free(survey.folders);
    buf_release(&survey.reply);
}

const struct mount *dfs_mount(const struct dfs *dfs, uint64_t volume)
{
    for (size_t i = 0; i < dfs->mount_count; i++)
        if (dfs->mounts[i].volume.id == volume)
            return &dfs->mounts[i];
    return NULL;
}

enum dfs_volume_state dfs_volume_state(const struct dfs *dfs, const struct volume *volume)
{
    if (dfs_mount(dfs, volume->id))
        return DFS_VOLUME_UP;
    for (int node = 0; node < dfs->network.node_count; node++)
        if (dfs->node_names[node] && strcmp(dfs->node_names[node], volume->node) == 0)
            return DFS_VOLUME_LOST;
    return DFS_VOLUME_ELSEWHERE;
}

int dfs_volume_error(const struct dfs *dfs, uint64_t volume, struct error *err)
{
    const struct volume *absent = dfs_catalog_volume(&dfs->catalog, volume);
    if (dfs_volume_state(dfs, absent) == DFS_VOLUME_LOST)
        return error_set(err, ERR_CORRUPT, "%s has lost its data folder %s", absent->node,
                         absent->folder);
    return error_set(err, ERR_IO, "%s is out of reach (no rank of this run is on it)",
                     absent->node);
}

bool dfs_chunk_is_on(const struct dfs *dfs, const struct dfs_file *file, uint64_t chunk, int node)
{
    if (chunk >= dfs_chunk_count(file->size_bytes))
        return false;
    const struct container *container =
        dfs_catalog_container(&dfs->catalog, dfs_file_chunk(file, chunk).container);
    for (int i = 0; container && i < container->replica_count; i++) {
        const struct mount *mount = dfs_mount(dfs, container->volumes[i]);
        if (mount && mount->viewers[node])
            return true;
    }
    return false;
}
