#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/decimal.h"
#include "base/memory.h"

static void numbers_print_in_their_shortest_form(void **state)
{
    static const char *const cases[][2] = {
        { "31.9", "31.9" },
        { "022.50", "22.5" },
        { ".2", "0.2" },
        { "-.5", "-0.5" },
        { "+7.", "7" },
        { "-0.0", "0" },
        { "1.0132E+03", "1013.2" },
        { "25e-3", "0.025" },
        { "1e-400", "0" },
        { "1200", "1200" },
        { "0.66666666666666666666", "0.666666666666666666" },
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct decimal value;
        char text[DECIMAL_TEXT_BYTES];
        assert_true(decimal_parse(slice_from(cases[i][0]), &value));
        text[decimal_print(value, text)] = '\0';
        assert_string_equal(text, cases[i][1]);
    }
}

static void other_text_is_refused(void **state)
{
    static const char *const cases[] = { "",   "-",  ".",   "1.2.3", "1e",
                                         "e5", "1 ", "0x1", "1e99",  "NaN" };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_false(decimal_parse(slice_from(cases[i]), &(struct decimal){ 0 }));
}

static void rescaling_rounds_half_away_from_zero(void **state)
{
    int64_t digits;
    (void)state;
    assert_true(decimal_rescale((struct decimal){ -125, 2 }, 1, &digits));
    assert_int_equal(digits, -13);
    assert_true(decimal_rescale((struct decimal){ 124, 2 }, 1, &digits));
    assert_int_equal(digits, 12);
    assert_false(decimal_rescale((struct decimal){ 100, 0 }, 18, &digits));
}

static void integers_cover_the_whole_range_and_no_more(void **state)
{
    static const char *const refused[] = { "", "-", "+1", "1.0", "1 ", "9223372036854775808" };
    int64_t value;
    (void)state;
    assert_true(integer_parse(SLICE("9223372036854775807"), &value) && value == INT64_MAX);
    assert_true(integer_parse(SLICE("-9223372036854775808"), &value) && value == INT64_MIN);
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(integer_parse(slice_from(refused[i]), &value));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_print_in_their_shortest_form),
        cmocka_unit_test(other_text_is_refused),
        cmocka_unit_test(rescaling_rounds_half_away_from_zero),
        cmocka_unit_test(integers_cover_the_whole_range_and_no_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
