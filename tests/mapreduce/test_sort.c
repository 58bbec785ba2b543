#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/checksum.h"
#include "buffer.h"

static uint64_t dice(uint64_t *state)
{
    return *state = checksum64(slice_of(state, sizeof *state));
}

/* By key, split and place in the buffer. */
static int by_everything(const void *left, const void *right)
{
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    int order = slice_compare(record_key(a), record_key(b));
    if (!order && record_split(a) != record_split(b))
        return record_split(a) < record_split(b) ? -1 : 1;
    return order ? order : (a > b) - (a < b);
}

static char *add_random_record(struct buffer *buffer, uint32_t split, uint64_t seed,
                               uint64_t *state)
{
    /* NUL among the letters, as it is also what short keys are filled out with. */
    static const unsigned char letters[] = { 0, 0xff, 'a', 1, 0x80 };
    size_t common = seed % 3 * 9, size = dice(state) % (common + 2 + seed % 20);
    char *record = buffer_next(buffer);
    store_u32(record, size);
    store_u32(record + 4, 0);
    store_u32(record + 8, split);
    for (size_t i = 0; i < size; i++)
        record[RECORD_HEADER_BYTES + i] =
            (char)(i < common ? 'x' : letters[dice(state) % (1 + seed % sizeof letters)]);
    buffer_add(buffer);
    return record;
}

static void sorts_as_a_stable_comparison_sort_does(void **unused)
{
    (void)unused;
    for (uint64_t seed = 0; seed < 60; seed++) {
        uint64_t state = seed;
        size_t count = dice(&state) % (seed % 2 ? 100 : 20000);
        const char **expected = xcalloc(count, sizeof *expected);
        struct buffer buffer;
        mr_buffer_init(&buffer, 4 << 20);
        for (size_t i = 0; i < count; i++) {
            uint32_t split = i / 37 * 7919 % 10007;
            if (i % 37 == 0)
                mr_buffer_begin_split(&buffer, split);
            expected[i] = add_random_record(&buffer, split, seed, &state);
        }
        qsort(expected, count, sizeof *expected, by_everything);
        mr_buffer_sort(&buffer);
        for (size_t i = 0; i < count; i++)
            if (buffer.sorted[i].record != expected[i])
                fail_msg("seed %d: record %zu is out of place", (int)seed, i);
        mr_buffer_release(&buffer);
        free(expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(sorts_as_a_stable_comparison_sort_does) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
