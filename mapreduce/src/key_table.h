/* Finds the buffered record of a key, so that a combiner can fold a value in as it is emitted.
 * Open addressing; a zeroed table is not ready until mr_key_table_clear. */
#ifndef MAPREDUCE_KEY_TABLE_H
#define MAPREDUCE_KEY_TABLE_H

#include "record.h"

struct key_slot {
    uint32_t hash;
    uint32_t end; /* the record's offset in the buffer, plus one; zero if the slot is free */
};

struct key_table {
    struct key_slot *slots;
    size_t capacity, count;
};

void mr_key_table_clear(struct key_table *table);
void mr_key_table_release(struct key_table *table);

/* Where the search for a hash begins. */
static inline const struct key_slot *key_table_home(const struct key_table *table, uint32_t hash)
{
    return &table->slots[hash & (table->capacity - 1)];
}

/* The slot of `key`, or the free one where it belongs. Records lie at offsets from `base`, and
 * their keys begin with `skipped_bytes` that are not compared. */
static inline struct key_slot *key_table_find(const struct key_table *table, const char *base,
                                              size_t skipped_bytes, struct slice key, uint32_t hash)
{
    for (size_t at = hash;; at++) {
        struct key_slot *slot = &table->slots[at & (table->capacity - 1)];
        if (!slot->end)
            return slot;
        if (slot->hash == hash &&
            slice_equal(slice_skip(record_key(base + slot->end - 1), skipped_bytes), key))
            return slot;
    }
}

/* Points a slot from key_table_find at a record, whose offset is under 4 GiB. Slots may move. */
void mr_key_table_set(struct key_table *table, struct key_slot *slot, uint32_t hash, size_t offset);

/* The most that the table can take before it is next set, counting its growth. */
static inline size_t key_table_peak_bytes(const struct key_table *table)
{
    return 3 * table->capacity * sizeof *table->slots;
}

#endif
