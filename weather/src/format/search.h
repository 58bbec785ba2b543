/* Finding a file's header, and the format that it belongs to. */
#ifndef WEATHER_FORMAT_SEARCH_H
#define WEATHER_FORMAT_SEARCH_H

#include "format/header.h"

struct found_header {
    int format;
    int field_count; /* of the header's line, with any empty ones at its end */
    char separator;
    struct header header;
    uint64_t hash;
    struct slice preamble, rows; /* the text on either side */
};

/* Searches the first lines of `text`. Returns 0, WX_NEEDS_MORE if it ran out and more are to be
 * had, or an error that shows the columns seen. `fields` is scratch space. */
int header_search(const struct wx_formats *formats, const struct wx_hints *hints, struct slice text,
                  bool is_whole, struct fields *fields, struct arena *arena,
                  struct found_header *out, struct error *err);

#endif
