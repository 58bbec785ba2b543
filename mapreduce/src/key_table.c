#include "key_table.h"

enum { FIRST_CAPACITY = 1 << 12 };

static struct key_table new_table(size_t capacity)
{
    return (struct key_table){ pages_alloc(capacity * sizeof(struct key_slot)), capacity, 0 };
}

void mr_key_table_release(struct key_table *table)
{
    pages_free(table->slots, table->capacity * sizeof *table->slots);
    *table = (struct key_table){ 0 };
}

void mr_key_table_clear(struct key_table *table)
{
    mr_key_table_release(table);
    *table = new_table(FIRST_CAPACITY);
}

static void grow(struct key_table *table)
{
    struct key_table larger = new_table(2 * table->capacity);
    for (size_t i = 0; i < table->capacity; i++) {
        if (!table->slots[i].end)
            continue;
        size_t mask = larger.capacity - 1, at = table->slots[i].hash & mask;
        while (larger.slots[at].end)
            at = (at + 1) & mask;
        larger.slots[at] = table->slots[i];
    }
    larger.count = table->count;
    mr_key_table_release(table);
    *table = larger;
}

void mr_key_table_set(struct key_table *table, struct key_slot *slot, uint32_t hash, size_t offset)
{
    table->count += !slot->end;
    *slot = (struct key_slot){ hash, (uint32_t)offset + 1 };
    if (2 * table->count > table->capacity)
        grow(table);
}
