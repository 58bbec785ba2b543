/* A finding's text is STATUS TEST VALUE. Where one of our tests failed a value that its source had
 * marked too, the mark follows the test: "failed outlier+agency 2". */
#include "weather/qc.h"

#include <stdlib.h>

#include "base/decimal.h"
#include "base/memory.h"

static const char *const test_names[WX_TEST_COUNT] = {
    [WX_TEST_SOURCE] = "",         [WX_TEST_FLAT_LINE] = "flat_line",     [WX_TEST_SPIKE] = "spike",
    [WX_TEST_OUTLIER] = "outlier", [WX_TEST_CONSISTENCY] = "consistency", [WX_TEST_STEP] = "step",
};

static const char *const mark_names[] = {
    [WX_PLAIN] = "",
    [WX_TRACE] = "trace",
    [WX_AGENCY_SUSPECT] = "agency",
    [WX_OUT_OF_RANGE] = "range",
    [WX_AGENCY_FAILED] = "agency",
    [WX_REJECTED] = "rejected",
};

void wx_findings_add(struct wx_findings *findings, struct wx_finding finding)
{
    ARRAY_RESERVE(findings->of, findings->capacity, findings->count + 1);
    findings->of[findings->count++] = finding;
}

void wx_findings_release(struct wx_findings *findings)
{
    free(findings->of);
    *findings = (struct wx_findings){ 0 };
}

/* Of two for one cell, the one that stands comes first: a failure, or else the earlier test's. */
static uint64_t rank_of(const struct wx_finding *finding)
{
    return (uint64_t)finding->row << 24 | (uint64_t)finding->variable << 16 |
           (uint64_t)!finding->failed << 8 | finding->test;
}

static int compare_findings(const void *a, const void *b)
{
    return (rank_of(a) > rank_of(b)) - (rank_of(a) < rank_of(b));
}

void wx_findings_settle(struct wx_findings *findings)
{
    if (!findings->count)
        return;
    qsort(findings->of, findings->count, sizeof *findings->of, compare_findings);
    struct wx_finding *kept = findings->of;
    for (const struct wx_finding *next = kept + 1; next < findings->of + findings->count; next++) {
        if (next->row == kept->row && next->variable == kept->variable)
            kept->mark = MAX(kept->mark, next->mark);
        else
            *++kept = *next;
    }
    findings->count = (size_t)(kept - findings->of) + 1;
}

const char *wx_finding_status(const struct wx_finding *finding)
{
    return finding->failed ? "failed" : finding->mark == WX_TRACE ? "note" : "suspect";
}

const char *wx_finding_test(const struct wx_finding *finding)
{
    return finding->test == WX_TEST_SOURCE ? mark_names[finding->mark] : test_names[finding->test];
}

void wx_finding_print(const struct wx_finding *finding, struct buf *out)
{
    buf_add_text(out, wx_finding_status(finding));
    buf_add_char(out, ' ');
    buf_add_text(out, wx_finding_test(finding));
    if (finding->test != WX_TEST_SOURCE && finding->mark != WX_PLAIN)
        buf_printf(out, "+%s", mark_names[finding->mark]);
    if (finding->value != WX_NO_VALUE) {
        buf_add_char(out, ' ');
        char *room = buf_reserve(out, DECIMAL_TEXT_BYTES);
        out->size += decimal_print((struct decimal){ finding->value, WX_SCALE }, room);
    }
}

/* The index of `name`, looking from `first` on; or 0. */
static uint8_t index_of(struct slice name, const char *const *names, size_t first, size_t count)
{
    for (size_t i = first; i < count; i++)
        if (slice_equal(name, slice_from(names[i])))
            return (uint8_t)i;
    return 0;
}

bool wx_finding_parse(struct slice text, struct wx_finding *finding)
{
    finding->failed = slice_equal(slice_cut(&text, ' '), SLICE("failed"));
    struct slice mark = slice_cut(&text, ' '), test = slice_cut(&mark, '+');
    finding->test = index_of(test, test_names, 0, WX_TEST_COUNT);
    bool is_source = finding->test == WX_TEST_SOURCE;
    finding->mark =
        index_of(is_source ? test : mark, mark_names,
                 is_source && finding->failed ? WX_OUT_OF_RANGE : 0, COUNT_OF(mark_names));

    struct decimal number;
    finding->value = WX_NO_VALUE;
    if (text.size &&
        !(decimal_parse(text, &number) && decimal_rescale(number, WX_SCALE, &finding->value)))
        return false;
    return is_source ? finding->mark != WX_PLAIN : text.size > 0;
}
