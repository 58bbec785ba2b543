/* A receipt is a run of records, each a tag and a volume, a container, or a chunk of a draft. */
#include "drafts.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"

enum { TAG_VOLUME = 'V', TAG_CONTAINER = 'C', TAG_CHUNK = 'K' };

void dfs_receipt_add_volume(struct buf *receipt, const struct volume *volume)
{
    write_u8(receipt, TAG_VOLUME);
    dfs_write_volume(receipt, volume);
}

void dfs_receipt_add_container(struct buf *receipt, const struct container *container)
{
    write_u8(receipt, TAG_CONTAINER);
    dfs_write_container(receipt, container);
}

void dfs_receipt_add_chunk(struct buf *receipt, const struct draft_chunk *chunk)
{
    write_u8(receipt, TAG_CHUNK);
    dfs_write_text(receipt, chunk->name);
    write_varint(receipt, chunk->index);
    write_u32(receipt, chunk->size);
    write_u8(receipt, chunk->last);
    dfs_write_chunk(receipt, chunk->chunk);
}

static struct draft_chunk read_draft_chunk(struct reader *in)
{
    struct draft_chunk chunk = { .name = dfs_read_text(in) };
    chunk.index = read_varint(in);
    chunk.size = read_u32(in);
    chunk.last = read_u8(in);
    chunk.chunk = dfs_read_chunk(in);
    return chunk;
}

struct dfs_drafts *dfs_drafts_new(void)
{
    return xcalloc(1, sizeof(struct dfs_drafts));
}

void dfs_drafts_free(struct dfs_drafts *drafts)
{
    if (!drafts)
        return;
    arena_release(&drafts->arena);
    free(drafts->volumes);
    free(drafts->containers);
    free(drafts->chunks);
    free(drafts);
}

int dfs_drafts_receive(struct dfs_drafts *drafts, struct slice receipts, struct error *err)
{
    drafts->sorted = false;
    struct reader in = reader_of(arena_copy(&drafts->arena, receipts));
    while (in.rest.size && !in.overrun) {
        switch (read_u8(&in)) {
        case TAG_VOLUME:
            ARRAY_RESERVE(drafts->volumes, drafts->volume_capacity, drafts->volume_count + 1);
            drafts->volumes[drafts->volume_count++] = dfs_read_volume(&in);
            break;
        case TAG_CONTAINER:
            ARRAY_RESERVE(drafts->containers, drafts->container_capacity,
                          drafts->container_count + 1);
            drafts->containers[drafts->container_count++] = dfs_read_container(&in);
            break;
        case TAG_CHUNK:
            ARRAY_RESERVE(drafts->chunks, drafts->chunk_capacity, drafts->chunk_count + 1);
            drafts->chunks[drafts->chunk_count++] = read_draft_chunk(&in);
            break;
        default:
            in.overrun = true;
        }
    }
    return in.overrun ? error_set(err, ERR_CORRUPT, "a writer's receipt is malformed") : 0;
}

static int compare_chunks(const void *a, const void *b)
{
    const struct draft_chunk *left = a, *right = b;
    int order = strcmp(left->name, right->name);
    return order ? order : (left->index > right->index) - (left->index < right->index);
}

/* The place of the first chunk of `name`, if there is one. */
static size_t first_chunk(struct dfs_drafts *drafts, const char *name)
{
    if (!drafts->sorted && drafts->chunk_count)
        qsort(drafts->chunks, drafts->chunk_count, sizeof *drafts->chunks, compare_chunks);
    drafts->sorted = true;
    size_t low = 0, high = drafts->chunk_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(drafts->chunks[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct assembly {
    struct buf records, hashes;
    uint64_t size_bytes;
    const struct draft_chunk *previous;
};

static int assemble_chunk(struct assembly *file, const struct draft_chunk *chunk, struct error *err)
{
    const struct draft_chunk *previous = file->previous;
    uint64_t expected = previous ? previous->index + 1 : 0;
    if (chunk->index > expected)
        return error_set(err, ERR_NOT_FOUND, "chunk %" PRIu64 " was not written", expected);
    bool repeated = previous && chunk->index == previous->index;
    if (repeated ? chunk->last != previous->last ||
                       memcmp(&chunk->chunk.hash, &previous->chunk.hash, sizeof(struct digest)) != 0
                 : previous && previous->last)
        return error_set(err, ERR_INPUT, "it changed while it was being stored");
    if (!repeated && chunk->size) {
        dfs_write_chunk(&file->records, chunk->chunk);
        write_u64(&file->hashes, chunk->chunk.hash.low);
        write_u64(&file->hashes, chunk->chunk.hash.high);
        file->size_bytes += chunk->size;
    }
    file->previous = chunk;
    return 0;
}

int dfs_drafts_find(struct dfs_drafts *drafts, const char *name, struct dfs_file *out,
                    struct error *err)
{
    struct assembly file = { 0 };
    int rc = 0;
    for (size_t i = first_chunk(drafts, name);
         rc == 0 && i < drafts->chunk_count && strcmp(drafts->chunks[i].name, name) == 0; i++)
        rc = assemble_chunk(&file, &drafts->chunks[i], err);
    if (rc == 0 && file.previous && file.previous->last)
        *out = (struct dfs_file){
            .path = file.previous->name,
            .size_bytes = file.size_bytes,
            .hash = checksum128(buf_slice(&file.hashes)),
            .chunks = arena_copy(&drafts->arena, buf_slice(&file.records)),
        };
    else if (rc == 0)
        rc = error_set(err, ERR_NOT_FOUND, "its last chunk was not written");
    buf_release(&file.records);
    buf_release(&file.hashes);
    return rc < 0 ? error_prefix(err, rc, "%s", name) : 0;
}
