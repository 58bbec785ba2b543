/* Open addressing, kept sparse: a second probe is a mispredicted branch. */
#include "parse/memo.h"

#include <stdlib.h>

#include "base/memory.h"

enum { FIRST_ENTRIES = 256, SPARSE_ENTRIES = 1 << 14, MAX_ENTRIES = 1 << 19 };

static void allocate(struct memo *memo, size_t entries)
{
    *memo = (struct memo){ xcalloc(entries, sizeof *memo->entries), entries - 1, 0, 1,
                           __builtin_clzll(entries - 1) };
}

void memo_init(struct memo *memo)
{
    allocate(memo, FIRST_ENTRIES);
}

void memo_release(struct memo *memo)
{
    free(memo->entries);
}

void memo_clear(struct memo *memo)
{
    memo->era++;
    memo->count = 0;
}

static void insert(struct memo *memo, struct memo_key key, uint32_t value)
{
    struct memo_entry *entry = memo_probe(memo, key);
    memo->count += entry->era != memo->era;
    *entry = (struct memo_entry){ key, value, memo->era };
}

static void grow(struct memo *memo)
{
    struct memo old = *memo;
    allocate(memo, 2 * (old.mask + 1));
    for (size_t i = 0; i <= old.mask; i++)
        if (old.entries[i].era == old.era)
            insert(memo, old.entries[i].key, old.entries[i].value);
    memo_release(&old);
}

void memo_add(struct memo *memo, struct memo_key key, uint32_t value)
{
    size_t entries = memo->mask + 1;
    if (memo->count >= entries / (entries < SPARSE_ENTRIES ? 16 : 2)) {
        if (entries < MAX_ENTRIES)
            grow(memo);
        else
            memo_clear(memo);
    }
    insert(memo, key, value);
}
