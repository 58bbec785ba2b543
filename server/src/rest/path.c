/* Paths and query parameters. A path is split before it is decoded, so any byte of a key, a slash,
 * a comma or a final star too, can be written as %HH. */
#include <ctype.h>
#include <stdlib.h>

#include "base/decimal.h"
#include "rest/call.h"

int rest_decode(struct slice text, struct arena *arena, struct slice *out, struct error *err)
{
    char *bytes = arena_alloc(arena, text.size + 1);
    size_t size = 0;
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        if (c == '%') {
            if (text.size - i < 3 || !isxdigit((unsigned char)text.data[i + 1]) ||
                !isxdigit((unsigned char)text.data[i + 2]))
                return error_set(err, ERR_USAGE, "A %% in the path needs two hexadecimal digits");
            const char digits[] = { text.data[i + 1], text.data[i + 2], '\0' };
            bytes[size++] = (char)strtol(digits, NULL, 16);
            i += 2;
        } else {
            bytes[size++] = (char)(c == '+' ? ' ' : c);
        }
    }
    *out = slice_of(bytes, size);
    return 0;
}

struct slice rest_parameter(const struct rest_call *call, const char *name)
{
    for (size_t i = call->http->query_count; i-- > 0;)
        if (slice_equal(call->http->query[i].name, slice_from(name)))
            return call->http->query[i].value;
    return (struct slice){ 0 };
}

int rest_parse_number(struct slice text, const char *what, int64_t *out, struct error *err)
{
    if (integer_parse(text, out) && *out >= 0)
        return 0;
    return error_set(err, ERR_USAGE, "\"%s\" must be a whole number, and not negative", what);
}

int rest_parse_flag(struct slice text, const char *what, bool *out, struct error *err)
{
    *out = slice_equal(text, SLICE("true"));
    if (*out || slice_equal(text, SLICE("false")))
        return 0;
    return error_set(err, ERR_USAGE, "\"%s\" must be true or false", what);
}

int rest_number_parameter(const struct rest_call *call, const char *name, int64_t *out,
                          struct error *err)
{
    struct slice text = rest_parameter(call, name);
    return text.data ? rest_parse_number(text, name, out, err) : 0;
}

static bool has_comma(struct slice text)
{
    return text.size && memchr(text.data, ',', text.size);
}

static int parse_rows(struct slice text, struct arena *arena, struct row_path *out,
                      struct error *err)
{
    bool is_glob = text.size && text.data[text.size - 1] == '*';
    out->is_range = is_glob || has_comma(text);
    if (has_comma(text)) {
        TRY(rest_decode(slice_cut(&text, ','), arena, &out->range.start, err));
        return rest_decode(text, arena, &out->range.stop, err);
    }
    text.size -= is_glob;
    return rest_decode(text, arena, is_glob ? &out->range.prefix : &out->key, err);
}

static int parse_columns(struct slice text, struct arena *arena, struct store_read *read,
                         struct error *err)
{
    size_t most = text.size > 0;
    for (size_t i = 0; i < text.size; i++)
        most += text.data[i] == ',';
    struct store_column *columns = ARENA_ARRAY(arena, struct store_column, most);
    read->columns = columns;
    while (text.size) {
        struct slice name = { 0 };
        TRY(rest_decode(slice_cut(&text, ','), arena, &name, err));
        columns[read->column_count++] = store_column_parse(name);
    }
    return 0;
}

static int parse_times(struct slice text, struct row_path *out, struct error *err)
{
    if (!text.size)
        return 0;
    out->has_two_times = has_comma(text);
    if (out->has_two_times)
        TRY(rest_parse_number(slice_cut(&text, ','), "timestamp", &out->read.min_time, err));
    TRY(rest_parse_number(text, "timestamp", &out->read.max_time, err));
    if (!out->has_two_times)
        out->timestamp = out->read.max_time;
    return 0;
}

int rest_parse_row_path(const struct rest_call *call, struct row_path *out, struct error *err)
{
    *out = (struct row_path){ .timestamp = STORE_NOW, .read.max_time = INT64_MAX };
    TRY(parse_rows(call->segments[1], call->arena, out, err));
    TRY(parse_columns(call->segments[2], call->arena, &out->read, err));
    return parse_times(call->segments[3], out, err);
}
