#include "hfile/index.h"

#include <stdlib.h>

#include "base/memory.h"
#include "format.h"
#include "row.h"

enum { HEADER_BYTES = 16, HEAD_KEY_BYTES = 15, CHILD_END = 16, TAIL_END = 20, SLOT_BYTES = 24 };

typedef unsigned __int128 head_t;

struct index_child {
    size_t key_end;
    uint64_t size;
};

/* The last byte is the length, or 16 for any key that has a tail. */
static inline head_t head_of(struct slice suffix)
{
    size_t size = MIN(suffix.size, sizeof(head_t)), first = MIN(size, 8);
    uint64_t low = row_word(slice_skip(suffix, first).data, size - first) & ~(uint64_t)255;
    return (head_t)row_word(suffix.data, first) << 64 | low | size;
}

static inline struct slice tail_of(struct slice suffix)
{
    return slice_skip(suffix, MIN(suffix.size, HEAD_KEY_BYTES));
}

void index_builder_add(struct index_builder *builder, struct slice last_key, uint64_t size)
{
    buf_add(&builder->keys, last_key);
    ARRAY_RESERVE(builder->children, builder->capacity, builder->count + 1);
    builder->children[builder->count++] = (struct index_child){ builder->keys.size, size };
}

static struct slice builder_key(const struct index_builder *builder, size_t child)
{
    size_t start = child ? builder->children[child - 1].key_end : 0;
    return slice_of(builder->keys.data + start, builder->children[child].key_end - start);
}

struct slice index_builder_last_key(const struct index_builder *builder)
{
    return builder_key(builder, builder->count - 1);
}

void index_builder_write(struct index_builder *builder, uint64_t first_offset, struct buf *out)
{
    struct slice first = builder_key(builder, 0);
    size_t shared = slice_common_prefix(first, index_builder_last_key(builder));
    write_u32(out, (uint32_t)builder->count);
    write_u32(out, (uint32_t)shared);
    write_u64(out, first_offset);
    for (size_t i = 0, child_end = 0, tail_end = 0; i < builder->count; i++) {
        struct slice suffix = slice_skip(builder_key(builder, i), shared);
        head_t head = head_of(suffix);
        child_end += builder->children[i].size;
        tail_end += tail_of(suffix).size;
        write_u64(out, (uint64_t)head);
        write_u64(out, (uint64_t)(head >> 64));
        write_u32(out, (uint32_t)child_end);
        write_u32(out, (uint32_t)tail_end);
    }
    buf_append(out, first.data, shared);
    for (size_t i = 0; i < builder->count; i++)
        buf_add(out, tail_of(slice_skip(builder_key(builder, i), shared)));
    builder->count = builder->keys.size = 0;
}

void index_builder_release(struct index_builder *builder)
{
    buf_release(&builder->keys);
    free(builder->children);
}

struct index index_open(const char *bytes)
{
    size_t count = load_u32(bytes);
    const char *slots = bytes + HEADER_BYTES;
    return (struct index){
        .count = count,
        .first_offset = load_u64(bytes + 8),
        .prefix = slice_of(slots + count * SLOT_BYTES, load_u32(bytes + 4)),
        .slots = slots,
    };
}

bool index_is_valid(struct slice bytes, uint64_t limit)
{
    struct reader in = reader_of(bytes);
    uint64_t count = read_u32(&in), prefix_size = read_u32(&in), first_offset = read_u64(&in);
    const char *slot = read_bytes(&in, count * SLOT_BYTES + prefix_size);
    if (in.overrun || count == 0 || first_offset > limit)
        return false;
    uint64_t child_end = 0, tail_end = 0;
    for (size_t i = 0; i < count; i++, slot += SLOT_BYTES) {
        if (load_u32(slot + CHILD_END) <= child_end + FORMAT_CHECKSUM_BYTES ||
            load_u32(slot + TAIL_END) < tail_end)
            return false;
        child_end = load_u32(slot + CHILD_END);
        tail_end = load_u32(slot + TAIL_END);
    }
    return child_end <= limit - first_offset && tail_end <= in.rest.size;
}

static inline head_t head_at(const struct index *index, size_t child)
{
    const char *slot = index->slots + child * SLOT_BYTES;
    return (head_t)load_u64(slot + 8) << 64 | load_u64(slot);
}

/* The span between the previous child's value of a field and this child's. */
static inline struct extent span_at(const struct index *index, size_t child, size_t field)
{
    const char *at = index->slots + child * SLOT_BYTES + field;
    uint32_t start = child ? load_u32(at - SLOT_BYTES) : 0;
    return (struct extent){ start, load_u32(at) - start };
}

static struct slice tail_at(const struct index *index, size_t child)
{
    struct extent tail = span_at(index, child, TAIL_END);
    return slice_of(index->prefix.data + index->prefix.size + tail.offset, tail.size);
}

/* Among the children from `low` on that have this head, the first at or after the tail. */
static size_t break_tie(const struct index *index, size_t low, head_t head, struct slice tail)
{
    for (size_t high = index->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (head_at(index, middle) == head && row_compare(tail_at(index, middle), tail) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t index_find(const struct index *index, struct slice key)
{
    size_t shared = index->prefix.size;
    int order = row_compare(slice_of(key.data, MIN(key.size, shared)), index->prefix);
    if (order)
        return order < 0 ? 0 : index->count;
    struct slice suffix = slice_skip(key, shared);
    head_t head = head_of(suffix);

    /* Free of branches on the data, which a random key would mispredict half the time. */
    size_t low = 0;
    for (size_t left = index->count; left > 1; left -= left / 2)
        low += (left / 2) & -(size_t)(head_at(index, low + left / 2 - 1) < head);
    low += head_at(index, low) < head;
    if (low < index->count && head_at(index, low) == head)
        return break_tie(index, low, head, tail_of(suffix));
    return low;
}

struct extent index_extent(const struct index *index, size_t child)
{
    struct extent extent = span_at(index, child, CHILD_END);
    extent.offset += index->first_offset;
    return extent;
}

void index_last_key(const struct index *index, size_t child, struct buf *out)
{
    head_t head = head_at(index, child);
    buf_set(out, index->prefix);
    for (size_t i = 0; i < MIN((uint8_t)head, HEAD_KEY_BYTES); i++)
        buf_add_char(out, (char)(head >> 8 * (HEAD_KEY_BYTES - i)));
    buf_add(out, tail_at(index, child));
}
