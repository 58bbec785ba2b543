#include "parse/state.h"

#include <ctype.h>

#include "format/header.h"
#include "format/preamble.h"

/* Such as </pre>, a rule of dashes or a code fence: nothing that anyone would miss. */
static bool is_decoration(struct slice text)
{
    text = slice_trim(text);
    for (size_t i = 0; i < text.size; i++)
        if (isdigit((unsigned char)text.data[i]))
            return false;
    return !text.size || strchr("<`-=#\x1a", text.data[0]);
}

/* Files that were joined end to end repeat their header, which is harmless only if it is the same
 * one and each row names its station. Returns whether the line is a header at all. */
static bool take_header(struct wx_parser *parser, struct slice text)
{
    const struct wx_layout *layout = &parser->layout;
    fields_split(&parser->fields, text, layout->separator);
    struct arena arena = { 0 };
    struct header header = header_of(parser->fields.of, parser->fields.count, &arena);
    bool is_header = false;
    for (size_t i = 0; i < parser->formats->count && !is_header; i++)
        is_header = header_score(&header, parser->formats->of[i], (int)i == layout->format) > 0;
    arena_release(&arena);

    if (is_header && (header_hash(&parser->fields) != layout->header_hash ||
                      !layout_has(layout, ROLE_STATION))) {
        struct wx_problem problem = { parser->line_number,
                                      "another table starts here; put each in a file of its own",
                                      text, .spoils_file = true };
        parser->output->problem(parser->output->context, &problem);
    }
    return is_header;
}

void general_set_aside(struct wx_parser *parser, const char *reason)
{
    struct slice text = parser_line(parser);
    if (take_header(parser, text) || is_decoration(text))
        return;
    parser->counts->set_aside++;
    parser_report(parser, reason);
}

/* A station's first row in the block describes it, where rows do that. */
static void describe_station(struct wx_parser *parser, const struct line *line, uint32_t index)
{
    struct run_station *station = &parser->grouper.stations[index];
    if (station->facts.size || !parser->rows_describe)
        return;
    struct wx_facts facts = { 0 };
    for (int role = 0; role < DESCRIPTION_COUNT; role++)
        facts.of[role] = description_read(role, line_text(line, parser->layout.roles[role]),
                                          &parser->grouper.arena);
    parser->id.size = 0;
    wx_facts_write(&parser->id, &facts);
    station->facts = arena_copy(&parser->grouper.arena, buf_slice(&parser->id));
}

/* Writes the slots from `first` up to `end` as the cells of a row, and returns its header. */
static uint32_t write_cells(struct wx_parser *parser, const struct line *line, int first, int end,
                            uint32_t *row)
{
    int64_t tails[WX_VARIABLE_COUNT];
    uint32_t slots = 0, words = ROW_HEADER_WORDS, tail_count = 0;
    for (int slot = first; slot < end; slot++) {
        struct decimal value;
        enum wx_mark mark;
        if (!cells_read(parser, line, slot, &value, &mark))
            continue;
        slots |= 1U << slot;
        if (mark == WX_PLAIN && cell_can_hold(value)) {
            row[words++] = cell_of((int32_t)value.digits, value.scale);
        } else {
            row[words++] = wide_cell_of(mark, value.scale);
            tails[tail_count++] = value.digits;
        }
    }
    for (uint32_t i = 0; i < tail_count; i++, words += 2)
        store_i64(row + words, tails[i]);
    return row_header_of(slots, words);
}

static const char *take_row(struct wx_parser *parser, const struct line *line)
{
    const struct wx_layout *layout = &parser->layout;
    if (line->field_count < layout->column_count || line->overflows)
        return parser_reason(parser, "it has %d field%s, but the header has %d", line->field_count,
                             line->field_count == 1 ? "" : "s", layout->column_count);
    if (line->field_count > layout->most_fields)
        return parser_reason(
            parser, "it has %d fields, but other lines have %d, so its values may have shifted",
            line->field_count, layout->most_fields);

    uint32_t station, *row = parser->grouper.tail.words;
    bool is_catalogue = parser->format->rows == ROWS_STATIONS;
    const char *fault = keys_read_station(parser, line, &station);
    if (fault || (!is_catalogue && (fault = keys_read_stamp(parser, line, &row[0]))))
        return fault;

    bool is_long = layout_has(layout, ROLE_ELEMENT);
    int first = is_long ? cells_element(parser, line) : 0;
    if (first < 0) {
        parser->counts->ignored++;
        return NULL;
    }
    describe_station(parser, line, station);
    if (is_catalogue) {
        parser->counts->described++;
        return NULL;
    }
    row[1] = write_cells(parser, line, first, is_long ? first + 1 : layout->slot_count, row);
    grouper_keep_row(&parser->grouper.tail, station, row_words(row[1]));
    parser->counts->rows++;
    return NULL;
}

void general_take_line(struct wx_parser *parser, const struct line *line)
{
    const char *fault = line->filled || line->overflows ? take_row(parser, line) : NULL;
    if (fault)
        general_set_aside(parser, fault);
}
