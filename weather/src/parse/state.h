/* The parser's parts, and what they share.
 *
 *   parser.c   cuts a block into lines, by the tokenizer or by libcsv
 *   plain.c    turns the usual line into a row in a few dozen instructions, or declines
 *   general.c  turns any line into a row, or sets it aside
 *   keys.c     reads a line's station and time, and leaves memos for plain.c to find
 *   cells.c    reads values and flags
 */
#ifndef WEATHER_PARSE_STATE_H
#define WEATHER_PARSE_STATE_H

#include "format/layout.h"
#include "parse/grouper.h"
#include "parse/key_memos.h"
#include "parse/tokens.h"

/* A line's tokens, from either source. WX_TEXT_PADDING bytes after each can be read. */
struct line {
    const char *text;
    const struct span *spans;
    const cell *cells;
    uint64_t filled; /* a bit for each position that has a token */
    int field_count;
    bool overflows; /* there is a token past the header's last column */
};

/* What plain.c has learnt of one of the tokenizer's lines. */
struct batch_line {
    uint64_t filled;
    int64_t station, stamp; /* or NOT_RECALLED */
    uint32_t first_token;
    uint8_t field_count;
    bool is_plain; /* it has the right fields, and all its keys */
};

struct wx_parser {
    const struct wx_formats *formats;
    struct wx_layout layout; /* of the last block; the memos hold for as long as it does */
    const struct format *format;
    uint64_t value_positions;
    bool rows_describe; /* they give the name or place of their station */
    bool may_be_plain;  /* the format needs nothing that only general.c does */

    struct key_memos keys;
    struct memo words; /* slot and text -> what a word, a flag or an element means */

    /* Of the block in hand. */
    const struct wx_source *source;
    const struct wx_output *output;
    struct wx_line_counts *counts;
    uint32_t only_station; /* where the lines name none */
    struct grouper grouper;

    /* For finding a line's text, which only a problem needs. */
    uint64_t line_number, cursor_number;
    struct slice cursor;

    struct tokens tokens;
    struct batch_line lines[BATCH_BYTES];
    struct fields fields;
    struct buf field_text, id;
    char reason[256];
};

static inline bool line_has(const struct line *line, int position)
{
    return line->filled >> position & 1;
}

/* The token at a position that has one. */
static inline size_t line_token(const struct line *line, int position)
{
    return (size_t)__builtin_popcountll(line->filled & ((UINT64_C(1) << position) - 1));
}

static inline struct slice line_text(const struct line *line, int position)
{
    if (!line_has(line, position))
        return slice_of(line->text, 0);
    struct span span = line->spans[line_token(line, position)];
    return slice_of(line->text + span.start, span.end - span.start);
}

/* ---- parser.c ---- */

/* Words a reason, which lasts until the next. */
const char *parser_reason(struct wx_parser *parser, const char *format, ...) PRINTF_LIKE(2, 3);
/* The same, as "SUBJECT 'TEXT' FAULT". */
const char *parser_blame(struct wx_parser *parser, const char *subject, struct slice text,
                         const char *fault);
/* The text of the line in hand. */
struct slice parser_line(struct wx_parser *parser);
/* Reports a problem with the line in hand. */
void parser_report(struct wx_parser *parser, const char *reason);

/* ---- plain.c ---- */

/* Takes the lines that the tokenizer found in `text`, up to any with too many fields for it.
 * Returns how many that is. */
size_t plain_take_lines(struct wx_parser *parser, const char *text);

/* ---- general.c ---- */

void general_take_line(struct wx_parser *parser, const struct line *line);
void general_set_aside(struct wx_parser *parser, const char *reason);

/* ---- keys.c: each returns NULL, or why the line cannot be read ---- */

const char *keys_read_station(struct wx_parser *parser, const struct line *line, uint32_t *station);
const char *keys_read_stamp(struct wx_parser *parser, const struct line *line, wx_stamp *stamp);

/* ---- cells.c ---- */

/* Returns whether the slot has a value, with its mark. An unreadable one is reported. */
bool cells_read(struct wx_parser *parser, const struct line *line, int slot, struct decimal *value,
                enum wx_mark *mark);

/* In a long format, the slot that the line gives, or -1 if its variable is not loaded. */
int cells_element(struct wx_parser *parser, const struct line *line);

#endif
