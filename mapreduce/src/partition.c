#include "partition.h"

#include <stdlib.h>

enum { SAMPLES_PER_RANK = 4096, MAX_RECORDS_VISITED = 16 << 10 };

struct sample {
    struct slice key;
    uint64_t weight_bytes;
};

/* Gathers the neighbours of one run into samples of at least `step_bytes`. */
struct sampler {
    struct buf *out;
    uint64_t step_bytes;
    struct sample pending;
};

static void sampler_flush(struct sampler *sampler)
{
    if (sampler->pending.weight_bytes) {
        write_string(sampler->out, short_key(sampler->pending.key));
        write_varint(sampler->out, sampler->pending.weight_bytes);
    }
    sampler->pending.weight_bytes = 0;
}

static void sampler_add(struct sampler *sampler, struct slice key, uint64_t bytes)
{
    if (sampler->pending.weight_bytes + bytes > sampler->step_bytes)
        sampler_flush(sampler);
    if (!sampler->pending.weight_bytes)
        sampler->pending.key = key;
    sampler->pending.weight_bytes += bytes;
}

void mr_partition_sample(const struct runs *runs, struct buf *samples)
{
    const struct buffer *buffer = &runs->buffer;
    uint64_t total = buffer->record_bytes;
    for (size_t run = 0; run < runs->spill_count; run++)
        for (size_t i = 0; i < runs->spills[run]->block_count; i++)
            total += runs->spills[run]->blocks[i].record_bytes;
    struct sampler sampler = { samples, .step_bytes = total / SAMPLES_PER_RANK };

    for (size_t run = 0; run < runs->spill_count; run++) {
        const struct spill *spill = runs->spills[run];
        for (size_t i = 0; i < spill->block_count; i++)
            sampler_add(&sampler, spill->blocks[i].first, spill->blocks[i].record_bytes);
        sampler_flush(&sampler);
    }
    size_t stride = buffer->count / MAX_RECORDS_VISITED + 1;
    for (size_t i = 0; i < buffer->count; i += stride) {
        const char *record = buffer->sorted[i].record;
        sampler_add(&sampler, record_key(record), record_size(record) * stride);
    }
    sampler_flush(&sampler);
}

struct sample_list {
    struct sample *items;
    size_t count, capacity;
    uint64_t total_bytes;
};

static int by_key(const void *a, const void *b)
{
    return slice_compare(((const struct sample *)a)->key, ((const struct sample *)b)->key);
}

static struct sample_list read_samples(struct slice bytes)
{
    struct sample_list list = { 0 };
    for (struct reader in = reader_of(bytes); in.rest.size;) {
        ARRAY_RESERVE(list.items, list.capacity, list.count + 1);
        struct sample *sample = &list.items[list.count++];
        sample->key = read_string(&in);
        sample->weight_bytes = read_varint(&in);
        list.total_bytes += sample->weight_bytes;
    }
    if (list.count)
        qsort(list.items, list.count, sizeof *list.items, by_key);
    return list;
}

static void add_partition(struct partitions *partitions, struct slice start, uint64_t weight_bytes)
{
    ARRAY_RESERVE(partitions->items, partitions->capacity, partitions->count + 1);
    partitions->items[partitions->count++] =
        (struct partition){ arena_copy(&partitions->arena, start), weight_bytes };
}

/* Where a partition that starts `done` bytes into the sorted whole should end. */
static uint64_t ideal_end(const struct partition_rules *rules, uint64_t done, uint64_t total)
{
    uint64_t shares = rules->count ? rules->count : (uint64_t)rules->ranks;
    if (!rules->count)
        shares = MAX(MIN(shares, total / rules->min_bytes), 1);
    uint64_t share = total / shares + 1;
    uint64_t left = share - done % share;
    if (rules->count)
        return done + left;
    if (left < rules->min_bytes / 2)
        left += share;

    /* Halving what is left of a share leaves small pieces at its end, for whoever is idle. */
    uint64_t size = rules->ranks > 1 && left >= 2 * rules->min_bytes ? left / 2 : left;
    uint64_t pieces = (size - 1) / MAX(rules->max_bytes, total / (MR_MAX_PARTITIONS / 2)) + 1;
    return done + size / pieces;
}

void mr_partitions_by_range(struct partitions *partitions, struct slice samples,
                            const struct partition_rules *rules)
{
    struct sample_list list = read_samples(samples);
    uint64_t done = 0, end = ideal_end(rules, 0, list.total_bytes);
    add_partition(partitions, SLICE(""), 0);
    for (size_t i = 0; i < list.count; i++) {
        const struct sample *sample = &list.items[i];
        if (done >= end && i && !slice_equal(sample->key, sample[-1].key) &&
            partitions->count < MR_MAX_PARTITIONS) {
            add_partition(partitions, sample->key, 0);
            end = ideal_end(rules, done, list.total_bytes);
        }
        partitions->items[partitions->count - 1].weight_bytes += sample->weight_bytes;
        done += sample->weight_bytes;
    }
    free(list.items);
}

void mr_partitions_by_hash(struct partitions *partitions, struct slice samples, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        add_partition(partitions, slice_of((uint8_t[]){ i >> 8, i }, i ? 2 : 0), 0);
    struct sample_list list = read_samples(samples);
    for (size_t i = 0; i < list.count; i++)
        partitions->items[__builtin_bswap16(load_u16(list.items[i].key.data))].weight_bytes +=
            list.items[i].weight_bytes;
    free(list.items);
}

void mr_partitions_write(const struct partitions *partitions, struct buf *out)
{
    write_varint(out, partitions->count);
    for (size_t i = 0; i < partitions->count; i++) {
        write_string(out, partitions->items[i].start);
        write_varint(out, partitions->items[i].weight_bytes);
    }
}

void mr_partitions_read(struct partitions *partitions, struct reader *in)
{
    for (uint64_t left = read_varint(in); left > 0 && !in->overrun; left--) {
        struct slice start = read_string(in);
        add_partition(partitions, start, read_varint(in));
    }
}

struct key_range mr_partitions_range(const struct partitions *partitions, size_t index)
{
    return (struct key_range){ partitions->items[index].start,
                               index + 1 < partitions->count ? partitions->items[index + 1].start
                                                             : SLICE("") };
}

void mr_partitions_release(struct partitions *partitions)
{
    free(partitions->items);
    arena_release(&partitions->arena);
    *partitions = (struct partitions){ 0 };
}
