/* Users' text stays text. Each function appends it in a form that its reader cannot take for
 * markup, a formula or a terminal command. Bytes that are not UTF-8 come out as \xNN. */
#ifndef QUERY_TEXT_H
#define QUERY_TEXT_H

#include "base/arena.h"
#include "base/buf.h"

/* Returns the columns that it takes. Control characters come out as \xNN. */
size_t query_add_terminal(struct buf *out, struct slice text);

/* One field, quoted if need be. An apostrophe goes before what a spreadsheet would compute. */
void query_add_csv(struct buf *out, struct slice text);

/* A string, with its quotes. */
void query_add_json(struct buf *out, struct slice text);

/* For an element's content, or a quoted attribute. */
void query_add_html(struct buf *out, struct slice text);

/* The form in which names are compared: no case, no accents, and single spaces between words. */
const char *query_fold(const char *text, struct arena *arena);

#endif
