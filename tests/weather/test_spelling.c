/* Numbers, dates, times and units as people write them. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/memory.h"
#include "format/unit.h"
#include "parse/number.h"
#include "parse/time.h"

static void assert_prints(struct decimal value, const char *expected)
{
    char text[DECIMAL_TEXT_BYTES];
    text[decimal_print(value, text)] = '\0';
    assert_string_equal(text, expected);
}

static void numbers_take_either_mark(void **unused)
{
    static const struct {
        const char *text, *mark, *expected;
    } cases[] = {
        { "12,5", "", "12.5" },           { ",2", ",", "0.2" },
        { "1,013", ",", "1.013" },        { "1,013", ".", "1013" },
        { "1.013", ",", "1013" },         { "1.013", "", "1.013" },
        { "1,013.2", "", "1013.2" },      { "1.013,2", "", "1013.2" },
        { "1\u00a0013,2", "", "1013.2" }, { "0,333", "", "0.333" },
        { "1,234,567", "", "1234567" },   { "\u22123.5", "", "-3.5" },
        { "2.540E+01", ",", "25.4" },     { "1013.250", ",", "1013.25" },
    };
    (void)unused;
    struct decimal value;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(number_read(slice_from(cases[i].text), cases[i].mark[0], &value),
                         NUMBER_OK);
        assert_prints(value, cases[i].expected);
    }
    assert_int_equal(number_read(SLICE("1,013"), 0, &value), NUMBER_AMBIGUOUS);
    static const char *const invalid[] = { "1,2,3", "12 5", "1,01,3", "about 3", "inf", "" };
    for (size_t i = 0; i < COUNT_OF(invalid); i++)
        assert_int_equal(number_read(slice_from(invalid[i]), '.', &value), NUMBER_INVALID);
}

static void dates_are_read_in_each_order(void **unused)
{
    static const char *const cases[] = {
        "1961-02-03", "1961/2/3", "19610203",   "19610203.0",
        "03/02/1961", "3.2.1961", "1961020312", "1961-02-03T12:00"
    };
    (void)unused;
    struct written_date written;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(date_read(slice_from(cases[i]), WX_DAY_FIRST, &written));
        assert_int_equal(written.date.year * 10000 + written.date.month * 100 + written.date.day,
                         19610203);
    }
    assert_null(date_read(SLICE("03/02/1961"), WX_MONTH_FIRST, &written));
    assert_int_equal(written.date.month, 3);
    assert_non_null(strstr(date_read(SLICE("03/02/61"), WX_DAY_FIRST, &written), "century"));
    assert_non_null(strstr(date_read(SLICE("1961-02"), WX_DAY_FIRST, &written), "summaries"));
}

static void times_of_day_are_read_to_the_minute(void **unused)
{
    static const struct {
        const char *text;
        int minute;
    } cases[] = {
        { "0", 0 },       { "12", 720 },         { "600", 360 },     { "1200.0", 720 },
        { "1,200", 720 }, { "0100 UTC", 60 },    { "24:00", 1440 },  { "2400", 1440 },
        { " 9:05", 545 }, { "T12:00:30Z", 720 }, { "12:30 AM", 30 }, { "6:00:00 PM", 1080 },
    };
    (void)unused;
    struct written_clock clock;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(clock_read(slice_from(cases[i].text), false, &clock));
        assert_int_equal(clock.minute, cases[i].minute);
    }
    assert_null(clock_read(SLICE("10"), true, &clock));
    assert_int_equal(clock.minute, 10);
    assert_null(clock_read(SLICE("12:00-03:30"), false, &clock));
    assert_int_equal(clock.offset_minutes, -210);
    static const char *const invalid[] = {
        "25", "1260", "24:01", "12:5", "noon", "13:00 PM", "-1"
    };
    for (size_t i = 0; i < COUNT_OF(invalid); i++)
        assert_non_null(clock_read(slice_from(invalid[i]), false, &clock));
}

static void units_convert_exactly_or_so_that_they_convert_back(void **unused)
{
    static const struct {
        const char *written, *unit, *expected;
        enum wx_variable_id variable;
    } cases[] = {
        { "26.1", "°F", "-3.28", WX_TEMPERATURE },   { "26.10", "°F", "-3.28", WX_TEMPERATURE },
        { "300", "K", "26.85", WX_TEMPERATURE },     { "-75", "0.1 °C", "-7.5", WX_MAX_TEMP },
        { "0.45", "in", "11.43", WX_PRECIPITATION }, { "18.1", "kn", "9.31", WX_WIND_SPEED },
        { "27.4", "km/h", "7.61", WX_WIND_SPEED },   { "100.61", "kPa", "1006.1", WX_PRESSURE },
        { "7", "oktas", "8.75", WX_CLOUD_COVER },    { "36", "10s deg", "360", WX_WIND_DIRECTION },
        { "1", "s", "0.0003", WX_SUNSHINE },         { "29.92", "inHg", "1013.207", WX_PRESSURE },
    };
    (void)unused;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct conversion conversion;
        struct decimal written;
        struct error err;
        wx_value value;
        assert_int_equal(
            conversion_find(slice_from(cases[i].unit), cases[i].variable, &conversion, &err), 0);
        assert_true(decimal_parse(slice_from(cases[i].written), &written));
        assert_true(conversion_apply(&conversion, written, &value));
        assert_prints((struct decimal){ value, WX_SCALE }, cases[i].expected);
    }
}

static void day_numbers_follow_the_calendar(void **unused)
{
    (void)unused;
    wx_day day = 0;
    for (struct wx_date date = { WX_FIRST_YEAR, 1, 1 }; date.year <= WX_LAST_YEAR; date.year++) {
        for (date.month = 1; date.month <= 12; date.month++) {
            for (date.day = 1; date.day <= wx_days_in_month(date.year, date.month);
                 date.day++, day++) {
                struct wx_date back = wx_date_of_day(day);
                assert_int_equal(wx_day_of_date(date), day);
                assert_memory_equal(&back, &date, sizeof date);
            }
        }
    }
    assert_int_equal(day, 2 * 146097);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_take_either_mark),
        cmocka_unit_test(dates_are_read_in_each_order),
        cmocka_unit_test(times_of_day_are_read_to_the_minute),
        cmocka_unit_test(units_convert_exactly_or_so_that_they_convert_back),
        cmocka_unit_test(day_numbers_follow_the_calendar),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
