/* Recognising a file: from its first bytes to all that a parser needs to read any part of it. */
#ifndef WEATHER_SOURCE_H
#define WEATHER_SOURCE_H

#include "base/arena.h"
#include "weather/format.h"
#include "weather/station.h"
#include "weather/variable.h"

enum wx_units { WX_UNITS_UNSTATED, WX_UNITS_METRIC, WX_UNITS_US, WX_UNITS_TENTHS };
enum wx_date_order { WX_ORDER_UNSTATED, WX_DAY_FIRST, WX_MONTH_FIRST };

/* What the user says about files that do not say it themselves. */
struct wx_hints {
    bool has_format; /* try only `format`, an index among the formats */
    bool is_forced;  /* even if the header lacks the columns that it is recognised by */
    int format;
    const char *station, *station_prefix;
    enum wx_units units;
    enum wx_date_order date_order;
};

/* How a file's columns are laid out. Many files share one. */
struct wx_layout;

struct wx_source {
    const struct wx_layout *layout;
    struct wx_hints hints; /* only those that made a difference, and the format found */
    uint64_t rows_offset;  /* where the header ends */
    struct slice station;  /* as the preamble, the file's name or a hint gives it; may be empty */
    struct wx_facts facts; /* descriptions are of `station`; identity is of every station */
    const char *ignored;   /* names of the columns that are not loaded, or "" */
    bool has_year_first; /* in its first rows, so a date order matters only further on, if at all */
};

enum { WX_NEEDS_MORE = 1, WX_MAX_LINE_BYTES = 1 << 20 };

/* Recognises a file by `head`, its first bytes; `is_whole` says that there are no more to be had.
 * Returns WX_NEEDS_MORE if a longer head would settle a doubt. `out` lives in `arena`. Messages
 * name the cause and the option that would help, but not the file. */
int wx_source_recognise(const struct wx_formats *formats, const char *file_name, struct slice head,
                        bool is_whole, const struct wx_hints *hints, struct arena *arena,
                        struct wx_source *out, struct error *err);

/* A list of sources as bytes, for other processes of the same program. It leaves out what only
 * messages need. What is read borrows from `in`, and lives in `arena`. */
void wx_sources_write(struct buf *out, const struct wx_source *sources, size_t count);
struct wx_source *wx_sources_read(struct reader *in, struct arena *arena, size_t *count);

#endif
