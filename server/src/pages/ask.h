/* Pages put their questions to the same operations as the API, and keep the answers to draw from.
 * Everything here lives in the page's arena. */
#ifndef SERVER_PAGES_ASK_H
#define SERVER_PAGES_ASK_H

#include "pages/page.h"

struct answer_table {
    struct query_table head;
    struct query_cell **rows; /* those that were kept */
    size_t row_count, total_rows, capacity;
    struct answer_table *next;
};

/* A question, and then its answer. */
struct ask {
    struct query_sink sink;
    struct page *page;
    const struct query_operation *operation;
    struct args args;
    const char *url;        /* of the same question in the API */
    size_t skipped, wanted; /* the rows to keep of each table; all, to begin with */

    int rc;
    struct error err;
    struct answer_table *tables, *last_table;
    const struct query_remark *remarks;
};

struct ask *ask_new(struct page *page, const struct query_operation *operation);
/* Asks a listed operation about the page's station, if it has one. */
struct ask *ask_about(struct page *page, const char *operation);

/* A NULL value is left out. A bad one makes the question fail. */
void ask_set(struct ask *ask, const char *name, const char *value);
/* Passes on the page's own parameters of these names, which commas separate. */
void ask_forward(struct ask *ask, const char *names);
/* Keeps only the rows that the page's parameter `page` selects. */
void ask_for_one_page(struct ask *ask);

/* Both return whether there is an answer. If there is none, the second says why in the page, and
 * sets the status if the request or the server is at fault. */
bool ask_quietly(struct ask *ask);
bool ask_run(struct ask *ask);

/* NULL if there is no such table. */
const struct answer_table *answer_table(const struct ask *ask, const char *name);
/* Missing if there is no such row or column. */
struct query_cell answer_cell(const struct answer_table *table, size_t row, const char *column);
/* NAN if the cell is not a number. */
double answer_number(const struct answer_table *table, size_t row, const char *column);

/* Writes these columns of a table, which commas separate, or with NULL all of them. */
void answer_show(struct page *page, const struct answer_table *table, const char *columns);
void answer_show_notes(const struct ask *ask);
/* Writes the rules, folded away, and links to the answer as CSV and JSON. */
void answer_show_sources(const struct ask *ask, const char *file_stem);
/* Writes the place for a chart, with the answer as JSON. `kind` is one that main.js knows. */
void answer_show_chart(const struct ask *ask, const char *kind, const char *description);

#endif
