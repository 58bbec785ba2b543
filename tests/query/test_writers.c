#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/memory.h"
#include "query/text.h"
#include "query/writer.h"
#include "writers/number.h"

static void assert_written(enum query_format format, const char *expected)
{
    static const struct query_column columns[] = { { "name", QUERY_TEXT, NULL },
                                                   { "max_temp", QUERY_NUMBER, "°C" } };
    const struct query_cell rows[][2] = {
        { query_text("São \"P\""), query_value(WX_ONE * 319 / 10) },
        { query_text("<b>"), query_real(-0.256, 2) },
        { query_text("=1+1"), query_value(QUERY_MISSING) },
    };
    struct arena arena = { 0 };
    struct query_output output = { 0 };
    struct query_result result = { query_writer_new(format, &output, &arena), .arena = &arena };
    struct error err;
    query_table(&result, "rows", NULL, columns, COUNT_OF(columns));
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_int_equal(query_row(&result, rows[i], &err), 0);
    query_table(&result, "models", "Models", columns + 1, 1);
    assert_int_equal(query_row(&result, rows[0] + 1, &err), 0);
    query_rule(&result, "min_years", "%d", 24);
    query_note(&result, "Mind <this>.");
    assert_int_equal(result.sink->end(result.sink, result.remarks, &err), 0);

    assert_string_equal(buf_text(&output.text), expected);
    buf_release(&output.text);
    arena_release(&arena);
}

static void a_table_lines_numbers_up_at_their_points(void **state)
{
    (void)state;
    assert_written(QUERY_FORMAT_TABLE, "name     max_temp\n"
                                       "               °C\n"
                                       "São \"P\"     31.9\n"
                                       "<b>         -0.26\n"
                                       "=1+1\n"
                                       "\nModels:\n"
                                       "max_temp\n"
                                       "      °C\n"
                                       "    31.9\n"
                                       "\nMin years: 24\nMind <this>.\n");
}

static void csv_holds_the_first_table_alone(void **state)
{
    (void)state;
    assert_written(QUERY_FORMAT_CSV, "name,max_temp\n"
                                     "\"São \"\"P\"\"\",31.9\n"
                                     "<b>,-0.26\n"
                                     "\"'=1+1\",\n");
}

static void json_holds_everything(void **state)
{
    (void)state;
    assert_written(QUERY_FORMAT_JSON, "{\"rows\":[\n"
                                      "{\"name\":\"São \\\"P\\\"\",\"max_temp\":31.9},\n"
                                      "{\"name\":\"\\u003cb>\",\"max_temp\":-0.26},\n"
                                      "{\"name\":\"=1+1\",\"max_temp\":null}],\n"
                                      "\"models\":[\n{\"max_temp\":31.9}],\n"
                                      "\"units\":{\"max_temp\":\"°C\"},\n"
                                      "\"rules\":{\"min_years\":\"24\"},\n"
                                      "\"notes\":[\"Mind \\u003cthis>.\"]}\n");
}

static void the_fast_printer_agrees_with_the_plain_one(void **state)
{
    (void)state;
    for (int64_t unit = 1; unit <= WX_ONE; unit *= 10) {
        for (int64_t count = -120000; count <= 120000; count += 1 + (count & 7)) {
            struct decimal number = { count * (count % 3 ? 1 : 61) * unit, WX_SCALE };
            char fast[DECIMAL_TEXT_BYTES], plain[DECIMAL_TEXT_BYTES];
            size_t bytes = decimal_print(number, plain);
            assert_int_equal(number_put(fast, number) - fast, bytes);
            assert_memory_equal(fast, plain, bytes);
        }
    }
}

static void assert_escaped(void (*add)(struct buf *, struct slice), const char *text,
                           const char *expected)
{
    struct buf out = { 0 };
    add(&out, slice_from(text));
    assert_string_equal(buf_text(&out), expected);
    buf_release(&out);
}

static void add_terminal(struct buf *out, struct slice text)
{
    query_add_terminal(out, text);
}

static void text_stays_text(void **state)
{
    (void)state;
    assert_escaped(query_add_csv, "-1.5", "-1.5");
    assert_escaped(query_add_csv, "-1+2", "\"'-1+2\"");
    assert_escaped(query_add_csv, " @SUM(1)", "\"' @SUM(1)\"");
    assert_escaped(query_add_csv, "a;=1;-2", "\"a;'=1;-2\"");
    assert_escaped(query_add_csv, "two\nlines", "\"two\nlines\"");
    assert_escaped(query_add_html, "<a b='&\">", "&lt;a b=&#39;&amp;&quot;&gt;");
    assert_escaped(query_add_json, "</script>\\\n\xff", "\"\\u003c/script>\\\\\\n\\\\xFF\"");
    assert_escaped(add_terminal, "\x1b[2J\xc2\x9b é\xe9", "\\x1B[2J\\xC2\\x9B é\\xE9");
}

static void folding_drops_case_accents_and_punctuation(void **state)
{
    (void)state;
    struct arena arena = { 0 };
    assert_string_equal(query_fold(" SÃO  Gonçalo - PB", &arena), "sao goncalo pb");
    assert_string_equal(query_fold("Sa\xcc\x83o", &arena), "sao");
    assert_string_equal(query_fold("Tromsø, Gießen, Łódź", &arena), "tromso giessen lodz");
    arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_lines_numbers_up_at_their_points),
        cmocka_unit_test(csv_holds_the_first_table_alone),
        cmocka_unit_test(json_holds_everything),
        cmocka_unit_test(the_fast_printer_agrees_with_the_plain_one),
        cmocka_unit_test(text_stays_text),
        cmocka_unit_test(folding_drops_case_accents_and_punctuation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
