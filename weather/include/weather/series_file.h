/* A monthly series as a file: lines of `1961-01,23.45`, in any order. Like text.h, which it uses,
 * this is not for `isobar` itself. */
#ifndef WEATHER_SERIES_FILE_H
#define WEATHER_SERIES_FILE_H

#include "base/arena.h"
#include "weather/series.h"

enum { WX_SERIES_FILE_BYTES = 4 << 20 };

/* A month that is left out, empty or NA is missing. A header may name the columns `month` (or
 * `time` or `date`) and `value`; without the latter, one column alone must follow the month. Any
 * line that cannot be read fails with ERR_INPUT and its number. */
int wx_series_parse(struct slice bytes, struct arena *arena, struct wx_series *out,
                    struct error *err);

#endif
