#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/args.h"
#include "base/memory.h"
#include "base/suggest.h"

static void sizes_are_read_in_powers_of_1024(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        int64_t bytes;
    } cases[] = {
        { "4096", 4096 },
        { "64K", 65536 },
        { "512m", 512 << 20 },
        { "1.5GiB", 3 << 29 },
        { "2 MB", 2 << 20 },
        { "7B", 7 },
        { "", -1 },
        { "M", -1 },
        { "-1K", -1 },
        { "5X", -1 },
        { "1KM", -1 },
        { "1,5G", -1 },
        { "99999999T", -1 },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int64_t bytes = -1;
        assert_int_equal(size_parse(slice_from(cases[i].text), &bytes), cases[i].bytes >= 0);
        assert_int_equal(bytes, cases[i].bytes);
    }
    char text[SIZE_TEXT_BYTES];
    assert_string_equal(size_print(812, text), "812 B");
    assert_string_equal(size_print(3 << 19, text), "1.5 MiB");
}

static void near_misses_are_found_and_far_ones_are_not(void **state)
{
    (void)state;
    assert_int_equal(suggest_distance(SLICE("qeury"), SLICE("query")), 1);
    assert_int_equal(suggest_distance(SLICE("precip"), SLICE("precipitation")), 1);
    assert_int_equal(suggest_distance(SLICE("FROM"), SLICE("from")), 0);
    assert_int_equal(suggest_distance(SLICE("scan"), SLICE("load")), -1);
}

static void a_url_cannot_give_a_local_parameter(void **state)
{
    (void)state;
    static const struct param params[] = { { .name = "series", .local = true }, { 0 } };
    struct arena arena = { 0 };
    struct args args = { .tables = { params }, .arena = &arena };
    const struct param *param;
    struct error err;
    assert_int_equal(args_find(&args, SLICE("series"), &param, &err), 0);
    args.remote = true;
    assert_int_equal(args_find(&args, SLICE("series"), &param, &err), ERR_USAGE);
    assert_string_equal(err.message, "series is for the command line only");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_are_read_in_powers_of_1024),
        cmocka_unit_test(near_misses_are_found_and_far_ones_are_not),
        cmocka_unit_test(a_url_cannot_give_a_local_parameter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
