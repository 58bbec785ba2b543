#include "hfile/hfile.h"

#include <stdlib.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "hfile/bloom.h"
#include "hfile/packed.h"

enum { TRAILER_BYTES = 8 + FORMAT_CHECKSUM_BYTES, CACHE_LINE_BYTES = 64, PREFETCH_BYTES = 2560 };

const struct format hfile_format = { "ISOHFILE", "an HFile" };

struct page {
    struct index index;
    struct slice filter; /* empty if it has none */
};

struct hfile *hfile_new(struct vfs *fs, char *path)
{
    struct hfile *file = xmalloc(sizeof *file);
    *file = (struct hfile){ .fs = fs, .path = path, .users = 1 };
    pthread_mutex_init(&file->loading, NULL);
    return file;
}

struct hfile *hfile_share(struct hfile *file)
{
    file->users++;
    return file;
}

void hfile_close(struct hfile *file)
{
    if (!file || --file->users > 0)
        return;
    file->fs->unmap(file->fs, file->bytes);
    pthread_mutex_destroy(&file->loading);
    arena_release(&file->arena);
    free(file->verified);
    free(file->path);
    free(file);
}

static int read_root(struct hfile *file, struct error *err)
{
    struct slice bytes = file->bytes;

    TRY(format_check_header(&hfile_format, file->path, bytes, err));
    uint64_t offset = load_u64(bytes.data + bytes.size - TRAILER_BYTES);
    if (offset > bytes.size - TRAILER_BYTES || !section_is_intact(slice_skip(bytes, offset)))
        return format_damaged(err, file->path, "its root fails its checksum, or it is cut short");

    struct reader in =
        reader_of(slice_of(bytes.data + offset, bytes.size - offset - TRAILER_BYTES));
    file->label = read_string(&in);
    file->block_count = read_varint(&in);
    arena_reset(&file->arena);
    vocabulary_read(&in, &file->arena, &file->words);
    if (in.overrun || !index_is_valid(in.rest, offset))
        return format_damaged(err, file->path, "its root is malformed");
    file->root = index_open(in.rest.data);
    if ((file->block_count - 1) / HFILE_PAGE_BLOCKS + 1 != file->root.count)
        return format_damaged(err, file->path, "its root miscounts its blocks");
    file->verified = xcalloc(file->block_count + file->root.count, sizeof *file->verified);
    return 0;
}

static int map_bytes(struct hfile *file, struct error *err)
{
    int rc = file->fs->map(file->fs, file->path, &file->bytes, err);
    return rc == ERR_NOT_FOUND ? error_set(err, ERR_CORRUPT, "%s is missing", file->path) : rc;
}

static int do_once(struct hfile *file, atomic_bool *done,
                   int (*step)(struct hfile *, struct error *), struct error *err)
{
    pthread_mutex_lock(&file->loading);
    int rc = *done ? 0 : step(file, err);
    *done = rc == 0;
    pthread_mutex_unlock(&file->loading);
    return rc;
}

int hfile_map(struct hfile *file, struct error *err)
{
    return file->mapped ? 0 : do_once(file, &file->mapped, map_bytes, err);
}

int hfile_load(struct hfile *file, struct error *err)
{
    if (LIKELY(file->loaded))
        return 0;
    TRY(hfile_map(file, err));
    return do_once(file, &file->loaded, read_root, err);
}

static struct slice section_at(const struct hfile *file, const struct index *index, size_t child)
{
    struct extent extent = index_extent(index, child);
    return slice_of(file->bytes.data + extent.offset, extent.size);
}

/* A search or a row touches lines all over a section. Asked for at once, they arrive together. */
static ALWAYS_INLINE void prefetch(struct slice section)
{
#pragma GCC unroll 4
    for (size_t at = 0; at < MIN(section.size, PREFETCH_BYTES); at += CACHE_LINE_BYTES)
        __builtin_prefetch(section.data + at);
}

static bool page_is_valid(const struct hfile *file, size_t number, struct slice section)
{
    struct reader in = reader_of(section_contents(section));
    size_t filter_bytes = read_u32(&in);
    return section_is_intact(section) && filter_bytes <= in.rest.size &&
           filter_bytes % BLOOM_LINE_BYTES == 0 &&
           index_is_valid(slice_of(in.rest.data, in.rest.size - filter_bytes),
                          file->root.first_offset) &&
           index_open(in.rest.data).count ==
               MIN(HFILE_PAGE_BLOCKS, file->block_count - number * HFILE_PAGE_BLOCKS);
}

static inline int read_page(struct hfile *file, size_t number, struct page *out, struct error *err)
{
    struct slice section = section_at(file, &file->root, number);
    atomic_bool *verified = &file->verified[file->block_count + number];
    if (UNLIKELY(!atomic_load_explicit(verified, memory_order_relaxed))) {
        if (!page_is_valid(file, number, section))
            return format_damaged(err, file->path, "index page %zu is unreadable", number);
        atomic_store_explicit(verified, true, memory_order_relaxed);
    }
    struct slice contents = section_contents(section);
    out->filter = slice_skip(contents, contents.size - load_u32(contents.data));
    out->index = index_open(contents.data + sizeof(uint32_t));
    return 0;
}

int hfile_find_block(struct hfile *file, struct slice row, bool exact, size_t *block,
                     struct error *err)
{
    size_t number = index_find(&file->root, row);
    if (number == file->root.count)
        return 0;
    prefetch(section_at(file, &file->root, number));
    struct page page;
    TRY(read_page(file, number, &page, err));
    if (exact && page.filter.size && !bloom_may_hold(page.filter, checksum64(row)))
        return 0;
    *block = number * HFILE_PAGE_BLOCKS + index_find(&page.index, row);
    return *block < file->block_count;
}

int hfile_read_block(struct hfile *file, size_t block, struct slice *out, struct error *err)
{
    struct page page;
    TRY(read_page(file, block / HFILE_PAGE_BLOCKS, &page, err));
    struct slice section = section_at(file, &page.index, block % HFILE_PAGE_BLOCKS);
    prefetch(section);
    *out = section_contents(section);
    if (LIKELY(atomic_load_explicit(&file->verified[block], memory_order_relaxed)))
        return 0;
    if (!section_is_intact(section))
        return format_damaged(err, file->path, "block %zu, at byte %zu, fails its checksum", block,
                              (size_t)(section.data - file->bytes.data));
    if (block_is_packed(*out) && !packed_is_valid(*out, &file->words))
        return hfile_block_damaged(file, block, err);
    atomic_store_explicit(&file->verified[block], true, memory_order_relaxed);
    return 0;
}

int hfile_last_row(struct hfile *file, size_t block, struct buf *out, struct error *err)
{
    struct page page;
    TRY(read_page(file, block / HFILE_PAGE_BLOCKS, &page, err));
    index_last_key(&page.index, block % HFILE_PAGE_BLOCKS, out);
    return 0;
}

int hfile_find_blocks(struct hfile *file, struct slice low, struct slice high, size_t *first,
                      size_t *end, struct error *err)
{
    *first = *end = file->block_count;
    TRY(hfile_find_block(file, low, false, first, err));
    if (high.size)
        TRY(hfile_find_block(file, high, false, end, err));
    *end = MIN(*end + 1, file->block_count);
    return 0;
}

int hfile_block_damaged(const struct hfile *file, size_t block, struct error *err)
{
    return format_damaged(err, file->path, "block %zu is malformed", block);
}
