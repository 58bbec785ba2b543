/* Properties of seeded random filters. What each filter does is in tests/shell/filters.txt. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/buf.h"
#include "base/memory.h"
#include "filter/evaluator.h"

enum { ROUNDS = 5000 };

#define KEY(literal)                 \
    {                                \
        literal, sizeof(literal) - 1 \
    }

/* In order, and with the keys next to which a bound could be off by one. */
static const struct slice keys[] = {
    KEY("\0"), KEY("a"),  KEY("a\0"),  KEY("aa"),   KEY("a\xFF"),    KEY("a\xFF\xFF"),
    KEY("b"),  KEY("ba"), KEY("\xFE"), KEY("\xFF"), KEY("\xFF\xFF"),
};

#define PICK(seed, array) (array)[(size_t)rand_r(seed) % COUNT_OF(array)]

static void add_row_filter(struct buf *text, unsigned *seed)
{
    static const char *const operators[] = { "<", "<=", "=", "!=", ">=", ">" };
    static const char *const comparators[] = { "binary", "binaryprefix" };
    static const char *const names[] = { "PrefixFilter", "InclusiveStopFilter" };
    if (rand_r(seed) % 2) {
        buf_printf(text, "RowFilter(%s, ", PICK(seed, operators));
        buf_printf(text, "'%s:", PICK(seed, comparators));
    } else {
        buf_printf(text, "%s('", PICK(seed, names));
    }
    if (rand_r(seed) % 10)
        buf_add(text, PICK(seed, keys));
    buf_add_text(text, "')");
}

static void add_filter(struct buf *text, int depth, unsigned *seed)
{
    static const char *const others[] = {
        "PageFilter(3)",
        "KeyOnlyFilter(true)",
        "ColumnCountGetFilter(1)",
        "ColumnPaginationFilter(1, 1)",
        "TimestampsFilter(2, 1)",
        "MultipleColumnPrefixFilter('p', 'z')",
        "ValueFilter(!=, 'regexstring:^a.')",
        "SingleColumnValueFilter('f', 'q', >, 'binary:a', true, true)",
        "DependentColumnFilter('f', 'q', true, =, 'substring:A')",
    };
    int choice = rand_r(seed) % (depth ? 12 : 5);
    if (choice < 4) {
        add_row_filter(text, seed);
    } else if (choice == 4) {
        buf_add_text(text, PICK(seed, others));
    } else if (choice < 7) {
        buf_add_text(text, choice == 5 ? "SKIP " : "WHILE ");
        add_filter(text, depth - 1, seed);
    } else {
        buf_add_char(text, '(');
        add_filter(text, depth - 1, seed);
        buf_add_text(text, choice < 10 ? " AND " : " OR ");
        add_filter(text, depth - 1, seed);
        buf_add_char(text, ')');
    }
}

/* The row has two cells, whose value is its key. Notes those kept, and returns the last verdict. */
static int run_row(struct evaluator *evaluator, size_t row, struct arena *arena, struct buf *kept)
{
    struct error err;
    struct store_cell cells[] = { { SLICE("f"), SLICE("p"), keys[row], .timestamp = 1 },
                                  { SLICE("f"), SLICE("q"), keys[row], .timestamp = 1 } };
    int verdict = evaluator_begin_row(evaluator, keys[row], &err);
    if (verdict == FILTER_KEEP && evaluator_previews(evaluator)) {
        for (size_t i = 0; i < COUNT_OF(cells); i++)
            assert_int_equal(evaluator_preview(evaluator, &cells[i], &err), 0);
        verdict = evaluator_end_preview(evaluator);
    }
    for (size_t i = 0; i < COUNT_OF(cells) && verdict < FILTER_NEXT_ROW; i++) {
        verdict = evaluator_cell(evaluator, &cells[i], arena, &err);
        if (verdict == FILTER_KEEP)
            buf_printf(kept, "%zu:%zu ", row, i);
    }
    return verdict;
}

static bool is_outside(struct slice key, struct slice low, struct slice high)
{
    return slice_compare(key, low) < 0 || (high.size && slice_compare(key, high) >= 0);
}

/* Lists the cells that pass, and counts the rows that the bounds spared. */
static const char *run(const struct store_filter *filter, bool reversed, size_t *spared,
                       struct arena *arena)
{
    struct error err;
    struct evaluator *evaluator;
    struct slice low, high, jumped_low = { 0 }, jumped_high = { 0 };
    struct buf kept = { 0 };
    assert_int_equal(evaluator_open(filter, reversed, &evaluator, &err), 0);
    evaluator_bounds(evaluator, &low, &high);
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        size_t row = reversed ? COUNT_OF(keys) - 1 - i : i;
        if (spared &&
            (is_outside(keys[row], low, high) || is_outside(keys[row], jumped_low, jumped_high))) {
            ++*spared;
            continue;
        }
        int verdict = run_row(evaluator, row, arena, &kept);
        if (verdict == FILTER_STOP)
            break;
        if (verdict == FILTER_NEXT_ROW)
            evaluator_jump(evaluator, keys[row], &jumped_low, &jumped_high);
    }
    evaluator_close(evaluator);
    const char *list = arena_copy(arena, buf_slice(&kept)).data;
    buf_release(&kept);
    return list;
}

static void seeking_to_the_bounds_changes_no_answer(void **state)
{
    struct arena arena = { 0 };
    struct buf text = { 0 };
    size_t spared = 0;
    (void)state;
    for (unsigned round = 0; round < ROUNDS; round++, text.size = 0, arena_reset(&arena)) {
        const struct store_filter *filter;
        struct error err;
        add_filter(&text, 3, &(unsigned){ round });
        assert_int_equal(store_filter_parse(buf_slice(&text), &arena, &filter, &err), 0);
        if (strcmp(run(filter, round % 2, &spared, &arena), run(filter, round % 2, NULL, &arena)))
            fail_msg("seed %u: %s", round, buf_text(&text));
    }
    assert_true(spared > ROUNDS);
    buf_release(&text);
    arena_release(&arena);
}

static void bounds_are_tight(void **state)
{
    static const char *const cases[][3] = {
        { "PrefixFilter('ab') AND PageFilter(1)", "ab", "ac" },
        { "PrefixFilter('d') OR SKIP PrefixFilter('b')", "b", "e" },
        { "RowFilter(>, 'binaryprefix:a') AND RowFilter(<, 'binary:c')", "b", "c" },
        { "PrefixFilter('a') OR KeyOnlyFilter()", "", "" },
    };
    struct arena arena = { 0 };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct store_filter *filter;
        struct evaluator *evaluator;
        struct slice low, high;
        struct error err;
        assert_int_equal(store_filter_parse(slice_from(cases[i][0]), &arena, &filter, &err), 0);
        assert_int_equal(evaluator_open(filter, false, &evaluator, &err), 0);
        evaluator_bounds(evaluator, &low, &high);
        assert_true(slice_equal(low, slice_from(cases[i][1])));
        assert_true(slice_equal(high, slice_from(cases[i][2])));
        evaluator_close(evaluator);
    }
    arena_release(&arena);
}

static void gaps_between_ranges_are_jumped(void **state)
{
    struct slice text =
        SLICE("(PrefixFilter('z') OR PrefixFilter('a') OR PrefixFilter('m')) AND PageFilter(9)");
    struct arena arena = { 0 };
    const struct store_filter *filter;
    struct error err;
    (void)state;
    assert_int_equal(store_filter_parse(text, &arena, &filter, &err), 0);
    for (int reversed = 0; reversed < 2; reversed++) {
        struct evaluator *evaluator;
        struct slice low, high;
        assert_int_equal(evaluator_open(filter, reversed, &evaluator, &err), 0);
        assert_true(evaluator_jump(evaluator, SLICE("c"), &low, &high));
        assert_true(reversed ? slice_equal(high, SLICE("b")) : slice_equal(low, SLICE("m")));
        evaluator_close(evaluator);
    }
    arena_release(&arena);
}

static void mistyped_filters_run_or_are_refused(void **state)
{
    static const char slips[] = "(),' -9=A\0";
    struct arena arena = { 0 };
    struct buf text = { 0 };
    (void)state;
    for (unsigned round = 0; round < ROUNDS; round++, text.size = 0, arena_reset(&arena)) {
        unsigned seed = round;
        add_filter(&text, 2, &seed);
        size_t place = (size_t)rand_r(&seed) % text.size;
        text.data[place] = PICK(&seed, slips);
        if (round % 4 == 0)
            text.size = place;

        const struct store_filter *filter;
        struct evaluator *evaluator;
        struct error err;
        if (store_filter_parse(buf_slice(&text), &arena, &filter, &err) == 0 &&
            evaluator_open(filter, false, &evaluator, &err) == 0) {
            evaluator_close(evaluator);
            run(filter, false, NULL, &arena);
        } else {
            assert_memory_equal(err.message, "bad filter: ", 12);
        }
    }
    buf_release(&text);
    arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seeking_to_the_bounds_changes_no_answer),
        cmocka_unit_test(bounds_are_tight),
        cmocka_unit_test(gaps_between_ranges_are_jumped),
        cmocka_unit_test(mistyped_filters_run_or_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
