/* Which rows of a stored station must be written again. A station is always recomputed whole, and
 * never adjusted by a delta; this only saves writing what came out the same. */
#ifndef JOBS_LOAD_CHANGES_H
#define JOBS_LOAD_CHANGES_H

#include "weather/summary.h"

struct changes {
    uint8_t *rows;             /* a byte for each row of the record */
    uint8_t *months;           /* a byte for each month since WX_FIRST_YEAR */
    int first_year, last_year; /* that have such a month; the first is the later if none has */
};

/* Adds the rows whose findings differ. `moved_to` gives each old row's new place. */
void changes_compare_findings(struct changes *changes, const struct wx_findings *old,
                              const uint32_t *moved_to, const struct wx_findings *new);

/* Marks every month whose values a changed row can reach, or with `all`, any row. */
void changes_find_months(struct changes *changes, const struct wx_record *record, bool all,
                         struct arena *arena);

/* A byte for each row of a summary, set if it lies in such a month, or holds one. */
uint8_t *changes_in_summary(const struct changes *changes, enum wx_period period,
                            const struct wx_summary *summary, struct arena *arena);

#endif
