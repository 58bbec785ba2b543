/* Recursive descent over lines that are pulled as needed. A statement ends at a newline or a
 * semicolon, unless a bracket or a string is open or the line ends in a comma, `=>` or `\`.
 * Ruby that would mean something else here, such as "#{x}" or 010, is refused. */
#include "shell/syntax.h"

#include <ctype.h>

#include "base/buf.h"
#include "base/decimal.h"
#include "base/memory.h"

struct parser {
    struct syntax *in;
    struct arena *arena;
    struct error *err;
    struct buf string; /* the one being read */
    size_t bytes, values;
    int depth;
};

/* ---- Characters ---- */

/* The next character of the line, or a newline past its end. */
static char peek(const struct parser *p)
{
    return (char)(p->in->rest.size ? p->in->rest.data[0] : '\n');
}

static char take(struct parser *p)
{
    char c = peek(p);
    p->in->rest = slice_skip(p->in->rest, p->in->rest.size > 0);
    return c;
}

static bool accept(struct parser *p, const char *symbol)
{
    bool found = slice_starts_with(p->in->rest, slice_from(symbol));
    if (found)
        p->in->rest = slice_skip(p->in->rest, strlen(symbol));
    return found;
}

static int expected(const struct parser *p, const char *what)
{
    struct slice found = slice_trim(p->in->rest);
    if (!found.size)
        return error_set(p->err, ERR_INPUT, "Syntax error: expected %s at the end of the line",
                         what);
    found.size = MIN(found.size, 30);
    return error_set(p->err, ERR_INPUT, "Syntax error: expected %s at: %.*s", what,
                     SLICE_ARGS(found));
}

static int pull_line(struct parser *p, bool continues)
{
    int rc = p->in->next_line(p->in->context, continues, &p->in->rest, p->err);
    p->in->line += rc != 0;
    if (rc <= 0)
        return rc;
    p->bytes = (continues ? p->bytes : 0) + p->in->rest.size;
    if (p->bytes > SHELL_MAX_COMMAND_BYTES)
        return error_set(p->err, ERR_LIMIT, "The command is past the limit of %d MiB",
                         SHELL_MAX_COMMAND_BYTES >> 20);
    return 1;
}

static int continue_line(struct parser *p, const char *awaited)
{
    int rc = pull_line(p, true);
    return rc ? rc
              : error_set(p->err, ERR_INPUT, "Syntax error: the input ends before %s", awaited);
}

/* Skips blanks and comments, and ends of lines too if the statement cannot end here. */
static int skip_space(struct parser *p, bool across_lines)
{
    for (;;) {
        while (peek(p) == ' ' || peek(p) == '\t')
            take(p);
        bool escaped = accept(p, "\\\n");
        if (!escaped && peek(p) != '#' && peek(p) != '\n')
            return 0;
        p->in->rest.size = 0;
        if (!escaped && !across_lines)
            return 0;
        TRY(continue_line(p, "the command does"));
    }
}

/* Letters, digits and `also`. */
static struct slice take_word(struct parser *p, const char *also)
{
    struct slice word = slice_of(p->in->rest.data, 0);
    for (; isalnum((unsigned char)peek(p)) || (peek(p) && strchr(also, peek(p))); word.size++)
        take(p);
    return word;
}

/* ---- Strings ---- */

static int digit_value(char c)
{
    return isdigit((unsigned char)c)    ? c - '0'
           : isxdigit((unsigned char)c) ? tolower((unsigned char)c) - 'a' + 10
                                        : 16;
}

/* Reads `least` to `most` digits. */
static int read_code(struct parser *p, int base, int least, int most)
{
    int code = 0;
    int count = 0;
    for (; count < most && digit_value(peek(p)) < base; count++)
        code = code * base + digit_value(take(p));
    return count < least ? expected(p, "a hexadecimal digit") : code;
}

static int read_unicode(struct parser *p)
{
    bool braced = accept(p, "{");
    int code = braced ? read_code(p, 16, 1, 6) : read_code(p, 16, 4, 4);
    TRY(code);
    if (code > 0x10FFFF || (braced && !accept(p, "}")))
        return expected(p, "the end of a Unicode escape");
    int tail = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    buf_add_char(&p->string, (char)((tail ? 0xFF80 >> tail : 0) | code >> 6 * tail));
    while (tail--)
        buf_add_char(&p->string, (char)(0x80 | (code >> 6 * tail & 0x3F)));
    return 0;
}

/* What follows a backslash between double quotes. */
static int read_escape(struct parser *p)
{
    static const char letters[] = "abefnrstv";
    static const char meanings[] = "\a\b\033\f\n\r \t\v";
    if (accept(p, "\n"))
        return 0;
    if (accept(p, "u"))
        return read_unicode(p);
    int code;
    if (accept(p, "x")) {
        code = read_code(p, 16, 1, 2);
        TRY(code);
    } else if (digit_value(peek(p)) < 8) {
        code = read_code(p, 8, 1, 3);
    } else {
        char c = take(p);
        const char *letter = memchr(letters, c, sizeof letters - 1);
        code = (unsigned char)(letter ? meanings[letter - letters] : c);
    }
    buf_add_char(&p->string, (char)code);
    return 0;
}

static int read_string(struct parser *p, struct value *out)
{
    char quote = take(p);
    p->string.size = 0;
    for (;;) {
        if (!p->in->rest.size)
            TRY(continue_line(p, "a closing quote"));
        char c = take(p);
        if (c == quote)
            break;
        if (quote == '"' && c == '#' && peek(p) == '{')
            return error_set(p->err, ERR_INPUT, "This shell does not evaluate #{...}; write \\#{");
        if (quote == '"' && c == '\\')
            TRY(read_escape(p));
        else if (c == '\\' && (peek(p) == '\\' || peek(p) == '\''))
            buf_add_char(&p->string, take(p));
        else
            buf_add_char(&p->string, c);
    }
    out->type = VALUE_STRING;
    out->text = arena_copy(p->arena, buf_slice(&p->string));
    return 0;
}

/* ---- Numbers and words ---- */

/* A number that is no 64-bit integer can only be stored, so it becomes its text. */
static int read_number(struct parser *p, struct value *out)
{
    struct slice start = p->in->rest;
    struct buf *text = &p->string;
    text->size = 0;
    if (accept(p, "-"))
        buf_add_char(text, '-');
    struct slice word = take_word(p, "_.");
    for (size_t i = 0; i < word.size; i++)
        if (word.data[i] != '_')
            buf_add_char(text, word.data[i]);

    const char *digits = buf_text(text) + (*text->data == '-');
    size_t whole = strspn(digits, "0123456789");
    size_t fraction = digits[whole] == '.' ? strspn(digits + whole + 1, "0123456789") : 0;
    if (!whole || digits[whole + (fraction ? fraction + 1 : 0)] || (whole > 1 && *digits == '0')) {
        p->in->rest = start;
        return expected(p, "a plain decimal number, or quotes around it,");
    }
    for (; fraction > 1 && text->data[text->size - 1] == '0'; fraction--)
        text->size--;
    out->text = arena_copy(p->arena, buf_slice(text));
    out->type = integer_parse(out->text, &out->integer) ? VALUE_INTEGER : VALUE_STRING;
    return 0;
}

/* true, false, nil, or a constant that is about to be a key. */
static int read_word(struct parser *p, struct value *out)
{
    struct slice start = p->in->rest;
    struct slice word = take_word(p, "_");
    out->text = arena_copy(p->arena, word);
    out->integer = slice_equal(word, SLICE("true"));
    if (out->integer || slice_equal(word, SLICE("false"))) {
        out->type = VALUE_BOOLEAN;
    } else if (word.size && slice_starts_with(slice_trim(p->in->rest), SLICE("=>"))) {
        out->type = VALUE_STRING;
    } else if (!slice_equal(word, SLICE("nil"))) {
        p->in->rest = start;
        return expected(p, "a quoted string, a number, [a, list] or {KEY => value}");
    }
    return 0;
}

/* ---- Lists and hashes ---- */

static int read_items(struct parser *p, char closer, struct value *out);

static int read_value(struct parser *p, struct value **out)
{
    if (++p->values > SHELL_MAX_VALUES)
        return error_set(p->err, ERR_LIMIT, "The command is past the limit of %d values",
                         SHELL_MAX_VALUES);
    struct value *value = *out = arena_calloc(p->arena, 1, sizeof *value);
    char c = peek(p);
    if (c == '\'' || c == '"')
        return read_string(p, value);
    if (c == '-' || isdigit((unsigned char)c))
        return read_number(p, value);
    if (c != '[' && c != '{')
        return read_word(p, value);

    if (++p->depth > SHELL_MAX_DEPTH)
        return error_set(p->err, ERR_LIMIT, "Brackets are nested past the limit of %d levels",
                         SHELL_MAX_DEPTH);
    value->type = take(p) == '[' ? VALUE_LIST : VALUE_HASH;
    TRY(read_items(p, c == '[' ? ']' : '}', value));
    p->depth--;
    return 0;
}

/* A value, or `key => value`. */
static int read_item(struct parser *p, bool bracketed, struct value **out)
{
    TRY(read_value(p, out));
    TRY(skip_space(p, bracketed));
    if ((*out)->type != VALUE_STRING || !accept(p, "=>"))
        return 0;
    const char *key = (*out)->text.data;
    TRY(skip_space(p, true));
    TRY(read_value(p, out));
    (*out)->key = key;
    return skip_space(p, bracketed);
}

/* Reads up to `closer`, or to the end of the statement if that is NUL. Pairs that end a list
 * become one hash. */
static int read_items(struct parser *p, char closer, struct value *out)
{
    struct value *into = out;
    struct value **tail = &out->first;
    const char closing[] = { closer, '\0' };
    do {
        TRY(skip_space(p, true));
        if (closer && accept(p, closing))
            return 0;
        struct value *item = NULL;
        TRY(read_item(p, closer, &item));
        if (item->key && into->type == VALUE_LIST) {
            into->count++;
            into = *tail = arena_calloc(p->arena, 1, sizeof *into);
            into->type = VALUE_HASH;
            tail = &into->first;
        } else if (!item->key && into->type == VALUE_HASH) {
            return expected(p, "=>");
        }
        into->count++;
        *tail = item;
        tail = &item->next;
    } while (accept(p, ","));
    if (closer && !accept(p, closing))
        return expected(p, arena_printf(p->arena, "a comma or %c", closer));
    return 0;
}

/* ---- Statements ---- */

static bool at_statement_end(const struct parser *p)
{
    return peek(p) == '\n' || peek(p) == ';';
}

static int read_statement(struct parser *p, struct statement *out)
{
    for (;;) {
        TRY(skip_space(p, false));
        if (!at_statement_end(p))
            break;
        if (accept(p, ";"))
            continue;
        int rc = pull_line(p, false);
        p->in->statement_line = p->in->line;
        if (rc <= 0)
            return rc;
    }
    p->in->statement_line = p->in->line;
    struct slice name = take_word(p, "_");
    if (!name.size)
        return expected(p, "a command");
    *out = (struct statement){ arena_copy(p->arena, name).data, { .type = VALUE_LIST } };
    TRY(skip_space(p, false));
    if (!at_statement_end(p))
        TRY(read_items(p, accept(p, "(") ? ')' : '\0', &out->arguments));
    TRY(skip_space(p, false));
    return at_statement_end(p) ? 1 : expected(p, "a comma or the end of the command");
}

int syntax_read(struct syntax *syntax, struct arena *arena, struct statement *out,
                struct error *err)
{
    struct parser parser = { .in = syntax, .arena = arena, .err = err };
    int rc = read_statement(&parser, out);
    buf_release(&parser.string);
    return rc;
}
