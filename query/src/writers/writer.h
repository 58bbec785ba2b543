/* What the writers share. Each begins with a `struct writer`. */
#ifndef QUERY_WRITERS_WRITER_H
#define QUERY_WRITERS_WRITER_H

#include "query/text.h"
#include "query/writer.h"

struct writer {
    struct query_sink sink;
    struct query_output *output;
    struct arena *arena;
    const struct query_table *table; /* the current one, or NULL before the first */
};

/* How to make a writer: its size, for a zeroed allocation, and its functions. */
struct writer_kind {
    size_t bytes;
    struct query_sink sink;
};

extern const struct writer_kind writer_table, writer_csv, writer_json, writer_html;

static inline int writer_end_row(const struct writer *writer, struct error *err)
{
    struct query_output *output = writer->output;
    if (output->text.size < output->drain_bytes || !output->drain)
        return 0;
    return output->drain(output, err);
}

static inline void writer_add_number(struct buf *out, struct decimal number)
{
    char *room = buf_reserve(out, DECIMAL_TEXT_BYTES);
    out->size += decimal_print(number, room);
}

/* "mean_temp" as "Mean temp" */
const char *writer_heading(const char *name, struct arena *arena);

#endif
