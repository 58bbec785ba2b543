/* Words, flags and elements. Numbers that stand for something else, such as -9999, are left for
 * the assembler, which meets them anyway when it checks the range. */
#include "parse/state.h"

#include <fnmatch.h>
#include <stdio.h>

#include "format/names.h"
#include "parse/number.h"

enum word { WORD_NONE, WORD_MISSING, WORD_TRACE, WORD_REJECT };

/* The questions that the `words` memo answers, each for a slot. */
enum question { ASK_WORD, ASK_FLAG, ASK_ELEMENT };

typedef uint32_t answerer(const struct wx_parser *parser, int slot, const char *text);

static const struct variable_definition *definition_of(const struct wx_parser *parser, int slot)
{
    return &parser->format->variables[parser->layout.slots[slot].variable];
}

static bool matches_any(struct list patterns, const char *text)
{
    for (int i = 0; i < patterns.count; i++)
        if (fnmatch(patterns.items[i], text, 0) == 0)
            return true;
    return false;
}

static uint32_t answer_word(const struct wx_parser *parser, int slot, const char *text)
{
    static const char *const blanks[] = { "",    "na",   "n/a",  "#n/a", "<na>",
                                          "nan", "null", "none", "-",    "--" };
    if (matches_any(definition_of(parser, slot)->trace, text))
        return WORD_TRACE;
    if (matches_any(definition_of(parser, slot)->missing, text))
        return WORD_MISSING;
    for (size_t i = 0; i < COUNT_OF(blanks); i++)
        if (!strcasecmp(text, blanks[i]))
            return WORD_MISSING;
    return strcasecmp(text, "reject") ? WORD_NONE : WORD_REJECT;
}

static uint32_t answer_flag(const struct wx_parser *parser, int slot, const char *text)
{
    enum flag flag = 0;
    while (flag < FLAG_NONE && !matches_any(definition_of(parser, slot)->flags[flag], text))
        flag++;
    return flag;
}

static uint32_t answer_element(const struct wx_parser *parser, int slot, const char *text)
{
    struct name name = name_of(slice_from(text));
    while (slot < parser->layout.slot_count &&
           list_match(definition_of(parser, slot)->columns, name.text) < 0)
        slot++;
    return (uint32_t)slot;
}

static uint32_t ask(struct wx_parser *parser, enum question question, int slot, struct slice text)
{
    static answerer *const answerers[] = { answer_word, answer_flag, answer_element };
    bool is_short = text.size < MEMO_KEY_BYTES;
    struct memo_key key = memo_key_of(text.data, is_short ? text.size : 0);
    key.high |= (uint64_t)(question * WX_VARIABLE_COUNT + (unsigned)slot)
                << 48; /* the spare byte */
    uint32_t answer;
    if (is_short && memo_find(&parser->words, key, &answer))
        return answer;

    char terminated[MAX_NAME_BYTES];
    snprintf(terminated, sizeof terminated, "%.*s", SLICE_ARGS(slice_trim(text)));
    answer = answerers[question](parser, slot, terminated);
    if (is_short)
        memo_add(&parser->words, key, answer);
    return answer;
}

/* Two flag columns are judged together, as "M,Q". */
static enum flag read_flag(struct wx_parser *parser, const struct line *line, int slot)
{
    enum { MOST = 24 };
    const uint8_t *positions = parser->layout.slots[slot].flag_positions;
    if (!line_has(line, positions[0]) && !line_has(line, positions[1]))
        return FLAG_NONE;
    struct slice first = line_text(line, positions[0]), second = line_text(line, positions[1]);
    if (definition_of(parser, slot)->flag_columns.count == 1)
        return ask(parser, ASK_FLAG, slot, first);
    char both[2 * MOST + 1] = "";
    char *end = mempcpy(both, first.data, MIN(first.size, MOST));
    *end++ = ',';
    end = mempcpy(end, second.data, MIN(second.size, MOST));
    return ask(parser, ASK_FLAG, slot, slice_of(both, (size_t)(end - both)));
}

static bool read_text(struct wx_parser *parser, struct slice text, int slot, struct decimal *value,
                      enum wx_mark *mark)
{
    /* Words are short and few, and numbers that come this way mostly long and many. */
    bool is_wordy = text.size <= 4 && (text.data[0] < '0' || text.data[0] > '9');
    enum word word = is_wordy ? ask(parser, ASK_WORD, slot, text) : WORD_NONE;
    enum number_status status =
        word ? NUMBER_INVALID : number_read(text, parser->layout.decimal_mark, value);
    if (status == NUMBER_OK)
        return true;
    if (!is_wordy)
        word = ask(parser, ASK_WORD, slot, text);

    *value = (struct decimal){ 0, 0 };
    *mark = word == WORD_TRACE ? WX_TRACE : WX_REJECTED;
    if (word != WORD_NONE)
        return word != WORD_MISSING;

    const struct slot *column = &parser->layout.slots[slot];
    const char *name = wx_variables[column->variable].name;
    char subject[2 * sizeof column->title];
    snprintf(subject, sizeof subject, strcmp(name, column->title) ? "%s (%s)" : "%s", column->title,
             name);
    parser->counts->unreadable[column->variable]++;
    parser_report(
        parser,
        parser_blame(parser, subject, text,
                     status == NUMBER_AMBIGUOUS
                         ? "has either a decimal comma or a thousands mark; the value is left out"
                         : "is not a number; the value is left out"));
    return false;
}

bool cells_read(struct wx_parser *parser, const struct line *line, int slot, struct decimal *value,
                enum wx_mark *mark)
{
    static const enum wx_mark marks[] = {
        [FLAG_FAILED] = WX_AGENCY_FAILED,
        [FLAG_SUSPECT] = WX_AGENCY_SUSPECT,
        [FLAG_TRACE] = WX_TRACE,
        [FLAG_NONE] = WX_PLAIN,
    };
    int position = parser->layout.slots[slot].position;
    enum flag flag = line_has(line, position) ? read_flag(parser, line, slot) : FLAG_MISSING;
    if (flag == FLAG_MISSING)
        return false;
    *mark = marks[flag];
    cell number = line->cells[line_token(line, position)];
    *value = (struct decimal){ cell_digits(number), cell_tag(number) };
    return cell_tag(number) != CELL_TEXT ||
           read_text(parser, line_text(line, position), slot, value, mark);
}

int cells_element(struct wx_parser *parser, const struct line *line)
{
    int slot =
        (int)ask(parser, ASK_ELEMENT, 0, line_text(line, parser->layout.roles[ROLE_ELEMENT]));
    return slot < parser->layout.slot_count ? slot : -1;
}
