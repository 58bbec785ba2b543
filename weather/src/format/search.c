/* Each line is split at each separator that it holds, and offered to every format. The first line
 * that any format accepts is the header, and the format that knows most of its columns wins. */
#include "format/search.h"

#include <ctype.h>

#include "base/memory.h"
#include "format/preamble.h"
#include "parse/number.h"
#include "parse/time.h"

enum { MAX_PREAMBLE_LINES = 500, SHOWN_COLUMNS = 20, SHOWN_BYTES = 32 };

static const char separators[] = { ';', '\t', ',', '|', SEPARATOR_SPACES };

struct search {
    const struct wx_formats *formats;
    const struct wx_hints *hints;
    struct fields *fields;
    struct arena *arena;
    struct slice widest; /* the likeliest header, for the message if none is known */
    int widest_count;
    char widest_separator;
};

/* Whether the line, with commas between its fields, looks like a row of a headerless format. */
static bool matches_row(const struct fields *fields, const struct format *format)
{
    if (fields->count < format->header.count || fields->count > format->header.count + 1)
        return false;
    struct buf row = { 0 };
    for (int i = 0; i < format->header.count; i++)
        buf_printf(&row, "%s%.*s", i ? "," : "", SLICE_ARGS(fields->of[i]));
    bool matches = regexec(format->row_pattern, buf_text(&row), 0, NULL, 0) == 0;
    buf_release(&row);
    return matches;
}

static struct header implied_header(const struct format *format, struct arena *arena)
{
    struct slice *names = ARENA_ARRAY(arena, struct slice, (size_t)format->header.count);
    for (int i = 0; i < format->header.count; i++)
        names[i] = slice_from(format->header.items[i]);
    return header_of(names, format->header.count, arena);
}

/* Offers the line just split to each format. Returns whether one took it. */
static bool offer(struct search *search, bool may_be_header, struct found_header *out, bool *is_row)
{
    const struct wx_hints *hints = search->hints;
    struct header header =
        header_of(search->fields->of, may_be_header ? search->fields->count : 0, search->arena);
    int first = hints->has_format ? hints->format : 0, best = 0;
    int end = hints->has_format ? first + 1 : (int)search->formats->builtin_count;
    for (int i = first; i < end; i++) {
        const struct format *format = search->formats->of[i];
        *is_row = format->row_pattern && matches_row(search->fields, format);
        if (*is_row) {
            *out = (struct found_header){ .format = i,
                                          .header = implied_header(format, search->arena) };
            return true;
        }
        struct header own = header;
        if (format->fused && header.count) {
            own = header_of(search->fields->of, search->fields->count, search->arena);
            header_unfuse(&own, format, search->arena);
        }
        /* In a tie, a format that speaks for no agency assumes the least. */
        int score = header.count ? 2 * header_score(&own, format, hints->is_forced) : 0;
        score += score && !format->agency;
        if (score > best) {
            best = score;
            *out = (struct found_header){ .format = i, .header = own };
        }
    }
    out->hash = best ? header_hash(search->fields) : 0;
    return best > 0;
}

static bool try_line(struct search *search, struct slice line, struct found_header *out,
                     bool *is_row)
{
    for (size_t i = 0; i < sizeof separators; i++) {
        char separator = separators[i];
        if (!memchr(line.data, separator, line.size))
            continue;
        fields_split(search->fields, line, separator);
        /* Prose splits at spaces too, so only a format that was asked for has such a header. */
        bool may_be_header = separator != SEPARATOR_SPACES || search->hints->is_forced;
        if (offer(search, may_be_header, out, is_row)) {
            out->separator = separator;
            out->field_count = search->fields->count;
            return true;
        }
        if (separator != SEPARATOR_SPACES && search->fields->count > search->widest_count + 1) {
            search->widest = line;
            search->widest_count = search->fields->count;
            search->widest_separator = separator;
        }
    }
    return false;
}

static int refuse_unknown(struct search *search, struct error *err)
{
    struct buf seen = { 0 };
    if (search->widest_count)
        fields_split(search->fields, text_in_utf8(search->widest, search->arena),
                     search->widest_separator);
    int count = search->widest_count ? search->fields->count : 0;
    for (int i = 0; i < MIN(count, SHOWN_COLUMNS); i++) {
        struct slice name = search->fields->of[i];
        buf_printf(&seen, "%s%.*s", i ? ", " : "its columns are ", (int)MIN(name.size, SHOWN_BYTES),
                   name.data);
    }
    if (count > SHOWN_COLUMNS)
        buf_printf(&seen, " and %d more", count - SHOWN_COLUMNS);
    if (!count)
        buf_add_text(&seen, "it has no line of columns");

    if (search->hints->has_format)
        error_set(err, ERR_INPUT, "no header with a date and a variable of the format %s: %s",
                  wx_format_name(search->formats, search->hints->format), buf_text(&seen));
    else
        error_set(err, ERR_INPUT,
                  "unknown format: %s. Describe it in a format file, and give that with --format",
                  buf_text(&seen));
    buf_release(&seen);
    return ERR_INPUT;
}

/* Splits the next line that has anything in it. */
static bool split_next_row(struct fields *fields, struct slice *rest, char separator)
{
    while (rest->size) {
        bool is_whole = fields_split(fields, line_cut(rest), separator);
        for (int i = 0; i < MIN(fields->count, MAX_COLUMNS); i++)
            if (fields->of[i].size)
                return is_whole;
    }
    return false;
}

/* A row of units holds no number or date, though a unit may start with a multiple: 0.1 mm. */
static bool is_units_row(const struct fields *fields)
{
    for (int i = 0; i < MIN(fields->count, MAX_COLUMNS); i++) {
        struct slice field = fields->of[i];
        if (number_read(field, '.', &(struct decimal){ 0 }) == NUMBER_OK ||
            !date_read(field, WX_DAY_FIRST, &(struct written_date){ 0 }))
            return false;
    }
    return fields->count >= 2;
}

/* Notes the first row, and any row of units above it, which it moves past. */
static void look_under_header(struct fields *fields, struct arena *arena,
                              struct found_header *found)
{
    struct heading *headings = found->header.of;
    struct slice rest = found->rows;
    if (!split_next_row(fields, &rest, found->separator))
        return;
    if (is_units_row(fields)) {
        for (int i = 0; i < MIN(fields->count, found->header.count); i++)
            headings[i].below = arena_copy(arena, fields->of[i]);
        found->rows = rest;
        if (!split_next_row(fields, &rest, found->separator))
            return;
    }
    for (int i = 0; i < MIN(fields->count, found->header.count); i++)
        headings[i].first = arena_copy(arena, fields->of[i]);
}

/* Without a header to end the titles, a line that is mostly digits may be a damaged row, which
 * must be set aside and not passed over. */
static struct slice skip_titles(struct slice text)
{
    for (struct slice rest = text; rest.size; text = rest) {
        struct slice line = line_cut(&rest);
        size_t digits = 0, letters = 0;
        for (size_t i = 0; i < line.size; i++) {
            digits += isdigit((unsigned char)line.data[i]) != 0;
            letters += isalpha((unsigned char)line.data[i]) != 0;
        }
        if (digits > letters)
            break;
    }
    return text;
}

int header_search(const struct wx_formats *formats, const struct wx_hints *hints, struct slice text,
                  bool is_whole, struct fields *fields, struct arena *arena,
                  struct found_header *out, struct error *err)
{
    struct search search = { .formats = formats, .hints = hints, .fields = fields, .arena = arena };
    struct slice rest = text;
    int number = 0;
    for (; rest.size && number < MAX_PREAMBLE_LINES; number++) {
        struct slice from = rest, line = line_cut(&rest);
        bool is_row = false;
        if (line.size > WX_MAX_LINE_BYTES)
            return error_set(err, ERR_LIMIT, "line %d is longer than the limit of 1 MiB",
                             number + 1);
        if (!try_line(&search, line, out, &is_row))
            continue;
        out->rows = is_row ? skip_titles(text) : rest;
        out->preamble = slice_of(text.data, text.size - (is_row ? out->rows : from).size);
        if (is_row)
            return 0;
        if (!fields_split(fields, line, out->separator))
            return error_set(
                err, ERR_INPUT,
                "line %d: a column's name has a line end in it, or a quote that is not closed",
                number + 1);
        look_under_header(fields, arena, out);
        return 0;
    }
    return number < MAX_PREAMBLE_LINES && !is_whole ? WX_NEEDS_MORE : refuse_unknown(&search, err);
}
