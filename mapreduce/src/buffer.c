#include "buffer.h"

#include <stdlib.h>

static void resize(struct buffer *buffer, size_t capacity)
{
    capacity = (capacity + sizeof(struct entry) - 1) / sizeof(struct entry) * sizeof(struct entry);
    if (capacity == buffer->capacity)
        return;
    pages_free(buffer->base, buffer->capacity);
    buffer->base = pages_alloc(capacity);
    buffer->capacity = capacity;
}

void mr_buffer_init(struct buffer *buffer, size_t budget_bytes)
{
    *buffer = (struct buffer){ .budget = budget_bytes };
    resize(buffer, budget_bytes);
}

void mr_buffer_release(struct buffer *buffer)
{
    pages_free(buffer->base, buffer->capacity);
    free(buffer->extents);
    *buffer = (struct buffer){ 0 };
}

void mr_buffer_begin_split(struct buffer *buffer, uint32_t split)
{
    ARRAY_RESERVE(buffer->extents, buffer->extent_capacity, buffer->extent_count + 1);
    buffer->extents[buffer->extent_count++] = (struct extent){ split, .first = buffer->count };
}

void mr_buffer_drop_split(struct buffer *buffer)
{
    size_t first = buffer->extents[--buffer->extent_count].first;
    if (first < buffer->count)
        buffer->record_bytes = buffer_entry(buffer, first)->record - buffer->base;
    buffer->count = first;
}

static int by_split(const void *left, const void *right)
{
    const struct extent *a = left, *b = right;
    return (a->split > b->split) - (a->split < b->split);
}

void mr_buffer_sort(struct buffer *buffer)
{
    if (buffer->sorted)
        return;
    struct entry *unsorted = buffer_entry(buffer, 0) + 1 - buffer->count;
    buffer->sorted = unsorted - buffer->count;
    if (!buffer->count)
        return;

    /* Splits are mapped in any order. Lined up here, a stable sort keeps their values in order. */
    struct extent *extents = buffer->extents;
    for (size_t i = buffer->extent_count, end = buffer->count; i-- > 0; end = extents[i].first)
        extents[i].count = end - extents[i].first;
    qsort(extents, buffer->extent_count, sizeof *extents, by_split);
    struct entry *out = buffer->sorted;
    for (size_t i = 0; i < buffer->extent_count; i++)
        for (size_t k = 0; k < extents[i].count; k++)
            *out++ = *buffer_entry(buffer, extents[i].first + k);

    mr_sort_entries(buffer->sorted, unsorted, buffer->count);
}

void mr_buffer_clear(struct buffer *buffer, size_t next_bytes)
{
    buffer->record_bytes = buffer->count = buffer->extent_count = 0;
    buffer->sorted = NULL;
    resize(buffer, MAX(buffer->budget, next_bytes + buffer->lent_bytes + BUFFER_SLACK_BYTES));
}
