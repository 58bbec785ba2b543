#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/memory.h"
#include "query/schema.h"

static void assert_time(wx_stamp stamp, const char *expected)
{
    char text[QUERY_TIME_BYTES + 1];
    text[query_time_print(stamp, QUERY_BY_OBSERVATION, text)] = '\0';
    assert_string_equal(text, expected);
}

static void a_time_spans_all_that_it_names(void **state)
{
    (void)state;
    /* The last stamp of a day is that of its whole-day row. */
    static const char *const cases[][3] = {
        { "1961", "1961-01-01T00:00", "1961-12-31" },
        { "2000-02", "2000-02-01T00:00", "2000-02-29" },
        { "1900-2", "1900-02-01T00:00", "1900-02-28" },
        { " 1961-01-31 ", "1961-01-31T00:00", "1961-01-31" },
        { "1961-01-31T12", "1961-01-31T12:00", "1961-01-31T12:59" },
        { "1961-01-31 9:05:00", "1961-01-31T09:05", "1961-01-31T09:05" },
        { "2399", "2399-01-01T00:00", "2399-12-31" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct query_range range;
        struct error err;
        assert_int_equal(query_time_parse(slice_from(cases[i][0]), &range, &err), 0);
        assert_time(range.first, cases[i][1]);
        assert_time(range.last, cases[i][2]);
    }
}

static void what_is_no_time_is_refused(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "",          "61",         "19610101",         "01/02/1961",      "1961-",
        "1961-13",   "1961-02-29", "1961-01-01T24:00", "1961-01-01T12:5", "1599",
        "1961-1990", "1961:00"
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct query_range range;
        struct error err;
        assert_int_equal(query_time_parse(slice_from(cases[i]), &range, &err), ERR_USAGE);
    }
}

static void periods_have_two_ends(void **state)
{
    (void)state;
    struct query_range range;
    struct error err;
    assert_int_equal(query_period_parse(SLICE("1961-1990"), &range, &err), 0);
    assert_time(range.last, "1990-12-31");
    assert_int_equal(query_period_parse(SLICE("1961-03/1962-04"), &range, &err), 0);
    assert_time(range.first, "1961-03-01T00:00");
    assert_time(range.last, "1962-04-30");
    assert_int_equal(query_period_parse(SLICE("1990-1961"), &range, &err), ERR_USAGE);
}

static void keys_are_as_documented(void **state)
{
    (void)state;
    static const char *const keys[] = { "A 1#1961-01-31#0905", "A 1#1961-01-31", "A 1#1961-01",
                                        "A 1#1961" };
    wx_stamp day = query_stamp_of_date(1961, 1, 31);
    char room[SCHEMA_KEY_BYTES];
    for (enum query_resolution by = 0; by <= QUERY_BY_YEAR; by++) {
        wx_stamp stamp = wx_stamp_of(wx_stamp_day(day), 9 * 60 + 5);
        assert_true(slice_equal(schema_key(SLICE("A 1"), by, stamp, room), slice_from(keys[by])));
    }
    assert_true(slice_equal(schema_key(SLICE("A 1"), QUERY_BY_OBSERVATION, day, room),
                            SLICE("A 1#1961-01-31#day")));
}

static void every_key_reads_back_as_its_period(void **state)
{
    (void)state;
    for (wx_day day = 0; day <= wx_stamp_day(query_stamp_of_date(WX_LAST_YEAR, 12, 31)); day += 3) {
        wx_stamp stamp = wx_stamp_of(day, day % 5 ? day % WX_MINUTES_PER_DAY : WX_WHOLE_DAY);
        for (enum query_resolution by = 0; by <= QUERY_BY_YEAR; by++) {
            char room[SCHEMA_KEY_BYTES];
            struct slice station;
            wx_stamp read;
            assert_true(
                schema_key_parse(schema_key(SLICE("007"), by, stamp, room), by, &station, &read));
            assert_true(slice_equal(station, SLICE("007")));
            assert_int_equal(read, query_time_floor(stamp, by));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_time_spans_all_that_it_names),
        cmocka_unit_test(what_is_no_time_is_refused),
        cmocka_unit_test(periods_have_two_ends),
        cmocka_unit_test(keys_are_as_documented),
        cmocka_unit_test(every_key_reads_back_as_its_period),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
