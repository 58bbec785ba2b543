/* A snapshot is a copy of a table's entry in the manifest. Exported, it is
 *
 *   header | size u64 | a manifest that holds only the snapshot | that manifest's files in order */
#include <stdlib.h>

#include "base/memory.h"
#include "commit.h"
#include "inspect/verify.h"
#include "sweep.h"
#include "view.h"

enum { MAX_DESCRIPTION_BYTES = 64 << 20, COPY_BYTES = 1 << 20 };

static const struct format export_format = { "ISOSNAPS", "an exported snapshot" };
static const char stream_name[] = "the exported snapshot";

struct request {
    const char *snapshot, *table;
};

size_t store_list_snapshots(struct store_view *view, const struct store_snapshot **out)
{
    const struct manifest *manifest = view->manifest;
    struct store_snapshot *list =
        ARENA_ARRAY(&view->arena, struct store_snapshot, manifest->snapshot_count);
    for (size_t i = 0; i < manifest->snapshot_count; i++) {
        const struct snapshot *snapshot = &manifest->snapshots[i];
        list[i] = (struct store_snapshot){ snapshot->name, snapshot->table.schema.name,
                                           snapshot->created_ms, 0 };
        for (size_t region = 0; region < snapshot->table.region_count; region++)
            list[i].size_bytes += region_size_bytes(&snapshot->table, region);
    }
    *out = list;
    return manifest->snapshot_count;
}

/* Returns its index, or an error. */
static int find_snapshot(const struct manifest *manifest, const char *name, struct error *err)
{
    bool found;
    size_t at = NAMES_FIND(manifest->snapshots, manifest->snapshot_count, name, &found);
    return found ? (int)at : error_set(err, ERR_NOT_FOUND, "Unknown snapshot %s!", name);
}

/* Returns where a new snapshot of this name goes, or an error. */
static int find_place(const struct manifest *manifest, const char *name, struct error *err)
{
    bool found;
    TRY(table_check_name("snapshot", slice_from(name), err));
    size_t at = NAMES_FIND(manifest->snapshots, manifest->snapshot_count, name, &found);
    return found ? error_set(err, ERR_EXISTS, "Snapshot already exists: %s!", name) : (int)at;
}

static int insert_snapshot(struct manifest *draft, const struct snapshot *snapshot,
                           struct error *err)
{
    int at = find_place(draft, snapshot->name, err);
    TRY(at);
    LIST_SPLICE(&draft->arena, draft->snapshots, draft->snapshot_count, (size_t)at, 0, 1);
    draft->snapshots[at] = *snapshot;
    return 0;
}

static int create(struct store *store, struct manifest *draft, void *context, struct error *err)
{
    const struct request *request = context;
    struct table *table;
    TRY(table_require(draft, request->table, TABLE_INSPECT, &table, err));
    struct snapshot snapshot = { request->snapshot, store->options.now_ms(), *table };
    snapshot.table.schema.disabled = false;
    return insert_snapshot(draft, &snapshot, err);
}

int store_snapshot_create(struct store *store, const char *table, const char *snapshot,
                          struct error *err)
{
    return commit_change(store, FLUSH_FIRST, create, &(struct request){ snapshot, table }, err);
}

static int copy_table(struct manifest *draft, const char *snapshot, struct table *out,
                      struct error *err)
{
    int at = find_snapshot(draft, snapshot, err);
    TRY(at);
    *out = draft->snapshots[at].table;
    table_renew_ids(draft, out);
    return 0;
}

static int clone_to(struct store *store, struct manifest *draft, void *context, struct error *err)
{
    const struct request *request = context;
    struct table table;
    (void)store;
    TRY(copy_table(draft, request->snapshot, &table, err));
    table.schema.name = table_plain_name(request->table);
    table.schema.readonly = false;
    table.schema.readonly_hint = NULL;
    return table_insert(draft, &table, err);
}

int store_snapshot_clone(struct store *store, const char *snapshot, const char *new_table,
                         struct error *err)
{
    return commit_change(store, AS_IT_IS, clone_to, &(struct request){ snapshot, new_table }, err);
}

static int restore(struct store *store, struct manifest *draft, void *context, struct error *err)
{
    struct table table;
    (void)store;
    TRY(copy_table(draft, ((const struct request *)context)->snapshot, &table, err));
    const struct table *old = table_find(draft, table.schema.name);
    if (old) {
        TRY(table_refuse_readonly(old, err));
        TRY(table_remove(draft, old, err));
        table.schema.disabled = true;
    }
    return table_insert(draft, &table, err);
}

int store_snapshot_restore(struct store *store, const char *snapshot, struct error *err)
{
    return commit_change(store, AS_IT_IS, restore, &(struct request){ snapshot, NULL }, err);
}

static int forget(struct store *store, struct manifest *draft, void *context, struct error *err)
{
    int at = find_snapshot(draft, ((const struct request *)context)->snapshot, err);
    (void)store;
    TRY(at);
    LIST_SPLICE(&draft->arena, draft->snapshots, draft->snapshot_count, (size_t)at, 1, 0);
    return 0;
}

int store_snapshot_delete(struct store *store, const char *snapshot, struct error *err)
{
    return commit_change(store, AS_IT_IS, forget, &(struct request){ snapshot, NULL }, err);
}

/* A file is verified first, so that a backup never quietly holds damage. */
static int export_files(const struct manifest *source, const struct manifest *described,
                        store_sink *sink, void *context, struct error *err)
{
    for (size_t i = 0; i < described->file_count; i++) {
        const struct file_ref *file = manifest_find_file(source, described->files[i].id);
        TRY(verify_file(file, &(struct store_check_totals){ 0 }, err));
        TRY(sink(context, file->hfile->bytes, err));
    }
    return 0;
}

int store_snapshot_export(struct store_view *view, const char *snapshot, store_sink *sink,
                          void *context, struct error *err)
{
    int at = find_snapshot(view->manifest, snapshot, err);
    TRY(at);
    struct manifest alone = {
        .last_timestamp = view->manifest->last_timestamp,
        .snapshots = &view->manifest->snapshots[at],
        .snapshot_count = 1,
    };
    struct buf head = { 0 };
    format_write_header(&head, &export_format);
    write_u64(&head, 0);
    size_t start = head.size;
    manifest_encode(&alone, &head);
    store_u64(head.data + FORMAT_HEADER_BYTES, head.size - start);

    struct manifest *described = NULL;
    int rc = manifest_decode(slice_skip(buf_slice(&head), start), stream_name, &described, err);
    if (rc == 0)
        rc = sink(context, buf_slice(&head), err);
    if (rc == 0)
        rc = export_files(view->manifest, described, sink, context, err);
    manifest_close(described);
    buf_release(&head);
    return rc;
}

struct import {
    struct store *store;
    const char *name;
    store_source *source;
    void *context;
    struct buf bytes;
    struct manifest *described;
    struct lease lease;
};

static int read_exactly(struct import *import, size_t size, struct error *err)
{
    struct buf *bytes = &import->bytes;
    bytes->size = 0;
    buf_reserve(bytes, size);
    while (bytes->size < size) {
        int64_t count =
            import->source(import->context, bytes->data + bytes->size, size - bytes->size, err);
        if (count <= 0)
            return count ? (int)count : format_damaged(err, stream_name, "it is cut short");
        bytes->size += (size_t)count;
    }
    return 0;
}

static int read_description(struct import *import, struct error *err)
{
    TRY(read_exactly(import, FORMAT_HEADER_BYTES + 8, err));
    TRY(format_check_header(&export_format, stream_name, buf_slice(&import->bytes), err));
    uint64_t size = load_u64(import->bytes.data + FORMAT_HEADER_BYTES);
    if (size > MAX_DESCRIPTION_BYTES)
        return format_damaged(err, stream_name, "its description is impossibly long");
    TRY(read_exactly(import, size, err));
    TRY(manifest_decode(buf_slice(&import->bytes), stream_name, &import->described, err));
    if (import->described->snapshot_count != 1 || import->described->table_count)
        return format_damaged(err, stream_name, "it does not describe one snapshot");
    return 0;
}

static int copy_file(struct import *import, const char *path, uint64_t size, struct error *err)
{
    struct vfs *fs = import->store->options.fs;
    struct vfs_file *file;
    TRY(fs->open(fs, path, VFS_CREATE, &file, err));
    int rc = 0;
    for (uint64_t done = 0; rc == 0 && done < size; done += COPY_BYTES)
        if ((rc = read_exactly(import, MIN(size - done, COPY_BYTES), err)) == 0)
            rc = fs->write(file, done, buf_slice(&import->bytes), err);
    return vfs_close_after(fs, file, rc < 0 ? rc : fs->sync(file, err), err);
}

static void adopt_ref(void *context, struct file_ref *ref)
{
    ref->id.owner = *(const uint64_t *)context;
}

static int import_files(struct import *import, struct error *err)
{
    struct store *store = import->store;
    struct vfs *fs = store->options.fs;
    manifest_visit_refs(import->described, adopt_ref, &import->lease.id);
    for (size_t i = 0; i < import->described->file_count; i++) {
        struct file_ref *file = &import->described->files[i];
        adopt_ref(&import->lease.id, file);
        file->hfile = hfile_new(fs, file_ref_path(store->data_folder, file->id));
        TRY(copy_file(import, file->hfile->path, file->size_bytes, err));
        int rc = verify_file(file, &(struct store_check_totals){ 0 }, err);
        if (rc < 0)
            return error_prefix(err, rc, "file %zu of %s", i + 1, stream_name);
    }
    return fs->sync_folder(fs, store->data_folder, err);
}

static int begin_import(struct store *store, struct manifest *draft, void *context,
                        struct error *err)
{
    struct import *import = context;
    TRY(find_place(draft, import->name, err));
    TRY(lease_take(store, &import->lease, err));
    return COMMIT_NOTHING;
}

static int finish_import(struct store *store, struct manifest *draft, void *context,
                         struct error *err)
{
    struct import *import = context;
    lease_drop(store, &import->lease);
    /* So that a put at STORE_NOW is newer than the imported cells, whatever this host's clock. */
    draft->last_timestamp = MAX(draft->last_timestamp, import->described->last_timestamp);
    import->described->snapshots->name = import->name;
    return insert_snapshot(draft, import->described->snapshots, err);
}

int store_snapshot_import(struct store *store, const char *snapshot, store_source *source,
                          void *context, struct error *err)
{
    struct import import = {
        .store = store, .name = snapshot, .source = source, .context = context
    };
    int rc = read_description(&import, err);
    if (rc == 0)
        rc = commit_change(store, AS_IT_IS, begin_import, &import, err);
    if (rc == 0)
        rc = import_files(&import, err);
    if (rc == 0)
        rc = commit_change(store, AS_IT_IS, finish_import, &import, err);
    if (rc < 0 && import.lease.id)
        lease_abandon(store, &import.lease);
    manifest_close(import.described);
    buf_release(&import.bytes);
    return rc;
}
