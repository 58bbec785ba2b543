#include <stdlib.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "mapreduce/history.h"

static struct mr_counter *find(const struct mr_counters *counters, struct slice name)
{
    for (size_t i = 0; i < counters->count; i++)
        if (slice_equal(slice_from(counters->items[i].name), name))
            return &counters->items[i];
    return NULL;
}

void mr_counters_add(struct mr_counters *counters, struct slice name, int64_t amount)
{
    struct mr_counter *counter = find(counters, name);
    if (!counter && counters->count >= MR_MAX_COUNTERS) {
        name = SLICE("other counters");
        counter = find(counters, name);
    }
    if (!counter) {
        ARRAY_RESERVE(counters->items, counters->capacity, counters->count + 1);
        counter = &counters->items[counters->count++];
        *counter = (struct mr_counter){ .name = slice_dup(name) };
    }
    /* Amounts may come from a user's program, so an overflow wraps. */
    counter->value = (int64_t)((uint64_t)counter->value + (uint64_t)amount);
}

int64_t mr_counters_get(const struct mr_counters *counters, const char *name)
{
    const struct mr_counter *counter = find(counters, slice_from(name));
    return counter ? counter->value : 0;
}

void mr_counters_release(struct mr_counters *counters)
{
    for (size_t i = 0; i < counters->count; i++)
        free(counters->items[i].name);
    free(counters->items);
    *counters = (struct mr_counters){ 0 };
}

/* count varint | (name string | value i64)... */
void mr_counters_write(const struct mr_counters *counters, struct buf *out)
{
    write_varint(out, counters->count);
    for (size_t i = 0; i < counters->count; i++) {
        write_string(out, slice_from(counters->items[i].name));
        write_i64(out, counters->items[i].value);
    }
}

void mr_counters_read(struct mr_counters *counters, struct reader *in)
{
    for (uint64_t left = read_varint(in); left > 0 && !in->overrun; left--) {
        struct slice name = read_string(in);
        mr_counters_add(counters, name, read_i64(in));
    }
}
