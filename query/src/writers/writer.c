#include "writers/writer.h"

#include <ctype.h>

struct query_sink *query_writer_new(enum query_format format, struct query_output *output,
                                    struct arena *arena)
{
    static const struct writer_kind *const kinds[] = {
        [QUERY_FORMAT_TABLE] = &writer_table,
        [QUERY_FORMAT_CSV] = &writer_csv,
        [QUERY_FORMAT_JSON] = &writer_json,
        [QUERY_FORMAT_HTML] = &writer_html,
    };
    struct writer *writer = arena_calloc(arena, 1, kinds[format]->bytes);
    *writer = (struct writer){ .sink = kinds[format]->sink, .output = output, .arena = arena };
    return &writer->sink;
}

const char *writer_heading(const char *name, struct arena *arena)
{
    char *heading = arena_printf(arena, "%s", name);
    for (char *at = heading; (at = strchr(at, '_'));)
        *at = ' ';
    heading[0] = (char)toupper((unsigned char)heading[0]);
    return heading;
}
