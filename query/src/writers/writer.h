/* What the writers share. Each begins with a `struct writer`. */
#ifndef QUERY_WRITERS_WRITER_H
#define QUERY_WRITERS_WRITER_H

#include "query/text.h"
#include "query/writer.h"
#include "writers/number.h"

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
    char *end = number_put(buf_reserve(out, DECIMAL_TEXT_BYTES), number);
    out->size = (size_t)(end - out->data);
}

/* For a row written through a pointer into reserved room: adds text at `at` by one of the
 * functions of text.h, and returns its end, with `room_bytes` reserved again after it. */
static inline char *writer_put_text(struct buf *out, const char *at, struct slice text,
                                    void (*add)(struct buf *, struct slice), size_t room_bytes)
{
    out->size = (size_t)(at - out->data);
    add(out, text);
    return buf_reserve(out, room_bytes);
}

/* "mean_temp" as "Mean temp" */
const char *writer_heading(const char *name, struct arena *arena);

#endif
