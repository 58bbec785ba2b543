#include "parse/lines.h"

#include "base/memory.h"

struct slice line_cut(struct slice *rest)
{
    size_t size = 0;
    while (size < rest->size && rest->data[size] != '\n' && rest->data[size] != '\r')
        size++;
    struct slice line = slice_of(rest->data, size);
    *rest = slice_skip(*rest, size);
    *rest = slice_skip(*rest, slice_starts_with(*rest, SLICE("\r\n")) ? 2 : MIN(rest->size, 1));
    return line;
}

static void take_field(void *text, size_t size, void *context)
{
    struct fields *fields = context;
    struct slice field = slice_trim(slice_of(text, size));
    if (fields->separator == SEPARATOR_SPACES && field.size == 0)
        return;
    if (fields->count < MAX_COLUMNS) {
        fields->of[fields->count] = slice_of(fields->text.data + fields->text.size, field.size);
        buf_add(&fields->text, field);
    }
    fields->count++;
}

static int is_space_only(unsigned char c)
{
    return c == ' ';
}

static int is_tab_only(unsigned char c)
{
    return c == '\t';
}

bool fields_split(struct fields *fields, struct slice line, char separator)
{
    if (fields->separator != separator) {
        if (fields->separator)
            csv_free(&fields->csv);
        fields->separator = separator;
        csv_init(&fields->csv, 0);
        csv_set_delim(&fields->csv, (unsigned char)separator);
        if (separator == '\t' || separator == SEPARATOR_SPACES)
            csv_set_space_func(&fields->csv, separator == '\t' ? is_space_only : is_tab_only);
    }
    fields->count = 0;
    fields->text.size = 0;
    buf_reserve(&fields->text, line.size + 1); /* so that no field moves */

    /* An open quote swallows the line end, and the field that it would have delivered. */
    csv_parse(&fields->csv, line.data, line.size, take_field, NULL, fields);
    csv_parse(&fields->csv, "\n", 1, take_field, NULL, fields);
    int delivered = fields->count;
    csv_fini(&fields->csv, take_field, NULL, fields);
    return fields->count == delivered;
}

void fields_release(struct fields *fields)
{
    if (fields->separator)
        csv_free(&fields->csv);
    buf_release(&fields->text);
}
