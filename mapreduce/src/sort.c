/* A radix sort from the most significant bit, on digits kept beside each pointer. It touches a
 * record only to fetch more of a key whose digits tie with another's. Each pass begins at the
 * first bit in which its entries differ, so common prefixes and narrow alphabets cost little. */
#include "sort.h"

#include <stdlib.h>

enum { MAX_RADIX_BITS = 11, SMALL_COUNT = 40, DIGIT_BYTES = 7 };

/* Entries whose keys agree on their first `depth` bytes, and whose digits are the next ones. */
struct group {
    struct entry *entries;
    size_t count, depth;
};

/* The groups still to sort. Recursion could be as deep as a key is long. */
struct stack {
    struct group *groups;
    size_t count, capacity;
};

static void push(struct stack *stack, struct group group)
{
    ARRAY_RESERVE(stack->groups, stack->capacity, stack->count + 1);
    stack->groups[stack->count++] = group;
}

/* For a group whose digits are all the same. */
static void read_further(struct stack *stack, struct group group)
{
    if (group.count < 2 || (group.entries->digits & 0xff) <= DIGIT_BYTES)
        return;
    group.depth += DIGIT_BYTES;
    for (struct entry *at = group.entries, *end = at + group.count; at < end; at++) {
        prefetch_ahead(at, end);
        at->digits = sort_digits(slice_skip(record_key(at->record), group.depth));
    }
    push(stack, group);
}

static void sort_small(struct stack *stack, struct group group)
{
    struct entry *entries = group.entries;
    for (size_t i = 1; i < group.count; i++) {
        struct entry moving = entries[i];
        size_t place = i;
        for (; place > 0 && entries[place - 1].digits > moving.digits; place--)
            entries[place] = entries[place - 1];
        entries[place] = moving;
    }
    for (size_t first = 0, end; first < group.count; first = end) {
        for (end = first + 1; end < group.count && entries[end].digits == entries[first].digits;)
            end++;
        read_further(stack, (struct group){ entries + first, end - first, group.depth });
    }
}

static int bit_length(uint64_t number)
{
    return 64 - __builtin_clzll(number);
}

static void distribute(struct stack *stack, struct group group, struct entry *spare)
{
    struct entry *entries = group.entries;
    uint64_t differing = 0;
    for (size_t i = 1; i < group.count; i++)
        differing |= entries[i].digits ^ entries[0].digits;
    if (!differing) {
        read_further(stack, group);
        return;
    }
    int bits = MIN(MAX_RADIX_BITS, bit_length(group.count));
    int shift = MAX(bit_length(differing) - bits, 0);
    size_t mask = ((size_t)1 << bits) - 1;

    size_t places[(1 << MAX_RADIX_BITS) + 1];
    memset(places, 0, (mask + 2) * sizeof *places);
    for (size_t i = 0; i < group.count; i++)
        places[(entries[i].digits >> shift & mask) + 1]++;
    for (size_t bucket = 1; bucket <= mask; bucket++)
        places[bucket] += places[bucket - 1];
    for (size_t i = 0; i < group.count; i++)
        spare[places[entries[i].digits >> shift & mask]++] = entries[i];
    memcpy(entries, spare, group.count * sizeof *entries);

    for (size_t bucket = 0, first = 0; bucket <= mask; first = places[bucket++]) {
        struct group part = { entries + first, places[bucket] - first, group.depth };
        if (part.count > SMALL_COUNT)
            push(stack, part);
        else if (part.count > 1)
            sort_small(stack, part);
    }
}

void mr_sort_entries(struct entry *entries, struct entry *spare, size_t count)
{
    struct stack stack = { 0 };
    push(&stack, (struct group){ entries, count, 0 });
    while (stack.count) {
        struct group group = stack.groups[--stack.count];
        if (group.count > SMALL_COUNT)
            distribute(&stack, group, spare);
        else
            sort_small(&stack, group);
    }
    free(stack.groups);
}
