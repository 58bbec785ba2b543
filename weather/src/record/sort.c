/* A radix sort, which skips any digit that all the stamps share. The first digit is the minute. */
#include "record/sort.h"

enum { DIGIT_BITS = WX_MINUTE_BITS, DIGITS = 3, RADIX = 1 << DIGIT_BITS, FEW = 128 };

static uint32_t digit_of(row_ref ref, int digit)
{
    return (row_ref_stamp(ref) >> digit * DIGIT_BITS) % RADIX;
}

static void sort_few(row_ref *refs, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        row_ref moving = refs[i];
        size_t at = i;
        for (; at > 0 && refs[at - 1] > moving; at--)
            refs[at] = refs[at - 1];
        refs[at] = moving;
    }
}

const row_ref *row_refs_sort(row_ref *refs, size_t count, struct arena *arena)
{
    if (count <= FEW) {
        sort_few(refs, count);
        return refs;
    }
    uint32_t starts[DIGITS][RADIX] = { 0 };
    for (size_t i = 0; i < count; i++) {
        starts[0][digit_of(refs[i], 0)]++;
        starts[1][digit_of(refs[i], 1)]++;
        starts[2][digit_of(refs[i], 2)]++;
    }

    row_ref *spare = ARENA_ARRAY(arena, row_ref, count);
    for (int digit = 0; digit < DIGITS; digit++) {
        uint32_t *next = starts[digit];
        if (next[digit_of(refs[0], digit)] == count)
            continue;
        for (uint32_t value = 0, total = 0; value < RADIX; value++) {
            total += next[value];
            next[value] = total - next[value];
        }
        for (size_t i = 0; i < count; i++)
            spare[next[digit_of(refs[i], digit)]++] = refs[i];
        row_ref *sorted = spare;
        spare = refs;
        refs = sorted;
    }
    return refs;
}
