#include "parse/state.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/cpu.h"
#include "weather/text.h"

enum { MAX_FIELD_BYTES = 512, QUOTED_BYTES = 40 };

struct wx_parser *wx_parser_new(const struct wx_formats *formats)
{
    struct wx_parser *parser = xcalloc(1, sizeof *parser);
    parser->formats = formats;
    memo_init(&parser->keys.stations);
    memo_init(&parser->keys.months);
    memo_init(&parser->keys.clocks);
    memo_init(&parser->words);
    grouper_init(&parser->grouper);
    return parser;
}

void wx_parser_free(struct wx_parser *parser)
{
    if (!parser)
        return;
    memo_release(&parser->keys.stations);
    memo_release(&parser->keys.months);
    memo_release(&parser->keys.clocks);
    memo_release(&parser->words);
    grouper_release(&parser->grouper);
    fields_release(&parser->fields);
    buf_release(&parser->field_text);
    buf_release(&parser->id);
    free(parser);
}

const char *parser_reason(struct wx_parser *parser, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(parser->reason, sizeof parser->reason, format, args);
    va_end(args);
    return parser->reason;
}

const char *parser_blame(struct wx_parser *parser, const char *subject, struct slice text,
                         const char *fault)
{
    text = slice_trim(text);
    return parser_reason(parser, "%s '%.*s%s' %s", subject, (int)MIN(text.size, QUOTED_BYTES),
                         text.data, text.size > QUOTED_BYTES ? "..." : "", fault);
}

struct slice parser_line(struct wx_parser *parser)
{
    for (; parser->cursor_number < parser->line_number; parser->cursor_number++)
        line_cut(&parser->cursor);
    struct slice rest = parser->cursor;
    return line_cut(&rest);
}

void parser_report(struct wx_parser *parser, const char *reason)
{
    struct wx_problem problem = { parser->line_number, reason, parser_line(parser), false };
    parser->output->problem(parser->output->context, &problem);
}

static void adopt_layout(struct wx_parser *parser, const struct wx_layout *layout)
{
    if (slice_equal(slice_of(layout, sizeof *layout), slice_of(&parser->layout, sizeof *layout)))
        return;
    memcpy(&parser->layout, layout, sizeof *layout);
    parser->format = parser->formats->of[layout->format];
    memo_clear(&parser->keys.months);
    memo_clear(&parser->keys.clocks);
    memo_clear(&parser->words);
    parser->keys.shape = (struct date_shape){ 0 };

    bool has_flags = false;
    parser->value_positions = 0;
    for (const struct slot *slot = layout->slots; slot < layout->slots + layout->slot_count;
         slot++) {
        parser->value_positions |= UINT64_C(1) << slot->position;
        has_flags |= slot->flag_positions[0] != NOWHERE || slot->flag_positions[1] != NOWHERE;
    }
    parser->rows_describe = false;
    for (int role = 0; role < DESCRIPTION_COUNT; role++)
        parser->rows_describe |= layout_has(layout, role);
    parser->may_be_plain = !has_flags && !parser->rows_describe && layout_has(layout, ROLE_DATE) &&
                           !layout_has(layout, ROLE_ELEMENT) && !layout_has(layout, ROLE_MINUTE);
}

/* Takes a line that the tokenizer cannot, by making tokens of what libcsv finds in it. */
static void take_irregular_line(struct wx_parser *parser, struct slice text, bool is_terminated)
{
    const struct wx_layout *layout = &parser->layout;
    const struct fields *fields = &parser->fields;
    if (!fields_split(&parser->fields, text, layout->separator)) {
        general_set_aside(parser, "a quote is not closed");
        return;
    }

    struct span spans[MAX_POSITIONS];
    cell cells[MAX_POSITIONS];
    struct line line = { .spans = spans, .cells = cells, .field_count = fields->count };
    struct buf *copy = &parser->field_text;
    copy->size = 0;
    line.text = buf_reserve(copy, MAX_POSITIONS * MAX_FIELD_BYTES + WX_TEXT_PADDING);
    for (int position = 0, token = 0; position < layout->position_count; position++) {
        struct slice field = layout_field(layout, fields, position);
        if (!field.size)
            continue;
        spans[token].start = (uint16_t)copy->size;
        buf_append(copy, field.data, MIN(field.size, MAX_FIELD_BYTES));
        spans[token].end = (uint16_t)copy->size;
        cells[token++] = CELL_TEXT;
        line.filled |= UINT64_C(1) << position;
    }
    memset(copy->data + copy->size, 0, WX_TEXT_PADDING);
    for (int column = layout->column_count; column < MIN(fields->count, MAX_COLUMNS); column++)
        line.overflows |= fields->of[column].size > 0;

    /* Where rows end with a separator, a last value without one may have lost digits. */
    if (line.filled && !is_terminated &&
        fields->count < MAX(layout->usual_fields, layout->column_count))
        general_set_aside(parser, "the file is cut off in the middle of this line");
    else
        general_take_line(parser, &line);
}

/* Takes as many plain lines as one batch holds, and returns their size. */
static size_t take_plain_lines(struct wx_parser *parser, struct slice text)
{
    const struct wx_layout *layout = &parser->layout;
    if (layout_is_wide(layout))
        return 0;
    void (*read)(struct slice, char, char, struct tokens *) = tokens_read_portable;
#if CPU_X86
    if (cpu_has_avx2())
        read = tokens_read_avx2;
#endif
    read(text, layout->separator, layout->decimal_mark == ',' ? ',' : '.', &parser->tokens);
    grouper_reserve(&parser->grouper, parser->tokens.line_count);
    if (plain_take_lines(parser, text.data) < parser->tokens.line_count) {
        parser_line(parser);
        return (size_t)(parser->cursor.data - text.data);
    }
    size_t size = parser->tokens.text_bytes;
    return size + (size && slice_starts_with(slice_skip(text, size - 1), SLICE("\r\n")));
}

void wx_parse(struct wx_parser *parser, const struct wx_source *source, uint32_t source_index,
              uint64_t offset, struct slice block, const struct wx_output *output,
              struct wx_line_counts *counts)
{
    adopt_layout(parser, source->layout);
    parser->source = source;
    parser->output = output;
    parser->counts = counts;
    parser->line_number = 0;
    memo_clear(&parser->keys.stations);
    if (!layout_has(source->layout, ROLE_STATION))
        parser->only_station = grouper_station(&parser->grouper, source->station);

    struct slice rest = offset == 0 ? wx_text_skip_bom(block) : block;
    for (; rest.size && offset + (block.size - rest.size) < source->rows_offset;
         parser->line_number++)
        line_cut(&rest);

    while (rest.size) {
        parser->cursor = rest;
        parser->cursor_number = parser->line_number;
        size_t taken = take_plain_lines(parser, rest);
        if (taken) {
            rest = slice_skip(rest, taken);
            continue;
        }
        size_t before = rest.size;
        struct slice line = line_cut(&rest);
        grouper_reserve(&parser->grouper, 1);
        take_irregular_line(parser, line, line.size < before);
        parser->line_number++;
    }
    counts->lines += parser->line_number;
    grouper_flush(&parser->grouper, source_index, output);
}
