/* The sinks that write a result as text. Memory stays flat however many rows pass. */
#ifndef QUERY_WRITER_H
#define QUERY_WRITER_H

#include "base/buf.h"
#include "query/result.h"

/* HTML is a fragment for a page. */
enum query_format { QUERY_FORMAT_TABLE, QUERY_FORMAT_CSV, QUERY_FORMAT_JSON, QUERY_FORMAT_HTML };

/* Where the text goes. The writer appends to `text`, and calls `drain`, unless it is NULL, after a
 * row that leaves `drain_bytes` or more there. What is left at the end is the caller's. */
struct query_output {
    struct buf text;
    size_t drain_bytes;
    int (*drain)(struct query_output *output, struct error *err);
};

/* The sink lives in the arena. CSV leaves out the remarks, and every table but the first. */
struct query_sink *query_writer_new(enum query_format format, struct query_output *output,
                                    struct arena *arena);

#endif
