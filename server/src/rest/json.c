#include "rest/json.h"

#include <inttypes.h>
#include <pthread.h>

#include "rest/base64.h"
#include "rest/call.h"

/* A tree can take a hundred times the memory of its text. So its values are counted first, and
 * large texts take turns. */
enum { MAX_VALUES = 1000000, LARGE_TEXT_BYTES = 256 << 10 };
static pthread_mutex_t large_turn = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP; /* for a filter */

static size_t most_values(struct slice text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += text.data[i] == ',' || text.data[i] == '[' || text.data[i] == '{';
    return count;
}

static int parse_and_read(struct slice text, json_reader *read, void *context, struct error *err)
{
    json_error_t problem;
    json_t *root = json_loadb(text.size ? text.data : "", text.size, 0, &problem);
    if (!root)
        return error_set(err, ERR_USAGE, "Bad JSON at byte %d: %s", problem.position, problem.text);
    int rc = json_is_object(root) ? read(root, context, err)
                                  : error_set(err, ERR_USAGE, "The JSON must be an object");
    json_decref(root);
    return rc;
}

int json_read(struct slice text, json_reader *read, void *context, struct error *err)
{
    if (text.size <= LARGE_TEXT_BYTES)
        return parse_and_read(text, read, context, err);
    if (most_values(text) > MAX_VALUES)
        return error_set(err, ERR_LIMIT, "The JSON is past the limit of %d values", MAX_VALUES);
    pthread_mutex_lock(&large_turn);
    int rc = parse_and_read(text, read, context, err);
    pthread_mutex_unlock(&large_turn);
    return rc;
}

static bool is_absent(const json_t *value)
{
    return !value || json_is_null(value);
}

/* Empty unless the value is a string. */
static struct slice string_of(const json_t *value)
{
    return slice_of(json_string_value(value), json_string_length(value));
}

int json_get_text(const json_t *value, const char *what, struct arena *arena, struct slice *out,
                  struct error *err)
{
    if (json_is_string(value))
        *out = arena_copy(arena, string_of(value));
    else if (json_is_integer(value))
        *out = slice_from(arena_printf(arena, "%" PRId64, (int64_t)json_integer_value(value)));
    else if (json_is_boolean(value))
        *out = slice_from(json_is_true(value) ? "true" : "false");
    else if (!is_absent(value))
        return error_set(err, ERR_USAGE, "\"%s\" must be a string", what);
    return 0;
}

int json_get_bytes(const json_t *value, const char *what, struct arena *arena, struct slice *out,
                   struct error *err)
{
    if (is_absent(value) || (json_is_string(value) && base64_decode(string_of(value), arena, out)))
        return 0;
    return error_set(err, ERR_USAGE, "\"%s\" must be a string in base64", what);
}

int json_get_number(const json_t *value, const char *what, int64_t *out, struct error *err)
{
    if (is_absent(value))
        return 0;
    if (!json_is_integer(value) || json_integer_value(value) < 0)
        return rest_parse_number(string_of(value), what, out, err);
    *out = json_integer_value(value);
    return 0;
}

int json_get_flag(const json_t *value, const char *what, bool *out, struct error *err)
{
    if (json_is_boolean(value))
        *out = json_is_true(value);
    else if (!is_absent(value))
        return rest_parse_flag(string_of(value), what, out, err);
    return 0;
}

size_t json_item_count(const json_t *list)
{
    return json_is_array(list) ? json_array_size(list) : !is_absent(list);
}

const json_t *json_item(const json_t *list, size_t index)
{
    return json_is_array(list) ? json_array_get(list, index) : list;
}

json_t *json_base64(struct slice bytes, struct arena *arena)
{
    char *text = arena_alloc(arena, base64_size(bytes.size) + 1);
    return json_stringn(text, (size_t)(base64_encode(text, bytes) - text));
}

static int add_to_buf(const char *text, size_t size, void *buf)
{
    buf_append(buf, text, size);
    return 0;
}

int json_reply(struct http_request *request, json_t *root, struct error *err)
{
    if (!root)
        return error_set(err, ERR_IO, "A name is not UTF-8, so JSON cannot hold it");
    json_dump_callback(root, add_to_buf, &request->output.text, JSON_COMPACT | JSON_ENCODE_ANY);
    json_decref(root);
    request->content_type = "application/json";
    return 0;
}
