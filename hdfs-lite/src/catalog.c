/*     magic[8] | version u32 | id u64 | generation u64 | replicas u8
 *     | data folders | volumes | containers | files | checksum u64
 *
 * Each list is a varint count and its records. A file's chunk records have a fixed size and stay
 * encoded, so opening allocates nothing for them. */
#include "catalog.h"

#include <stdlib.h>

#include "path.h"

#define MAGIC "ISBRDFSN"
enum { MAGIC_BYTES = sizeof MAGIC - 1, VERSION = 1 };

/* A text carries its NUL. */
void dfs_write_text(struct buf *out, const char *text)
{
    write_string(out, slice_of(text, strlen(text) + 1));
}

const char *dfs_read_text(struct reader *in)
{
    struct slice text = read_string(in);
    if (text.size && text.data[text.size - 1] == '\0')
        return text.data;
    in->overrun = true;
    return "";
}

static void write_digest(struct buf *out, struct digest digest)
{
    write_u64(out, digest.low);
    write_u64(out, digest.high);
}

static struct digest read_digest(struct reader *in)
{
    uint64_t low = read_u64(in);
    return (struct digest){ low, read_u64(in) };
}

void dfs_write_volume(struct buf *out, const struct volume *volume)
{
    write_u64(out, volume->id);
    dfs_write_text(out, volume->node);
    dfs_write_text(out, volume->folder);
}

struct volume dfs_read_volume(struct reader *in)
{
    struct volume volume = { .id = read_u64(in) };
    volume.node = dfs_read_text(in);
    volume.folder = dfs_read_text(in);
    return volume;
}

void dfs_write_container(struct buf *out, const struct container *container)
{
    write_u64(out, container->id);
    write_varint(out, container->size_bytes);
    write_u64(out, container->checksum);
    write_u8(out, (uint8_t)container->replica_count);
    for (int i = 0; i < container->replica_count; i++)
        write_u64(out, container->volumes[i]);
}

struct container dfs_read_container(struct reader *in)
{
    struct container container = { .id = read_u64(in) };
    container.size_bytes = read_varint(in);
    container.checksum = read_u64(in);
    int count = read_u8(in);
    in->overrun |= count > DFS_MAX_REPLICAS;
    while (!in->overrun && container.replica_count < count)
        container.volumes[container.replica_count++] = read_u64(in);
    return container;
}

void dfs_write_chunk(struct buf *out, struct chunk chunk)
{
    write_u64(out, chunk.container);
    write_u32(out, chunk.offset);
    write_u32(out, chunk.stored_bytes);
    write_digest(out, chunk.hash);
}

struct chunk dfs_read_chunk(struct reader *in)
{
    struct chunk chunk = { .container = read_u64(in) };
    chunk.offset = read_u32(in);
    chunk.stored_bytes = read_u32(in);
    chunk.hash = read_digest(in);
    return chunk;
}

struct chunk dfs_file_chunk(const struct dfs_file *file, uint64_t index)
{
    struct reader in = reader_of(slice_skip(file->chunks, index * CHUNK_RECORD_BYTES));
    return dfs_read_chunk(&in);
}

size_t dfs_chunk_home(const struct catalog *catalog, const struct dfs_file *file, uint64_t index)
{
    return (size_t)(dfs_catalog_container(catalog, dfs_file_chunk(file, index).container) -
                    catalog->containers);
}

static void write_file(struct buf *out, const struct dfs_file *file)
{
    dfs_write_text(out, file->path);
    write_varint(out, file->size_bytes);
    write_digest(out, file->hash);
    write_i64(out, file->created_ms);
    write_u8(out, file->pin != NULL);
    if (file->pin)
        dfs_write_text(out, file->pin);
    write_string(out, file->attributes);
    buf_add(out, file->chunks);
}

static struct dfs_file read_file(struct reader *in)
{
    struct dfs_file file = { .path = dfs_read_text(in) };
    file.size_bytes = read_varint(in);
    in->overrun |= file.size_bytes > INT64_MAX;
    file.hash = read_digest(in);
    file.created_ms = read_i64(in);
    file.pin = read_u8(in) ? dfs_read_text(in) : NULL;
    file.attributes = read_string(in);
    file.chunks.size = dfs_chunk_count(file.size_bytes) * CHUNK_RECORD_BYTES;
    file.chunks.data = read_bytes(in, file.chunks.size);
    return file;
}

void dfs_catalog_encode(const struct catalog *catalog, struct buf *out)
{
    buf_add_text(out, MAGIC);
    write_u32(out, VERSION);
    write_u64(out, catalog->id);
    write_u64(out, catalog->generation);
    write_u8(out, (uint8_t)catalog->settings.replicas);
    write_varint(out, catalog->settings.data_folder_count);
    for (size_t i = 0; i < catalog->settings.data_folder_count; i++)
        dfs_write_text(out, catalog->settings.data_folders[i]);
    write_varint(out, catalog->volume_count);
    for (size_t i = 0; i < catalog->volume_count; i++)
        dfs_write_volume(out, &catalog->volumes[i]);
    write_varint(out, catalog->container_count);
    for (size_t i = 0; i < catalog->container_count; i++)
        dfs_write_container(out, &catalog->containers[i]);
    write_varint(out, catalog->files.count);
    for (size_t i = 0; i < catalog->files.count; i++)
        write_file(out, catalog->files.items[i]);
    write_u64(out, checksum64(buf_slice(out)));
}

/* The length of a list, which cannot exceed the bytes that are left. */
static size_t read_count(struct reader *in)
{
    uint64_t count = read_varint(in);
    in->overrun |= count > in->rest.size;
    return in->overrun ? 0 : count;
}

static struct dfs_settings read_settings(struct reader *in, struct arena *arena)
{
    int replicas = read_u8(in);
    in->overrun |= replicas < 1 || replicas > DFS_MAX_REPLICAS;
    size_t count = read_count(in);
    const char **folders = ARENA_ARRAY(arena, const char *, count);
    for (size_t i = 0; i < count; i++)
        folders[i] = dfs_read_text(in);
    return (struct dfs_settings){ folders, count, replicas };
}

static void read_storage(struct reader *in, struct arena *arena, struct catalog *out)
{
    out->volume_count = read_count(in);
    out->volumes = ARENA_ARRAY(arena, struct volume, out->volume_count);
    for (size_t i = 0; i < out->volume_count; i++)
        out->volumes[i] = dfs_read_volume(in);

    out->container_count = read_count(in);
    out->containers = ARENA_ARRAY(arena, struct container, out->container_count);
    for (size_t i = 0; i < out->container_count && !in->overrun; i++) {
        struct container *container = &out->containers[i];
        *container = dfs_read_container(in);
        in->overrun |= i > 0 && container[-1].id >= container->id;
        for (int r = 0; r < container->replica_count; r++)
            in->overrun |= !dfs_catalog_volume(out, container->volumes[r]);
    }
}

static struct file_index read_files(struct reader *in, struct arena *arena)
{
    struct file_index index = { .count = read_count(in) };
    struct dfs_file *files = ARENA_ARRAY(arena, struct dfs_file, index.count);
    index.items = ARENA_ARRAY(arena, const struct dfs_file *, index.count);
    struct error ignored;
    for (size_t i = 0; i < index.count && !in->overrun; i++) {
        files[i] = read_file(in);
        index.items[i] = &files[i];
        in->overrun |= dfs_path_check(files[i].path, &ignored) < 0 ||
                       (i > 0 && strcmp(files[i - 1].path, files[i].path) >= 0);
    }
    return index;
}

static bool has_every_container(const struct catalog *catalog)
{
    for (size_t f = 0; f < catalog->files.count; f++) {
        const struct slice records = catalog->files.items[f]->chunks;
        for (size_t at = 0; at < records.size; at += CHUNK_RECORD_BYTES)
            if (!dfs_catalog_container(catalog, load_u64(records.data + at)))
                return false;
    }
    return true;
}

int dfs_catalog_decode(struct slice bytes, struct arena *arena, struct catalog *out,
                       struct error *err)
{
    if (!slice_starts_with(bytes, SLICE(MAGIC)) || bytes.size < MAGIC_BYTES + sizeof(uint64_t))
        return error_set(err, ERR_CORRUPT, "not an hdfs-lite namespace");
    struct slice body = slice_of(bytes.data, bytes.size - sizeof(uint64_t));
    if (checksum64(body) != load_u64(body.data + body.size))
        return error_set(err, ERR_CORRUPT, "damaged: its checksum does not match");

    struct reader in = reader_of(slice_skip(body, MAGIC_BYTES));
    uint32_t version = read_u32(&in);
    if (version > VERSION)
        return error_set(err, ERR_VERSION, "written by a newer release, in format %u", version);
    out->id = read_u64(&in);
    out->generation = read_u64(&in);
    out->settings = read_settings(&in, arena);
    read_storage(&in, arena, out);
    out->files = read_files(&in, arena);
    if (in.overrun || in.rest.size || !has_every_container(out))
        return error_set(err, ERR_CORRUPT, "damaged: its records are malformed");
    return 0;
}

int dfs_container_compare(const void *a, const void *b)
{
    const struct container *left = a, *right = b;
    return (left->id > right->id) - (left->id < right->id);
}

struct container *dfs_catalog_container(const struct catalog *catalog, uint64_t id)
{
    if (!catalog->container_count)
        return NULL;
    return bsearch(&(struct container){ .id = id }, catalog->containers, catalog->container_count,
                   sizeof(struct container), dfs_container_compare);
}

const struct volume *dfs_catalog_volume(const struct catalog *catalog, uint64_t id)
{
    for (size_t i = 0; i < catalog->volume_count; i++)
        if (catalog->volumes[i].id == id)
            return &catalog->volumes[i];
    return NULL;
}

bool dfs_container_is_on(const struct container *container, uint64_t volume)
{
    for (int i = 0; i < container->replica_count; i++)
        if (container->volumes[i] == volume)
            return true;
    return false;
}
