/* Lines and their fields, read the general way: by libcsv. A record never spans lines, so that a
 * stray quote costs one line and any block of lines can be read alone. */
#ifndef WEATHER_PARSE_LINES_H
#define WEATHER_PARSE_LINES_H

#include <csv.h>

#include "base/buf.h"

enum { MAX_COLUMNS = 1024 };

/* As a separator, any run of spaces. */
#define SEPARATOR_SPACES ' '

/* Returns the first line of `rest` and moves past its end, which is LF, CR LF or CR. */
struct slice line_cut(struct slice *rest);

/* A zeroed `struct fields` is ready. */
struct fields {
    struct slice of[MAX_COLUMNS]; /* unquoted and trimmed; valid until the next split */
    int count;                    /* may exceed MAX_COLUMNS; the rest are dropped */
    struct buf text;
    struct csv_parser csv;
    char separator; /* 0 until `csv` is initialised */
};

/* Returns false if a quote is left open. */
bool fields_split(struct fields *fields, struct slice line, char separator);
void fields_release(struct fields *fields);

#endif
