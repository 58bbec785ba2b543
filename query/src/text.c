#include "query/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "base/decimal.h"

/* What a form writes in place of an ASCII character. NULL keeps it, unless it is a control. */
struct escapes {
    const char *ascii[128];
    const char *byte_prefix;
};

static bool is_printable_ascii(unsigned char c)
{
    return c >= ' ' && c <= '~';
}

/* Ids, times and keys are most of the text that passes, and no form needs to change them. */
/* clang-format off */
static const bool plain_bytes[256] = {
    ['#'] = true, ['-' ... ':'] = true, ['A' ... 'Z'] = true, ['_' ... 'z'] = true,
};
/* clang-format on */

static bool is_plain(struct slice text)
{
    bool plain = !text.size || text.data[0] != '-';
    for (size_t i = 0; i < text.size; i++)
        plain &= plain_bytes[(unsigned char)text.data[i]];
    return plain;
}

/* The length of the character that begins `text`, or 0 if it is a control or not UTF-8. */
static size_t printable_length(struct slice text, size_t *columns)
{
    utf8proc_int32_t code;
    utf8proc_ssize_t length =
        utf8proc_iterate((const utf8proc_uint8_t *)text.data, (utf8proc_ssize_t)text.size, &code);
    if (length < 0 || utf8proc_category(code) == UTF8PROC_CATEGORY_CC)
        return 0;
    *columns += (size_t)utf8proc_charwidth(code);
    return (size_t)length;
}

static size_t add_escaped(struct buf *out, struct slice text, const struct escapes *escapes)
{
    size_t columns = 0, copied = 0;
    for (size_t at = 0; at < text.size;) {
        unsigned char c = (unsigned char)text.data[at];
        const char *escape = c < 128 ? escapes->ascii[c] : NULL;
        if (!escape && is_printable_ascii(c)) {
            at++, columns++;
            continue;
        }
        size_t length = escape ? 0 : printable_length(slice_skip(text, at), &columns);
        if (length) {
            at += length;
            continue;
        }
        buf_append(out, text.data + copied, at - copied);
        if (escape)
            buf_add_text(out, escape);
        else
            buf_printf(out, "%s%02X", escapes->byte_prefix, c);
        columns += strlen("\\xNN");
        copied = ++at;
    }
    buf_add(out, slice_skip(text, copied));
    return columns;
}

size_t query_add_terminal(struct buf *out, struct slice text)
{
    static const struct escapes escapes = { .byte_prefix = "\\x" };
    return add_escaped(out, text, &escapes);
}

void query_add_json(struct buf *out, struct slice text)
{
    static const struct escapes escapes = {
        { ['"'] = "\\\"",
          ['\\'] = "\\\\",
          ['\n'] = "\\n",
          ['\r'] = "\\r",
          ['\t'] = "\\t",
          ['<'] = "\\u003c" },
        "\\\\x",
    };
    buf_add_char(out, '"');
    if (is_plain(text))
        buf_add(out, text);
    else
        add_escaped(out, text, &escapes);
    buf_add_char(out, '"');
}

void query_add_html(struct buf *out, struct slice text)
{
    static const struct escapes escapes = {
        { ['<'] = "&lt;",
          ['>'] = "&gt;",
          ['&'] = "&amp;",
          ['"'] = "&quot;",
          ['\''] = "&#39;",
          ['\n'] = "\n" },
        "\\x",
    };
    add_escaped(out, text, &escapes);
}

static bool is_formula(struct slice text)
{
    if (!text.size || text.data[0] > '@' || isdigit((unsigned char)text.data[0]))
        return false;
    struct decimal number;
    text = slice_trim(text);
    return text.size && text.data[0] && strchr("=+-@", text.data[0]) &&
           !decimal_parse(text, &number);
}

static bool needs_quotes(struct slice text)
{
    static const bool special[256] = { [','] = 1, ['"'] = 1, ['\n'] = 1, [';'] = 1 };
    bool found = false;
    for (size_t i = 0; i < text.size; i++)
        found |= special[(unsigned char)text.data[i]];
    return found;
}

void query_add_csv(struct buf *out, struct slice text)
{
    static const struct escapes escapes = { { ['"'] = "\"\"", ['\n'] = "\n" }, "\\x" };
    if (is_plain(text)) {
        buf_add(out, text);
        return;
    }
    if (!needs_quotes(text) && !is_formula(text)) {
        add_escaped(out, text, &escapes);
        return;
    }
    /* Where the decimal mark is a comma, spreadsheets start a cell at every semicolon. */
    buf_add_char(out, '"');
    while (text.size) {
        const char *semicolon = memchr(text.data, ';', text.size);
        size_t length = semicolon ? (size_t)(semicolon - text.data) + 1 : text.size;
        if (is_formula(slice_of(text.data, length - (semicolon != NULL))))
            buf_add_char(out, '\'');
        add_escaped(out, slice_of(text.data, length), &escapes);
        text = slice_skip(text, length);
    }
    buf_add_char(out, '"');
}

/* Unicode does not take these letters apart, but people type them without their strokes. */
static utf8proc_int32_t drop_stroke(utf8proc_int32_t code, void *unused)
{
    (void)unused;
    switch (utf8proc_tolower(code)) {
    case U'ø':
        return 'o';
    case U'ł':
        return 'l';
    case U'đ':
        return 'd';
    case U'ı':
        return 'i';
    default:
        return code;
    }
}

const char *query_fold(const char *text, struct arena *arena)
{
    utf8proc_uint8_t *mapped = NULL;
    for (const char *at = text; *at; at++) {
        if (!isascii(*at)) {
            utf8proc_map_custom((const utf8proc_uint8_t *)text, 0, &mapped,
                                UTF8PROC_NULLTERM | UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT |
                                    UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK,
                                drop_stroke, NULL);
            break;
        }
    }
    const char *from = mapped ? (const char *)mapped : text;
    char *folded = arena_alloc(arena, strlen(from) + 1), *to = folded;
    for (bool gap = false; *from; from++) {
        bool in_word = !isascii(*from) || isalnum((unsigned char)*from);
        if (in_word && gap && to > folded)
            *to++ = ' ';
        if (in_word)
            *to++ = (char)tolower((unsigned char)*from);
        gap = !in_word;
    }
    *to = '\0';
    free(mapped);
    return folded;
}
