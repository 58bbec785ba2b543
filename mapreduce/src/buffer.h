/* Where a rank keeps what its maps emit, within its budget. One mapping holds it all:
 *
 *     records, growing ->      ... free ...      sorted entries | <- entries, growing
 *
 * Only the pages that are touched take memory. Records never move, and reduce reads them here. */
#ifndef MAPREDUCE_BUFFER_H
#define MAPREDUCE_BUFFER_H

#include "mapreduce/job.h"
#include "sort.h"

struct buffer {
    char *base;
    size_t capacity, budget;
    size_t record_bytes, count;
    size_t lent_bytes;    /* of the budget, to the combiner's table */
    struct entry *sorted; /* from mr_buffer_sort until mr_buffer_clear */

    /* Which entries came from which split, in the order of mapping. */
    struct extent {
        uint32_t split;
        size_t first, count;
    } * extents;
    size_t extent_count, extent_capacity;
};

void mr_buffer_init(struct buffer *buffer, size_t budget_bytes);
void mr_buffer_release(struct buffer *buffer);

/* The records that follow are of this split. */
void mr_buffer_begin_split(struct buffer *buffer, uint32_t split);
/* Forgets the records since then. */
void mr_buffer_drop_split(struct buffer *buffer);

/* Orders the records by key, split and emission, if that has not been done. */
void mr_buffer_sort(struct buffer *buffer);

/* Forgets all records. The next one will fit if it has up to `next_bytes`, whatever the budget. */
void mr_buffer_clear(struct buffer *buffer, size_t next_bytes);

static inline size_t buffer_used_bytes(const struct buffer *buffer)
{
    return buffer->record_bytes + buffer->count * 2 * sizeof(struct entry) + buffer->lent_bytes;
}

enum { BUFFER_SLACK_BYTES = MR_PADDING_BYTES + 2 * sizeof(struct entry) };

static inline bool buffer_fits(const struct buffer *buffer, size_t record_bytes)
{
    return buffer_used_bytes(buffer) + record_bytes + BUFFER_SLACK_BYTES <= buffer->capacity;
}

/* Where to build the next record, once it is known to fit. */
static inline char *buffer_next(const struct buffer *buffer)
{
    return buffer->base + buffer->record_bytes;
}

static inline struct entry *buffer_entry(const struct buffer *buffer, size_t index)
{
    return (struct entry *)(buffer->base + buffer->capacity) - 1 - index;
}

/* Takes in the record that was built at buffer_next. */
static inline void buffer_add(struct buffer *buffer)
{
    char *record = buffer_next(buffer);
    *buffer_entry(buffer, buffer->count++) =
        (struct entry){ sort_digits(record_key(record)), record };
    buffer->record_bytes += record_size(record);
}

#endif
