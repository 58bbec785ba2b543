/* The two tokenizers against each other, and against libcsv, on seeded random text. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "parse/lines.h"
#include "parse/number.h"
#include "parse/tokens.h"
#include "weather/parser.h"

enum { SEED = 20270102, ROUNDS = 3000 };

static uint64_t state = SEED;

static size_t below(size_t limit)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (state >> 33) % limit;
}

static void add_field(struct buf *text, char separator, size_t oddness, bool is_bare)
{
    static const char *const words[] = { "null",  "01/01/1961", "ab",  "-",  ".",
                                         "1.2.3", "1-2",        "1e5", "+3", "x" };
    static const char noise[] = "\"\" \t,;.-0\r\n";
    bool quoted = !is_bare && below(separator == ' ' ? oddness : 5) == 0;
    if (!is_bare)
        buf_printf(text, "%*s%s%*s", (int)below(8) / 5, "", quoted ? "\"" : "",
                   below(9) ? 0 : (int)below(90), "");
    size_t kind = below(10);
    if (kind < 6) {
        buf_add_text(text, below(4) ? "" : "-");
        for (size_t count = below(11), mark = below(14), i = 0; i < count; i++)
            buf_add_char(text, (char)(i == mark ? ".,"[below(2)] : '0' + (int)below(10)));
    } else if (kind < 8) {
        buf_add_text(text, words[below(COUNT_OF(words))]);
    }
    if (below(oddness) == 0)
        buf_add_char(text, noise[below(sizeof noise - 1)]);
    buf_add_text(text, quoted ? "\"" : "");
}

static struct slice make_text(struct buf *text, char separator)
{
    static const char *const line_ends[] = { "\n", "\r\n", "\r" };
    size_t oddness = below(2) ? 40 : 4000;
    bool is_bare = below(3) == 0;
    text->size = 0;
    buf_printf(text, "%*s", WX_TEXT_PADDING, "9");
    for (size_t lines = below(4) ? below(30) : 400; lines > 0; lines--) {
        for (size_t fields = 1 + below(20); fields > 0; fields--) {
            add_field(text, separator, oddness, is_bare);
            if (fields > 1)
                buf_add_char(text, separator);
        }
        buf_add_text(text, line_ends[is_bare ? 0 : below(3)]);
    }
    size_t size = text->size - WX_TEXT_PADDING;
    buf_printf(text, "%-*s", WX_TEXT_PADDING, "1;\n2\n");
    return slice_of(text->data + WX_TEXT_PADDING, size - (size ? below(2) : 0));
}

static void assert_cell_reads_as(cell number, struct slice text, char mark)
{
    struct decimal expected;
    int64_t digits;
    if (cell_tag(number) == CELL_TEXT)
        return;
    assert_int_equal(number_read(text, mark, &expected), NUMBER_OK);
    assert_true(decimal_rescale(expected, cell_tag(number), &digits));
    assert_int_equal(cell_digits(number), digits);
}

/* Returns how many tokens the lines have. */
static size_t assert_agrees_with_libcsv(const struct tokens *tokens, struct slice text,
                                        char separator, char mark, struct fields *fields)
{
    size_t field = 0, token = 0;
    struct slice rest = text;
    for (size_t line = 0; line < tokens->line_count; line++) {
        assert_true(fields_split(fields, line_cut(&rest), separator));
        int column = 0;
        do {
            struct slice expected = column < fields->count ? fields->of[column] : SLICE(""),
                         got = SLICE("");
            if (field_bits(tokens->filled, field) & 1) {
                struct span span = tokens->spans[token];
                got = slice_trim(slice_of(text.data + span.start, span.end - span.start));
                assert_cell_reads_as(tokens->cells[token++], got, mark);
            }
            assert_true(slice_equal(got, expected));
            column++;
        } while (!(field_bits(tokens->last, field++) & 1));
        assert_true(column >= fields->count);
    }
    assert_in_range(text.size - rest.size, tokens->text_bytes, tokens->text_bytes + 1);
    return token;
}

static void tokenizers_agree_with_libcsv_and_each_other(void **unused)
{
    (void)unused;
    struct tokens *portable = xmalloc(sizeof *portable), *vector = xmalloc(sizeof *vector);
    struct fields *fields = xcalloc(1, sizeof *fields);
    struct buf room = { 0 };
    size_t numbers = 0;
    for (int round = 0; round < ROUNDS; round++) {
        char separator = ";,\t "[below(4)], mark = ".,"[below(2)];
        struct slice text = make_text(&room, separator);
        tokens_read_portable(text, separator, mark, portable);
        size_t count = assert_agrees_with_libcsv(portable, text, separator, mark, fields);
        for (size_t i = 0; i < count; i++)
            numbers += cell_tag(portable->cells[i]) != CELL_TEXT;
#if CPU_X86
        if (!cpu_has_avx2())
            continue;
        tokens_read_avx2(text, separator, mark, vector);
        assert_agrees_with_libcsv(vector, text, separator, mark, fields);
        assert_int_equal(vector->line_count, portable->line_count);
        assert_memory_equal(vector->cells, portable->cells, count * sizeof(cell));
#endif
    }
    assert_true(numbers > 20 * (size_t)ROUNDS);
    fields_release(fields);
    buf_release(&room);
    free(fields);
    free(portable);
    free(vector);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(
        tokenizers_agree_with_libcsv_and_each_other) };
    print_message("seed %d\n", SEED);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
