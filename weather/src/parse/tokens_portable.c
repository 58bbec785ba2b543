/* The tokenizer a byte at a time: for CPUs without AVX2, and as the plain statement of its rules.
 */
#include "parse/tokens.h"

#include "base/memory.h"
#include "parse/lines.h"

enum { MAX_NUMBER_BYTES = 8, THOUSANDS_DIGITS = 3 };

static bool ends_line(char c)
{
    return c == '\n' || c == '\r';
}

static cell read_number(const char *at, const char *end, char decimal_mark)
{
    if (end - at > MAX_NUMBER_BYTES)
        return CELL_TEXT;
    bool negative = *at == '-', any_digit = false;
    const char *mark = NULL;
    int32_t digits = 0;
    for (at += negative; at < end; at++) {
        if (*at >= '0' && *at <= '9') {
            digits = digits * 10 + (*at - '0');
            any_digit = true;
        } else if ((*at == '.' || *at == ',') && !mark) {
            mark = at;
        } else {
            return CELL_TEXT;
        }
    }
    int scale = mark ? (int)(end - mark - 1) : 0;
    if (!any_digit || (scale == THOUSANDS_DIGITS && *mark != decimal_mark))
        return CELL_TEXT;
    return cell_of(negative ? -digits : digits, scale);
}

struct cursor {
    const char *at, *end;
    char separator;
};

static void skip_padding(struct cursor *c, bool quoted)
{
    while (c->at < c->end &&
           (*c->at == ' ' || (*c->at == '\t' && (quoted || c->separator != '\t'))))
        c->at++;
}

/* Moves to the byte that ends the field. Returns false if the field is cut off, or is not plain. */
static bool read_field(struct cursor *c, const char **start, const char **stop)
{
    const char *first = c->at;
    skip_padding(c, false);
    bool quoted = c->at < c->end && *c->at == '"';
    c->at += quoted;
    skip_padding(c, quoted);
    *start = c->at;
    while (c->at < c->end && *c->at != '"' && !ends_line(*c->at) &&
           (quoted || *c->at != c->separator))
        c->at++;
    *stop = c->at;
    if (c->separator == SEPARATOR_SPACES &&
        (quoted || memchr(first, '\t', (size_t)(*stop - first))))
        return false;
    if (quoted && (c->at == c->end || *c->at++ != '"'))
        return false;
    return c->at < c->end && (*c->at == c->separator || ends_line(*c->at));
}

void tokens_read_portable(struct slice text, char separator, char decimal_mark, struct tokens *out)
{
    struct cursor c = { text.data, text.data + MIN(text.size, BATCH_BYTES), separator };
    out->count = out->line_count = out->text_bytes = 0;
    memset(out->filled, 0, sizeof out->filled);
    memset(out->last, 0, sizeof out->last);

    const char *start, *stop;
    for (size_t field = 0; read_field(&c, &start, &stop); field++) {
        if (stop > start) {
            out->filled[field / 8] |= 1 << field % 8;
            out->cells[out->count] = read_number(start, stop, decimal_mark);
            out->spans[out->count++] =
                (struct span){ (uint16_t)(start - text.data), (uint16_t)(stop - text.data) };
        }
        char delimiter = *c.at++;
        if (ends_line(delimiter)) {
            out->last[field / 8] |= 1 << field % 8;
            out->line_count++;
            out->text_bytes = (size_t)(c.at - text.data);
            c.at += delimiter == '\r' && c.at < c.end && *c.at == '\n';
        }
    }
}
