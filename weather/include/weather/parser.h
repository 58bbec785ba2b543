/* Turns lines of text into runs: a station's rows, packed, to be assembled by weather/record.h. */
#ifndef WEATHER_PARSER_H
#define WEATHER_PARSER_H

#include "weather/source.h"

/* Bytes that must be readable before and after the text that is parsed. */
enum { WX_TEXT_PADDING = 64 };

/* A line, or one cell of it, that could not be read. Valid during the callback. */
struct wx_problem {
    uint64_t line; /* counted from 0 at the start of the block */
    const char *reason;
    struct slice text; /* the line */
    bool spoils_file;  /* another table starts here, so the rows after it cannot be trusted */
};

/* Where a parser's results go. */
struct wx_output {
    void *context;
    /* Returns room for a run of up to `size` bytes, and WX_TEXT_PADDING more that may be scribbled
     * on. */
    char *(*begin_run)(void *context, struct slice station, size_t size);
    void (*end_run)(void *context, size_t size);
    void (*problem)(void *context, const struct wx_problem *problem);
};

struct wx_line_counts {
    uint64_t lines;     /* all, with the preamble and blank ones */
    uint64_t rows;      /* read as observations */
    uint64_t described; /* read as stations of a catalogue */
    uint64_t ignored;   /* of a long format, for a variable that is not loaded */
    uint64_t set_aside; /* not understood */
    uint64_t unreadable[WX_VARIABLE_COUNT]; /* cells, in rows that were read */
};

/* A parser belongs to one thread. It borrows `formats`. */
struct wx_parser;
struct wx_parser *wx_parser_new(const struct wx_formats *formats);
void wx_parser_free(struct wx_parser *parser);

/* Parses a block of whole lines that lies at `offset` in a source. Each station in it gets one
 * run, which carries `source_index`. It adds to `counts`. */
void wx_parse(struct wx_parser *parser, const struct wx_source *source, uint32_t source_index,
              uint64_t offset, struct slice block, const struct wx_output *output,
              struct wx_line_counts *counts);

#endif
