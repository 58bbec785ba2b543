#ifndef MAPREDUCE_SORT_H
#define MAPREDUCE_SORT_H

#include "record.h"

struct entry {
    uint64_t digits; /* of the key, as far as the sort has read it */
    char *record;
};

/* Seven bytes of a padded key, then how many it has left, or 8 if it goes on. These sort as the
 * keys do, and equal digits that end below 8 belong to equal keys. */
static inline uint64_t sort_digits(struct slice key)
{
    return (key_prefix(key) & ~UINT64_C(0xff)) | MIN(key.size, 8);
}

/* A stable sort by key. Each entry comes with the sort_digits of its whole key. `spare` is scratch
 * space for as many entries. */
void mr_sort_entries(struct entry *entries, struct entry *spare, size_t count);

/* Sorted entries point all over memory, so whoever walks them asks for records ahead of time. */
static inline void prefetch_ahead(const struct entry *next, const struct entry *end)
{
    enum { DISTANCE = 12 };
    if (end - next > DISTANCE) {
        __builtin_prefetch(next[DISTANCE].record);
        __builtin_prefetch(next[DISTANCE].record + 64);
        __builtin_prefetch(next[DISTANCE].record + 127);
    }
}

#endif
