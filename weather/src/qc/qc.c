/* Runs the tests in order, and moves values between the series and the findings. */
#include "qc/tests.h"

#include <limits.h>
#include <stdlib.h>

#include "base/memory.h"

typedef void series_test(struct inspection *inspection, const struct subject *subject);

static struct wx_series *series_of(struct wx_record *record, const struct wx_finding *finding)
{
    return &record->series[wx_stamp_span(record->stamps[finding->row])][finding->variable];
}

static void move_cells(struct wx_series *series, size_t to, size_t from, size_t count)
{
    memmove(series->rows + to, series->rows + from, count * sizeof *series->rows);
    memmove(series->values + to, series->values + from, count * sizeof *series->values);
}

/* Removes the values that failed since the last call, whose findings are in order of row
 * within each series. */
static void remove_failed(struct inspection *inspection)
{
    struct progress {
        size_t kept, next;
    } all[WX_SPAN_COUNT * WX_VARIABLE_COUNT];
    uint64_t shortened = 0;

    while (inspection->settled < inspection->findings->count) {
        const struct wx_finding *finding = &inspection->findings->of[inspection->settled++];
        if (!finding->failed)
            continue;
        struct wx_series *series = series_of(inspection->record, finding);
        int index =
            (int)wx_stamp_span(inspection->record->stamps[finding->row]) * WX_VARIABLE_COUNT +
            finding->variable;
        struct progress *progress = &all[index];
        if (!(shortened >> index & 1))
            *progress = (struct progress){ 0 };
        shortened |= UINT64_C(1) << index;

        struct wx_series rest = { .count = series->count - progress->next,
                                  .rows = series->rows + progress->next };
        size_t passed = wx_series_seek(&rest, finding->row);
        if (passed == rest.count || rest.rows[passed] != finding->row)
            continue; /* it failed twice */
        if (progress->kept != progress->next)
            move_cells(series, progress->kept, progress->next, passed);
        progress->kept += passed;
        progress->next += passed + 1;
    }
    for (; shortened; shortened &= shortened - 1) {
        int index = __builtin_ctzll(shortened);
        struct wx_series *series =
            &inspection->record->series[index / WX_VARIABLE_COUNT][index % WX_VARIABLE_COUNT];
        move_cells(series, all[index].kept, all[index].next, series->count - all[index].next);
        series->count -= all[index].next - all[index].kept;
    }
}

static void report_marks(struct inspection *inspection, const struct subject *subject)
{
    const struct wx_series *series = subject->series;
    for (size_t i = 0; i < series->count; i++) {
        while (i + 8 < series->count && load_u64(series->marks + i) == 0)
            i += 8;
        if (series->marks[i] == WX_PLAIN)
            continue;
        report(inspection, subject, i, WX_TEST_SOURCE,
               series->marks[i] >= WX_OUT_OF_RANGE ? FAILED : SUSPECT);
        inspection->findings->of[inspection->findings->count - 1].mark = series->marks[i];
    }
}

static int shortest_gap(const struct wx_record *record)
{
    int shortest = INT_MAX;
    wx_stamp previous = 0;
    for (size_t row = 0; row < record->row_count; row++) {
        wx_stamp stamp = record->stamps[row];
        if (wx_stamp_span(stamp) == WX_DAILY)
            continue;
        shortest = MIN(shortest, wx_stamp_gap(previous, stamp));
        previous = stamp;
    }
    return shortest;
}

/* All the tests of one series follow each other, while it is in the cache. */
static void test_series(struct inspection *inspection, const struct subject *subject)
{
    static series_test *const tests[] = { report_marks, test_flat_line, test_spike, test_outlier };
    for (size_t t = 0; t < COUNT_OF(tests) && subject->series->count; t++) {
        tests[t](inspection, subject);
        remove_failed(inspection);
    }
}

void wx_qc_run(struct wx_record *record, const struct wx_thresholds *thresholds,
               struct arena *scratch, struct wx_findings *findings)
{
    struct inspection inspection = {
        record,
        thresholds,
        months_of(record->stamps, record->row_count, scratch),
        shortest_gap(record),
        findings,
        0,
    };
    findings->count = 0;
    for (int span = 0; span < WX_SPAN_COUNT; span++) {
        for (int id = 0; id < WX_VARIABLE_COUNT; id++) {
            struct subject subject = subject_of(&inspection, span, id);
            test_series(&inspection, &subject);
        }
    }

    for (int span = 0; span < WX_SPAN_COUNT; span++) {
        test_below_temperature(&inspection, span, WX_WET_BULB_TEMP);
        remove_failed(&inspection);
        test_below_temperature(&inspection, span, WX_DEW_POINT);
        test_extremes_in_order(&inspection, span);
        remove_failed(&inspection);
    }
    test_unlikely_pairs(&inspection);
    for (int id = 0; id < WX_VARIABLE_COUNT; id++) {
        struct subject subject = subject_of(&inspection, WX_TIMED, id);
        test_step(&inspection, &subject);
    }
    wx_findings_settle(findings);
}

void wx_qc_undo(struct wx_record *record, const struct wx_findings *findings)
{
    /* From the back, so that each value moves once: `unmoved` counts those still in their places.
     */
    size_t unmoved[WX_SPAN_COUNT][WX_VARIABLE_COUNT],
        shift[WX_SPAN_COUNT][WX_VARIABLE_COUNT] = { 0 };
    for (int span = 0; span < WX_SPAN_COUNT; span++)
        for (int id = 0; id < WX_VARIABLE_COUNT; id++)
            unmoved[span][id] = record->series[span][id].count;
    for (const struct wx_finding *finding = findings->of; finding < findings->of + findings->count;
         finding++) {
        shift[wx_stamp_span(record->stamps[finding->row])][finding->variable] += finding->failed;
        series_of(record, finding)->count += finding->failed;
    }

    for (size_t f = findings->count; f-- > 0;) {
        const struct wx_finding *finding = &findings->of[f];
        enum wx_span span = wx_stamp_span(record->stamps[finding->row]);
        struct wx_series *series = series_of(record, finding);
        size_t *end = &unmoved[span][finding->variable], *by = &shift[span][finding->variable];
        size_t at = wx_series_seek(&(struct wx_series){ .count = *end, .rows = series->rows },
                                   finding->row);
        if (finding->failed) {
            move_cells(series, at + *by, at, *end - at);
            *end = at;
            --*by;
            series->rows[at + *by] = finding->row;
            series->values[at + *by] = finding->value;
        }
        series->marks[at + *by] = finding->mark;
    }
}
