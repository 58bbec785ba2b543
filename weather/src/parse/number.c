#include "parse/number.h"

#include <ctype.h>

#include "base/memory.h"

enum { MAX_NUMBER_BYTES = 64 };

/* A number's text in ASCII, with a space for each kind of space. */
struct spelling {
    char text[MAX_NUMBER_BYTES];
    size_t size;
    char last_mark; /* the last point or comma, or 0 */
};

static bool spell(struct slice text, struct spelling *out)
{
    static const struct {
        const char *from;
        char to;
    } lookalikes[] = {
        { "\u00a0", ' ' }, { "\u202f", ' ' }, { "\xa0", ' ' }, { "\u2212", '-' }, { "\u2013", '-' }
    };

    out->size = 0;
    out->last_mark = 0;
    for (text = slice_trim(text); text.size && out->size < MAX_NUMBER_BYTES;) {
        char c = text.data[0];
        size_t used = 1;
        for (size_t i = 0; !isascii(c) && i < COUNT_OF(lookalikes); i++) {
            if (slice_starts_with(text, slice_from(lookalikes[i].from))) {
                c = lookalikes[i].to;
                used = strlen(lookalikes[i].from);
            }
        }
        if (c == '.' || c == ',')
            out->last_mark = c;
        out->text[out->size++] = c;
        text = slice_skip(text, used);
    }
    return text.size == 0;
}

static size_t count_digits(const struct spelling *number, size_t from)
{
    size_t at = from;
    while (at < number->size && isdigit((unsigned char)number->text[at]))
        at++;
    return at - from;
}

/* Where the leading groups of a text like 1,234,567 end, or 0 if it starts otherwise. */
static size_t groups_end(const struct spelling *number)
{
    size_t start = number->size && (number->text[0] == '-' || number->text[0] == '+');
    size_t lead = count_digits(number, start), at = start + lead;
    if (lead < 1 || lead > 3 || number->text[start] == '0' || at == number->size)
        return 0;
    char mark = number->text[at];
    if (mark != '.' && mark != ',' && mark != ' ')
        return 0;
    while (at < number->size && number->text[at] == mark && count_digits(number, at + 1) == 3)
        at += 4;
    bool ends_well = at == number->size || (number->text[at] != mark && number->text[at] != ' ' &&
                                            !isalpha((unsigned char)number->text[at]));
    return at > start + lead && ends_well ? at : 0;
}

/* Whether the text is like 1,013: its one mark could be of either kind. */
static bool reads_both_ways(const struct spelling *number)
{
    return number->last_mark && groups_end(number) == number->size &&
           memchr(number->text, number->last_mark, number->size) == number->text + number->size - 4;
}

/* Parses the text, dropping every mark before `grouped_to`. */
static bool parse_spelling(const struct spelling *number, size_t grouped_to, struct decimal *out)
{
    char plain[MAX_NUMBER_BYTES];
    size_t size = 0;
    for (size_t i = 0; i < number->size; i++) {
        char c = number->text[i];
        if (i >= grouped_to || !strchr("., ", c))
            plain[size++] = (char)(c == ',' ? '.' : c);
    }
    return decimal_parse(slice_of(plain, size), out);
}

enum number_status number_read(struct slice text, char file_mark, struct decimal *out)
{
    struct spelling number;
    if (!spell(text, &number))
        return NUMBER_INVALID;
    size_t grouped_to = groups_end(&number);
    if (reads_both_ways(&number)) {
        if (!file_mark && number.last_mark == ',')
            return NUMBER_AMBIGUOUS;
        if (!file_mark || number.last_mark == file_mark)
            grouped_to = 0;
    }
    return parse_spelling(&number, grouped_to, out) ? NUMBER_OK : NUMBER_INVALID;
}

bool number_read_whole(struct slice text, int64_t *out)
{
    struct spelling number;
    struct decimal value;
    if (!spell(text, &number) || !parse_spelling(&number, groups_end(&number), &value))
        return false;
    *out = value.digits;
    return value.scale == 0 && value.digits >= 0;
}

char number_proves_mark(struct slice text)
{
    struct spelling number;
    if (!spell(text, &number) || groups_end(&number) == number.size ||
        !parse_spelling(&number, groups_end(&number), &(struct decimal){ 0 }))
        return 0;
    return number.last_mark;
}
