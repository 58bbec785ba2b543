#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "weather/text.h"

static void assert_reads_as(const char *bytes, const char *expected)
{
    struct buf out = { 0 };
    buf_add_char(&out, '>');
    wx_text_to_utf8(slice_from(bytes), &out);
    assert_int_equal(out.data[0], '>');
    assert_string_equal(buf_text(&out) + 1, expected);
    buf_release(&out);
}

static void utf8_is_kept_however_short(void **state)
{
    (void)state;
    assert_reads_as("", "");
    assert_reads_as("plain;text\r\n", "plain;text\r\n");
    assert_reads_as("Montréal", "Montréal");
    assert_reads_as("name\nZürich", "name\nZürich");
    assert_reads_as("Nome: MACEIÓ", "Nome: MACEIÓ");
}

static void latin1_is_converted(void **state)
{
    (void)state;
    assert_reads_as("temp (\260C)", "temp (°C)");
    assert_reads_as("GOI\302NIA", "GOIÂNIA");
    assert_reads_as("Troms\370", "Tromsø");
    assert_reads_as("I\347ara", "Içara");
    assert_reads_as("Esta\347\343o : S\303O GON\307ALO - PB\nEsta\347\343o Operante\n",
                    "Estação : SÃO GONÇALO - PB\nEstação Operante\n");
}

static void another_script_is_detected(void **state)
{
    (void)state;
    assert_reads_as("\361\362\340\355\366\350\377 \314\356\361\352\342\340", "станция Москва");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(utf8_is_kept_however_short),
        cmocka_unit_test(latin1_is_converted),
        cmocka_unit_test(another_script_is_detected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
