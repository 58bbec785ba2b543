/* Numbers as people write them: with either decimal mark, and perhaps thousands marks. */
#ifndef WEATHER_PARSE_NUMBER_H
#define WEATHER_PARSE_NUMBER_H

#include "base/decimal.h"

enum number_status { NUMBER_OK, NUMBER_INVALID, NUMBER_AMBIGUOUS };

/* `file_mark` is the file's decimal mark, or 0 if that is unknown. It matters only to a text such
 * as 1,013 or 1.013, which reads both ways. With no mark known, 1,013 is ambiguous. */
enum number_status number_read(struct slice text, char file_mark, struct decimal *out);

/* A whole number of zero or more, even if a spreadsheet has made it 1200.0 or 1,200. */
bool number_read_whole(struct slice text, int64_t *out);

/* The decimal mark that `text` proves its file to use, or 0. */
char number_proves_mark(struct slice text);

#endif
