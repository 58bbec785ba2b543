/* The pieces of a packed block, each against plain arithmetic or plain comparison of text. */
#include "hfile/index.h"
#include "hfile/keys.h"
#include "hfile/numbers.h"
#include "support.h"

/* Readers may look this far past their bytes. */
static struct slice with_slack(struct buf *bytes)
{
    memset(buf_reserve(bytes, 32), 0xFF, 32);
    return buf_slice(bytes);
}

static size_t random_run(uint64_t *random, int64_t *digits)
{
    size_t count = 1 + random_below(random, STORE_BATCH_ROWS),
           distinct = 1 + random_below(random, 300);
    uint64_t base = (uint64_t)((int64_t)random_next(random) >> random_below(random, 64));
    uint64_t mask =
        bits_mask(random_below(random, 2) ? random_below(random, 16) : random_below(random, 65));
    uint64_t step = (uint64_t)decimal_powers[random_below(random, 13)] << random_below(random, 2);
    for (size_t i = 0; i < count; i++)
        digits[i] = i < distinct ? (int64_t)((base + (random_next(random) & mask)) * step)
                                 : digits[random_below(random, distinct)];
    if (random_below(random, 20) == 0)
        digits[0] = random_below(random, 2) ? INT64_MIN : INT64_MAX;
    return count;
}

static void numbers_read_back_at_any_scale(void **state)
{
    uint64_t random = 1;
    struct numbers_hint hint = { 0 };
    struct buf bytes = { 0 };
    (void)state;
    for (size_t round = 0; round < 10000; round++, bytes.size = 0) {
        int64_t digits[STORE_BATCH_ROWS], wanted[STORE_BATCH_ROWS], got[STORE_BATCH_ROWS + 3];
        size_t count = random_run(&random, digits), first = random_below(&random, count);
        int scale = (int)random_below(&random, DECIMAL_MAX_SCALE + 1);
        int new_scale = round % 2 ? scale : (int)random_below(&random, DECIMAL_MAX_SCALE + 1);
        numbers_write(&bytes, digits, count, scale, &hint);
        assert_true(numbers_are_valid(with_slack(&bytes), count));

        bool fits = true;
        for (size_t i = first; i < count; i++)
            fits &= decimal_rescale((struct decimal){ digits[i], scale }, new_scale, &wanted[i]);
        assert_int_equal(numbers_read(bytes.data, first, count - first, new_scale, got), fits);
        if (fits)
            assert_memory_equal(got, wanted + first, (count - first) * sizeof *got);
    }
    buf_release(&bytes);
}

static void runs_take_the_bits_that_their_values_need(void **state)
{
    struct numbers_hint hint = { 0 };
    struct buf bytes = { 0 };
    int64_t thirds[256], tenths[256];
    (void)state;
    for (int64_t i = 0; i < 256; i++) {
        thirds[i] = divide_rounded(i % 4 * 1000000, 3) * 1000000;
        tenths[i] = (200 + i % 128) * 100000000000;
    }
    numbers_write(&bytes, thirds, 256, 12, &hint);
    assert_in_range(bytes.size, 64, 64 + 16);
    bytes.size = 0;
    numbers_write(&bytes, tenths, 256, 12, &hint);
    assert_int_equal(bytes.size, 5 + 256 * 7 / 8);
    buf_release(&bytes);
}

static size_t random_digits(uint64_t *random, uint64_t *digits)
{
    static const unsigned steps[] = { 1, 7, 100, 600, 2500, 10000, 1234567 };
    size_t count = 1 + random_below(random, STORE_BATCH_ROWS), gaps = random_below(random, 3);
    unsigned step = steps[random_below(random, COUNT_OF(steps))];
    uint64_t number = random_below(random, 1000000000);
    for (size_t i = 0; i < count; i++, number += step * (1 + random_below(random, gaps + 1))) {
        char text[24];
        snprintf(text, sizeof text, "%llu", (unsigned long long)number);
        digits[i] = strtoull(text, NULL, 16);
    }
    return count;
}

static size_t count_before(const struct store_keys *keys, size_t count, struct slice probe)
{
    char room[64];
    size_t before = 0;
    while (before < count && slice_compare(store_key_text(keys, before, room), probe) < 0)
        before++;
    return before;
}

/* One of the keys, with a byte changed or the end cut off. */
static struct slice random_probe(uint64_t *random, const struct store_keys *keys, size_t count,
                                 char *room)
{
    struct slice probe = store_key_text(keys, random_below(random, count), room);
    room[probe.size] = 'x';
    if (random_below(random, 2))
        room[random_below(random, probe.size)] = "!#-0359:~"[random_below(random, 9)];
    if (random_below(random, 2))
        probe.size = 1 + random_below(random, probe.size + 1);
    return probe;
}

static void patterned_keys_seek_as_their_text_sorts(void **state)
{
    uint64_t random = 2, digits[STORE_BATCH_ROWS], taken[STORE_BATCH_ROWS];
    struct store_keys source = { SLICE("83936"), SLICE("#0000-00-00#0000"), digits, NULL };
    struct pattern pattern;
    struct buf bytes = { 0 };
    (void)state;
    assert_true(pattern_init(&pattern, source.pattern));
    for (size_t round = 0; round < 3000; round++, bytes.size = 0) {
        size_t count = random_digits(&random, digits);
        assert_true(pattern_accepts(&pattern, digits, count));
        keys_write_patterned(&bytes, source.prefix, &pattern, 1, digits, count);
        assert_true(keys_are_valid(with_slack(&bytes), count, &pattern, 1));

        struct keys keys;
        struct key_position at;
        char low_room[64], high_room[64];
        struct slice low = random_probe(&random, &source, count, low_room);
        struct slice high = random_probe(&random, &source, count, high_room);
        size_t first = count_before(&source, count, low), end = count_before(&source, count, high);
        keys_open(&keys, bytes.data, count, &pattern);
        keys_seek(&keys, low, &at);
        assert_int_equal(at.row, first);
        size_t some = keys_take(&keys, &at, high, count, taken);
        assert_int_equal(some, MAX(end, first) - first);
        assert_int_equal(some + keys_take(&keys, &at, SLICE(""), count, taken + some),
                         count - first);
        assert_memory_equal(taken, digits + first, (count - first) * sizeof *taken);
    }
    buf_release(&bytes);
}

static int compare_slices(const void *a, const void *b)
{
    return slice_compare(*(const struct slice *)a, *(const struct slice *)b);
}

/* Mostly zero bytes, so that heads tie and padding could be mistaken for content. */
static void the_index_finds_keys_whatever_they_share(void **state)
{
    enum { COUNT = 40, LONGEST = 24 };
    uint64_t random = 3;
    struct index_builder builder = { 0 };
    struct buf bytes = { 0 }, key = { 0 };
    (void)state;
    for (size_t round = 0; round < 300; round++, bytes.size = 0) {
        char text[2 * COUNT][LONGEST] = { 0 };
        struct slice keys[2 * COUNT];
        for (size_t i = 0; i < COUNT_OF(keys); i++) {
            text[i][random_below(&random, LONGEST)] = (char)random_next(&random);
            keys[i] = slice_of(text[i], 1 + random_below(&random, LONGEST));
        }
        qsort(keys, COUNT, sizeof *keys, compare_slices);
        for (size_t i = 0; i < COUNT; i++)
            index_builder_add(&builder, keys[i], 10);
        index_builder_write(&builder, 0, &bytes);
        assert_true(index_is_valid(buf_slice(&bytes), 10 * COUNT));

        struct index index = index_open(bytes.data);
        for (size_t i = 0; i < COUNT_OF(keys); i++) {
            assert_int_equal(index_find(&index, keys[i]),
                             count_before(&(struct store_keys){ .text = keys }, COUNT, keys[i]));
            index_last_key(&index, i % COUNT, &key);
            assert_true(slice_equal(buf_slice(&key), keys[i % COUNT]));
        }
    }
    index_builder_release(&builder);
    buf_release(&bytes);
    buf_release(&key);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_read_back_at_any_scale),
        cmocka_unit_test(runs_take_the_bits_that_their_values_need),
        cmocka_unit_test(patterned_keys_seek_as_their_text_sorts),
        cmocka_unit_test(the_index_finds_keys_whatever_they_share),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
