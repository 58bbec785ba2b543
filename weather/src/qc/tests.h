/* What the tests share. A test reports what it finds, and the failed values leave their series
 * only when it is over, so no verdict depends on the order in which it looks. */
#ifndef WEATHER_QC_TESTS_H
#define WEATHER_QC_TESTS_H

#include "record/months.h"
#include "weather/qc.h"

struct inspection {
    struct wx_record *record;
    const struct wx_thresholds *thresholds;
    struct months months;
    int shortest_gap; /* in minutes, between readings */
    struct wx_findings *findings;
    size_t settled; /* findings whose values have left their series, if they failed */
};

/* One series under test. */
struct subject {
    const struct wx_series *series;
    const struct wx_limits *limits;
    enum wx_variable_id variable;
};

/* Readings further apart than this differ by the day's own cycle. */
enum { CLOSE_MINUTES = 3 * 60 };

enum verdict { SUSPECT, FAILED };

static inline struct subject subject_of(const struct inspection *inspection, enum wx_span span,
                                        enum wx_variable_id id)
{
    return (struct subject){ &inspection->record->series[span][id], &inspection->thresholds->of[id],
                             id };
}

static inline void report(struct inspection *inspection, const struct subject *subject,
                          size_t index, enum wx_test test, enum verdict verdict)
{
    wx_findings_add(inspection->findings,
                    (struct wx_finding){ .value = subject->series->values[index],
                                         .row = subject->series->rows[index],
                                         .variable = (uint8_t)subject->variable,
                                         .test = (uint8_t)test,
                                         .failed = verdict == FAILED });
}

/* Minutes between two cells of a series. */
static inline int gap_between(const struct inspection *inspection, const struct wx_series *series,
                              size_t from, size_t to)
{
    const wx_stamp *stamps = inspection->record->stamps;
    return wx_stamp_gap(stamps[series->rows[from]], stamps[series->rows[to]]);
}

void test_flat_line(struct inspection *inspection, const struct subject *subject);
void test_spike(struct inspection *inspection, const struct subject *subject);
void test_step(struct inspection *inspection, const struct subject *subject);
void test_outlier(struct inspection *inspection, const struct subject *subject);

/* These compare variables. Two fail the impossible, and the last suspects the unlikely. */
void test_below_temperature(struct inspection *inspection, enum wx_span span,
                            enum wx_variable_id id);
void test_extremes_in_order(struct inspection *inspection, enum wx_span span);
void test_unlikely_pairs(struct inspection *inspection);

#endif
