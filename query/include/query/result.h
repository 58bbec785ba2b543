/* What an operation answers: a table of streamed rows, any further tables, the rules that were
 * applied, and notes. The operation writes it once, and a sink gives it a form.
 *
 *     query_table(result, "rows", NULL, columns, COUNT_OF(columns));
 *     while (...)
 *         TRY(query_row(result, (struct query_cell[]){ query_text(id), query_real(x, 2) }, err));
 *     query_rule(result, "period", "%d-%d", first, last);
 *
 * Find every fault in the request before the first table: until then, a web client can still be
 * sent a proper status. */
#ifndef QUERY_RESULT_H
#define QUERY_RESULT_H

#include "base/arena.h"
#include "base/decimal.h"
#include "weather/variable.h"

enum query_type { QUERY_TEXT, QUERY_NUMBER, QUERY_TIME /* text, in ISO 8601 */ };

struct query_column {
    const char *name;
    enum query_type type;
    const char *unit; /* may be NULL */
};

/* A zeroed cell is missing. A column of text may hold numbers, as `month` holds 1 to 12. */
struct query_cell {
    enum { QUERY_CELL_MISSING, QUERY_CELL_TEXT, QUERY_CELL_NUMBER } kind;
    union {
        struct slice text;
        struct decimal number;
    };
};

#define QUERY_NO_CELL ((struct query_cell){ .kind = QUERY_CELL_MISSING })
/* Stands for a missing wx_value. */
#define QUERY_MISSING INT64_MIN

static inline struct query_cell query_slice(struct slice text)
{
    return (struct query_cell){ QUERY_CELL_TEXT, .text = text };
}

static inline struct query_cell query_slice_or_missing(struct slice text)
{
    return text.size ? query_slice(text) : QUERY_NO_CELL;
}

/* NULL is missing. */
static inline struct query_cell query_text(const char *text)
{
    return text ? query_slice(slice_from(text)) : QUERY_NO_CELL;
}

static inline struct query_cell query_decimal(struct decimal number)
{
    return (struct query_cell){ QUERY_CELL_NUMBER, .number = number };
}

static inline struct query_cell query_integer(int64_t number)
{
    return query_decimal((struct decimal){ number, 0 });
}

static inline struct query_cell query_value(wx_value value)
{
    return value == QUERY_MISSING ? QUERY_NO_CELL
                                  : query_decimal((struct decimal){ value, WX_SCALE });
}

/* Rounded to at most DECIMAL_MAX_SCALE decimals. What is not finite is missing. */
struct query_cell query_real(double number, int decimals);

struct query_table {
    const char *name, *title;
    const struct query_column *columns;
    size_t column_count;
};

/* A rule, or a note, which has no name. */
struct query_remark {
    const char *name, *text;
    struct query_remark *next;
};

/* Receives each table, then its rows, and last the remarks. A table lasts until `end`; cells last
 * only for the call. A failure of `row` stops the operation. */
struct query_sink {
    void (*table)(struct query_sink *sink, const struct query_table *table);
    int (*row)(struct query_sink *sink, const struct query_cell *cells, struct error *err);
    int (*end)(struct query_sink *sink, const struct query_remark *remarks, struct error *err);
};

/* Set the first two members, and zero the rest. */
struct query_result {
    struct query_sink *sink;
    struct arena *arena;
    struct query_remark *remarks, *last_remark;
};

/* Begins a table. The first is named "rows", and is all that CSV holds. Each later one, such as
 * "models", is a member of the JSON object, and is shown under its `title` in a terminal or a page.
 * A terminal leaves out a later table that has no title.
 * The columns are copied, but not their strings. */
void query_table(struct query_result *result, const char *name, const char *title,
                 const struct query_column *columns, size_t count);

/* Adds a row, of one cell for each column. Fails when nobody is reading any more. */
static inline int query_row(struct query_result *result, const struct query_cell *cells,
                            struct error *err)
{
    return result->sink->row(result->sink, cells, err);
}

/* A rule says how the answer was made, and is a member of JSON's `rules`. A note says what the
 * reader should know, such as why a value is blank. Either may come at any time. */
void query_rule(struct query_result *result, const char *name, const char *format, ...)
    PRINTF_LIKE(3, 4);
void query_note(struct query_result *result, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
