#include "manifest.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"

enum { TABLE_READONLY = 1, TABLE_DISABLED = 2 };

static const struct format manifest_format = { "ISOMANIF", "a store's manifest" };

struct manifest *manifest_new(void)
{
    struct manifest *manifest = xcalloc(1, sizeof *manifest);
    manifest->users = 1;
    manifest->next_id = 1;
    manifest->namespaces = ARENA_ARRAY(&manifest->arena, const char *, 1);
    manifest->namespaces[manifest->namespace_count++] = "default";
    return manifest;
}

struct manifest *manifest_share(struct manifest *manifest)
{
    manifest->users++;
    return manifest;
}

void manifest_close(struct manifest *manifest)
{
    if (!manifest || --manifest->users > 0)
        return;
    for (size_t i = 0; i < manifest->file_count; i++)
        hfile_close(manifest->files[i].hfile);
    free(manifest->files);
    arena_release(&manifest->arena);
    free(manifest);
}

static void write_name(struct buf *out, const char *name)
{
    write_string(out, slice_from(name ? name : ""));
}

static const char *read_name(struct reader *in, struct arena *arena)
{
    return arena_copy(arena, read_string(in)).data;
}

void file_ref_write(struct buf *out, const struct file_ref *ref)
{
    write_u64(out, ref->id.owner);
    write_u64(out, ref->id.number);
    write_varint(out, ref->size_bytes);
    write_string(out, ref->first_row);
    write_string(out, ref->last_row);
}

struct file_ref file_ref_read(struct reader *in)
{
    struct file_ref ref = { .id.owner = read_u64(in) };
    ref.id.number = read_u64(in);
    ref.size_bytes = read_varint(in);
    ref.first_row = read_string(in);
    ref.last_row = read_string(in);
    return ref;
}

static void write_region(struct buf *out, const struct region *region, size_t family_count)
{
    write_varint(out, region->id);
    write_string(out, region->start);
    for (size_t family = 0; family < family_count; family++) {
        write_varint(out, region->files[family].count);
        for (size_t i = 0; i < region->files[family].count; i++)
            file_ref_write(out, &region->files[family].refs[i]);
    }
}

static void read_region(struct reader *in, struct arena *arena, size_t family_count,
                        struct region *region)
{
    region->id = read_varint(in);
    region->start = read_string(in);
    region->files = ARENA_ARRAY(arena, struct file_list, family_count);
    for (size_t family = 0; family < family_count; family++) {
        struct file_list *list = &region->files[family];
        list->count = read_count(in);
        list->refs = ARENA_ARRAY(arena, struct file_ref, list->count);
        for (size_t i = 0; i < list->count; i++)
            list->refs[i] = file_ref_read(in);
    }
}

static void write_table(struct buf *out, const struct table *table)
{
    const struct store_table *schema = &table->schema;
    write_name(out, schema->name);
    write_u8(out, schema->readonly * TABLE_READONLY | schema->disabled * TABLE_DISABLED);
    write_name(out, schema->readonly_hint);
    write_varint(out, schema->family_count);
    for (size_t i = 0; i < schema->family_count; i++) {
        write_varint(out, table->family_ids[i]);
        write_name(out, schema->families[i].name);
        write_u32(out, schema->families[i].versions);
        write_u32(out, schema->families[i].min_versions);
        write_u32(out, schema->families[i].ttl_s);
    }
    write_varint(out, table->region_count);
    for (size_t i = 0; i < table->region_count; i++)
        write_region(out, &table->regions[i], schema->family_count);
}

static void read_families(struct reader *in, struct arena *arena, struct table *table)
{
    size_t count = table->schema.family_count = read_count(in);
    struct store_family *families = ARENA_ARRAY(arena, struct store_family, count);
    table->schema.families = families;
    table->family_ids = ARENA_ARRAY(arena, uint64_t, count);
    for (size_t i = 0; i < count; i++) {
        table->family_ids[i] = read_varint(in);
        families[i].name = read_name(in, arena);
        families[i].versions = read_u32(in);
        families[i].min_versions = read_u32(in);
        families[i].ttl_s = read_u32(in);
    }
}

static void read_table(struct reader *in, struct arena *arena, struct table *table)
{
    struct store_table *schema = &table->schema;
    schema->name = read_name(in, arena);
    unsigned flags = read_u8(in);
    schema->readonly = flags & TABLE_READONLY;
    schema->disabled = flags & TABLE_DISABLED;
    const char *hint = read_name(in, arena);
    schema->readonly_hint = *hint ? hint : NULL;
    read_families(in, arena, table);

    table->region_count = read_count(in);
    table->regions = ARENA_ARRAY(arena, struct region, table->region_count);
    in->overrun |= table->region_count == 0 || schema->family_count == 0;
    for (size_t i = 0; i < table->region_count && !in->overrun; i++) {
        struct region *region = &table->regions[i];
        read_region(in, arena, schema->family_count, region);
        in->overrun |= i ? slice_compare(region[-1].start, region->start) >= 0 : region->start.size;
    }
}

void manifest_encode(const struct manifest *manifest, struct buf *out)
{
    size_t body = out->size + MANIFEST_STAMP_BYTES;
    format_write_header(out, &manifest_format);
    write_u64(out, 0);
    write_u64(out, manifest->sequence);
    write_u64(out, manifest->log_id);
    write_u64(out, manifest->next_id);
    write_i64(out, manifest->last_timestamp);
    write_varint(out, manifest->namespace_count);
    for (size_t i = 0; i < manifest->namespace_count; i++)
        write_name(out, manifest->namespaces[i]);
    write_varint(out, manifest->table_count);
    for (size_t i = 0; i < manifest->table_count; i++)
        write_table(out, &manifest->tables[i]);
    write_varint(out, manifest->snapshot_count);
    for (size_t i = 0; i < manifest->snapshot_count; i++) {
        write_name(out, manifest->snapshots[i].name);
        write_i64(out, manifest->snapshots[i].created_ms);
        write_table(out, &manifest->snapshots[i].table);
    }
    store_u64(out->data + body - 8, checksum64(slice_skip(buf_slice(out), body)));
}

static void read_body(struct reader *in, struct manifest *manifest)
{
    struct arena *arena = &manifest->arena;
    manifest->sequence = read_u64(in);
    manifest->log_id = read_u64(in);
    manifest->next_id = read_u64(in);
    manifest->last_timestamp = read_i64(in);
    manifest->namespace_count = read_count(in);
    manifest->namespaces = ARENA_ARRAY(arena, const char *, manifest->namespace_count);
    for (size_t i = 0; i < manifest->namespace_count; i++)
        manifest->namespaces[i] = read_name(in, arena);
    manifest->table_count = read_count(in);
    manifest->tables = ARENA_ARRAY(arena, struct table, manifest->table_count);
    for (size_t i = 0; i < manifest->table_count; i++)
        read_table(in, arena, &manifest->tables[i]);
    manifest->snapshot_count = read_count(in);
    manifest->snapshots = ARENA_ARRAY(arena, struct snapshot, manifest->snapshot_count);
    for (size_t i = 0; i < manifest->snapshot_count; i++) {
        manifest->snapshots[i].name = read_name(in, arena);
        manifest->snapshots[i].created_ms = read_i64(in);
        read_table(in, arena, &manifest->snapshots[i].table);
    }
}

void manifest_visit_refs(struct manifest *manifest, void (*visit)(void *, struct file_ref *),
                         void *context)
{
    for (size_t t = 0; t < manifest->table_count + manifest->snapshot_count; t++) {
        const struct table *table = t < manifest->table_count
                                        ? &manifest->tables[t]
                                        : &manifest->snapshots[t - manifest->table_count].table;
        for (size_t r = 0; r < table->region_count; r++)
            for (size_t f = 0; f < table->schema.family_count; f++)
                for (size_t i = 0; i < table->regions[r].files[f].count; i++)
                    visit(context, &table->regions[r].files[f].refs[i]);
    }
}

static int compare_ids(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct file_id));
}

static void collect_ref(void *all, struct file_ref *ref)
{
    buf_append(all, ref, sizeof *ref);
}

static void list_files(struct manifest *manifest)
{
    struct buf all = { 0 };
    buf_reserve(&all, 1);
    manifest_visit_refs(manifest, collect_ref, &all);
    struct file_ref *files = manifest->files = (struct file_ref *)all.data;
    size_t count = all.size / sizeof *files;
    qsort(files, count, sizeof *files, compare_ids);
    for (size_t i = 0; i < count; i++)
        if (i + 1 == count || compare_ids(&files[i], &files[i + 1]) != 0)
            files[manifest->file_count++] = files[i];
}

int manifest_decode(struct slice bytes, const char *path, struct manifest **out, struct error *err)
{
    TRY(format_check_header(&manifest_format, path, bytes, err));
    struct reader in = reader_of(slice_skip(bytes, FORMAT_HEADER_BYTES));
    uint64_t checksum = read_u64(&in);
    if (checksum != checksum64(in.rest))
        return format_damaged(err, path, "it fails its checksum");

    struct manifest *manifest = manifest_new();
    manifest->bytes = arena_copy(&manifest->arena, bytes);
    in = reader_of(slice_skip(manifest->bytes, MANIFEST_STAMP_BYTES));
    read_body(&in, manifest);
    if (in.overrun || in.rest.size) {
        manifest_close(manifest);
        return format_damaged(err, path, "it is malformed");
    }
    list_files(manifest);
    *out = manifest;
    return 0;
}

const struct file_ref *manifest_find_file(const struct manifest *manifest, struct file_id id)
{
    if (!manifest || manifest->file_count == 0)
        return NULL;
    return bsearch(&id, manifest->files, manifest->file_count, sizeof *manifest->files,
                   compare_ids);
}

char *file_ref_path(const char *folder, struct file_id id)
{
    return xasprintf("%s/%016" PRIx64 "-%016" PRIx64 ".hfile", folder, id.owner, id.number);
}

static void link_ref(void *context, struct file_ref *ref)
{
    const struct manifest *manifest = context;
    const struct file_ref *file = manifest_find_file(manifest, ref->id);
    ref->hfile = file->hfile;
    ref->ordinal = (size_t)(file - manifest->files);
}

void manifest_open_files(struct manifest *manifest, const struct manifest *previous, struct vfs *fs,
                         const char *folder)
{
    for (size_t i = 0; i < manifest->file_count; i++) {
        struct file_ref *file = &manifest->files[i];
        const struct file_ref *known = manifest_find_file(previous, file->id);
        file->hfile =
            known ? hfile_share(known->hfile) : hfile_new(fs, file_ref_path(folder, file->id));
    }
    manifest_visit_refs(manifest, link_ref, manifest);
}
