#include "weather/series_file.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "base/memory.h"
#include "parse/lines.h"
#include "parse/number.h"
#include "weather/text.h"

enum { FIRST_MONTH = WX_FIRST_YEAR * 12, MONTH_COUNT = (WX_LAST_YEAR + 1) * 12 - FIRST_MONTH };

struct series_reader {
    struct fields fields;
    char separator, decimal_mark;
    int month_column, column_count;
    int value_column; /* -1 if the header leaves a choice */
    int first, end;   /* of the months seen, from FIRST_MONTH */
    struct {
        int line; /* 0 if no line gives the month */
        double value;
    } months[MONTH_COUNT];
};

static bool is_one_of(struct slice text, const char *words)
{
    for (struct slice rest = slice_from(words); rest.size;) {
        struct slice word = slice_cut(&rest, ' ');
        if (word.size == text.size && !strncasecmp(word.data, text.data, text.size))
            return true;
    }
    return false;
}

static int take_digits(struct slice *text, int *value)
{
    int count = 0;
    for (*value = 0; count < 4 && text->size && isdigit((unsigned char)*text->data); count++) {
        *value = *value * 10 + (*text->data - '0');
        *text = slice_skip(*text, 1);
    }
    return count;
}

/* The month number of 1961-01, 01/1961 or any date that begins with its year; or else -1. */
static int read_month(struct slice text)
{
    int first = 0, second = 0;
    bool year_first = take_digits(&text, &first) == 4;
    if (!text.size || !strchr("-/.", *text.data))
        return -1;
    char mark = *text.data;
    text = slice_skip(text, 1);
    int second_digits = take_digits(&text, &second);
    struct wx_date date = { year_first ? first : second, year_first ? second : first, 1 };
    bool whole_date = year_first && text.size && *text.data == mark;
    /* A spreadsheet would make 1961.10 into 1961.1. */
    if (!wx_date_valid(date) || (text.size && !whole_date) || (mark == '.' && second_digits < 2))
        return -1;
    return wx_month_number(date.year, date.month);
}

/* Takes the columns from the line, if it names them. */
static void read_header(struct series_reader *reader)
{
    const struct fields *fields = &reader->fields;
    int count = MIN(fields->count, MAX_COLUMNS);
    while (count > 0 && !fields->of[count - 1].size)
        count--;
    for (int i = 0; count >= 2 && i < count; i++) {
        if (is_one_of(fields->of[i], "month time date")) {
            reader->column_count = count;
            reader->month_column = i;
            reader->value_column = i == count - 2 ? i + 1 : count == 2 ? 0 : -1;
            for (int j = 0; j < count; j++)
                if (is_one_of(fields->of[j], "value"))
                    reader->value_column = j;
        }
    }
}

static struct slice field(const struct series_reader *reader, int column)
{
    return column < reader->fields.count ? slice_trim(reader->fields.of[column]) : SLICE("");
}

static int read_value(const struct series_reader *reader, double *out, struct error *err)
{
    struct slice text = field(reader, reader->value_column);
    struct decimal number;
    *out = NAN;
    if (!text.size || is_one_of(text, "NA N/A #N/A NaN null"))
        return 0;
    enum number_status status = number_read(text, reader->decimal_mark, &number);
    if (status != NUMBER_OK)
        return error_set(err, ERR_INPUT, "'%.*s' %s", SLICE_ARGS(text),
                         status == NUMBER_AMBIGUOUS ? "could have a decimal or a thousands mark"
                                                    : "is not a number");
    *out = decimal_to_double(number);
    if (*out == -99.9 || *out == -99.99 || *out == -999 || *out == -999.9 || *out == -9999)
        return error_set(err, ERR_INPUT, "'%.*s' is a code for missing; leave the value empty",
                         SLICE_ARGS(text));
    return 0;
}

static int read_row(struct series_reader *reader, int line, struct error *err)
{
    if (reader->value_column < 0)
        return error_set(err, ERR_INPUT, "several columns could hold the values; name one 'value'");
    struct slice text = field(reader, reader->month_column);
    int month = read_month(text);
    if (month < 0)
        return error_set(err, ERR_INPUT, "'%.*s' is not a month such as 1961-01", SLICE_ARGS(text));
    for (int i = reader->column_count; i < MIN(reader->fields.count, MAX_COLUMNS); i++)
        if (field(reader, i).size)
            return error_set(err, ERR_INPUT, "it has more than %d fields", reader->column_count);
    int place = month - FIRST_MONTH;
    if (reader->months[place].line)
        return error_set(err, ERR_INPUT, "line %d has given %04d-%02d already",
                         reader->months[place].line, month / 12, month % 12 + 1);
    reader->months[place].line = line;
    reader->first = MIN(reader->first, place);
    reader->end = MAX(reader->end, place + 1);
    return read_value(reader, &reader->months[place].value, err);
}

static bool is_blank(const struct series_reader *reader)
{
    for (int i = 0; i < MIN(reader->fields.count, MAX_COLUMNS); i++)
        if (field(reader, i).size)
            return false;
    return true;
}

/* Whatever comes before the first line that begins like a month is a title or the header. */
static int read_lines(struct series_reader *reader, struct slice text, struct error *err)
{
    for (int line = 1; text.size; line++) {
        struct slice bytes = line_cut(&text);
        bool closed = fields_split(&reader->fields, bytes, reader->separator);
        struct slice month = field(reader, reader->month_column);
        if (is_blank(reader) || slice_starts_with(bytes, SLICE("#")))
            continue;
        if (!reader->end && !(month.size && isdigit((unsigned char)*month.data)))
            read_header(reader);
        else if (!closed)
            return error_set(err, ERR_INPUT, "line %d: a quote is left open", line);
        else if (read_row(reader, line, err) < 0)
            return error_prefix(err, ERR_INPUT, "line %d", line);
    }
    return reader->end ? 0 : error_set(err, ERR_INPUT, "it has no lines such as 1961-01,23.45");
}

/* The separator is one that most lines have, a comma least of all. The decimal mark is what any
 * value proves. */
static void find_marks(struct series_reader *reader, struct slice text)
{
    reader->separator = SEPARATOR_SPACES;
    for (const char *mark = ",|;\t"; *mark; mark++) {
        int balance = 0;
        for (struct slice rest = text; rest.size;) {
            struct slice line = line_cut(&rest);
            balance += !line.size ? 0 : memchr(line.data, *mark, line.size) ? 1 : -1;
        }
        if (balance > 0)
            reader->separator = *mark;
    }
    while (text.size && !reader->decimal_mark) {
        fields_split(&reader->fields, line_cut(&text), reader->separator);
        for (int i = 1; i < MIN(reader->fields.count, MAX_COLUMNS) && !reader->decimal_mark; i++)
            if (read_month(field(reader, i - 1)) >= 0)
                reader->decimal_mark = number_proves_mark(field(reader, i));
    }
}

int wx_series_parse(struct slice bytes, struct arena *arena, struct wx_series *out,
                    struct error *err)
{
    struct buf utf8 = { 0 };
    wx_text_to_utf8(bytes, &utf8);
    struct slice text = wx_text_skip_bom(buf_slice(&utf8));

    struct series_reader *reader = xcalloc(1, sizeof *reader);
    reader->value_column = 1;
    reader->column_count = 2;
    reader->first = MONTH_COUNT;
    find_marks(reader, text);
    int rc = read_lines(reader, text, err);
    if (rc >= 0) {
        double *values = ARENA_ARRAY(arena, double, reader->end - reader->first);
        for (int i = reader->first; i < reader->end; i++)
            values[i - reader->first] = reader->months[i].line ? reader->months[i].value : NAN;
        *out =
            (struct wx_series){ FIRST_MONTH + reader->first, reader->end - reader->first, values };
    }
    fields_release(&reader->fields);
    free(reader);
    buf_release(&utf8);
    return rc;
}
