/* Quality control. docs/rules.md states the tests, and configs/qc.ini their thresholds. */
#ifndef WEATHER_QC_H
#define WEATHER_QC_H

#include "weather/record.h"

enum { WX_STEP_INTERVALS = 5 };

/* A test whose threshold is zero is off. Counts are whole numbers times WX_ONE, like the rest. */
struct wx_limits {
    wx_value min, max;
    wx_value flat_values, flat_days, flat_exempt_below, flat_exempt_above;
    wx_value spike;
    wx_value outlier_deviations, outlier_distance, outlier_alone, outlier_gross, suspect_above;
    wx_value step[WX_STEP_INTERVALS]; /* within 1, 2, 3, 6 and 12 hours */
    wx_value tolerance;               /* of the consistency tests that judge this variable */
};

struct wx_thresholds {
    struct wx_limits of[WX_VARIABLE_COUNT];
};

/* The text of the built-in thresholds, which is compiled from configs/qc.ini. */
const char *wx_thresholds_builtin(void);

/* Sets the keys that `text` gives, and leaves the others. `name` is for messages. */
int wx_thresholds_read(struct wx_thresholds *thresholds, const char *name, struct slice text,
                       struct error *err);

enum wx_test {
    WX_TEST_SOURCE, /* no test of ours: the finding is its mark */
    WX_TEST_FLAT_LINE,
    WX_TEST_SPIKE,
    WX_TEST_OUTLIER,
    WX_TEST_CONSISTENCY,
    WX_TEST_STEP,
    WX_TEST_COUNT
};

/* What there is to say about one cell. */
struct wx_finding {
    wx_value value;
    uint32_t row;
    uint8_t variable;
    uint8_t mark; /* enum wx_mark, kept so that the cell can be judged afresh */
    uint8_t test; /* enum wx_test */
    bool failed;
};

/* In order of row, then of variable; one at most for a cell. A zeroed one is empty and ready. */
struct wx_findings {
    struct wx_finding *of;
    size_t count, capacity;
};

void wx_findings_add(struct wx_findings *findings, struct wx_finding finding);
void wx_findings_release(struct wx_findings *findings);

/* Sorts findings that were added in any order, and keeps one for each cell. */
void wx_findings_settle(struct wx_findings *findings);

/* "failed", "suspect" or "note"; and "range", "outlier" and so on. */
const char *wx_finding_status(const struct wx_finding *finding);
const char *wx_finding_test(const struct wx_finding *finding);

/* A finding as the qc family holds it: "failed range 99.9". Reading sets all but its place. */
void wx_finding_print(const struct wx_finding *finding, struct buf *out);
bool wx_finding_parse(struct slice text, struct wx_finding *finding);

/* Runs every test. Failed values leave their series; `findings` is emptied first. */
void wx_qc_run(struct wx_record *record, const struct wx_thresholds *thresholds,
               struct arena *scratch, struct wx_findings *findings);

/* The reverse: puts the failed values and all marks back, so that the record is as it was.
 * Each series must have room for them, and marks that are all WX_PLAIN. */
void wx_qc_undo(struct wx_record *record, const struct wx_findings *findings);

#endif
