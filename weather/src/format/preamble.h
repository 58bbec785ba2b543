/* What the lines above a header say about the station. */
#ifndef WEATHER_FORMAT_PREAMBLE_H
#define WEATHER_FORMAT_PREAMBLE_H

#include "format/layout.h"

/* Gives each role its text, in UTF-8 and in `arena`, or none. `fields` is scratch space. */
void preamble_read(struct slice text, const struct format *format, char separator,
                   struct fields *fields, struct arena *arena, struct slice values[ROLE_COUNT]);

/* A description as it is stored: a name in UTF-8, or a number in its plain form. Empty if `text`
 * is not a possible one. */
struct slice description_read(enum role role, struct slice text, struct arena *arena);

/* `text` in UTF-8: itself, or a copy in `arena`. */
struct slice text_in_utf8(struct slice text, struct arena *arena);

#endif
