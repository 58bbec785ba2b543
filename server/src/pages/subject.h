/* What the pages of a station share: which variable to show, and against which years. */
#ifndef SERVER_PAGES_SUBJECT_H
#define SERVER_PAGES_SUBJECT_H

#include "pages/ask.h"

struct subject {
    uint32_t choices; /* the station's variables that have monthly values, as bits */
    enum wx_variable_id id;
    const struct wx_variable *variable;
};

/* Reads the page's `vars`. Without it, takes a temperature or else rain. */
int subject_choose(struct page *page, struct subject *out, struct error *err);

/* Asks `normals` or `anomalies` on a standard base period. If that leaves any of `columns` blank,
 * asks again on the station's whole record. `prepare` adds other parameters, and may be NULL. */
struct ask *subject_ask_with_base(struct page *page, const char *operation, const char *columns,
                                  void (*prepare)(struct ask *ask, const void *context),
                                  const void *context);

/* Writes the notes of such an answer, saying in plain words if the period is not standard. */
void subject_show_base_notes(const struct ask *ask);

/* "1961-01-31" */
const char *subject_date(struct page *page, wx_day day);

/* The text of one of an answer's rules, or NULL. */
const char *subject_rule(const struct ask *ask, const char *name);

#endif
