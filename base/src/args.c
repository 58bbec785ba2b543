/* Values are checked once, when they are added, and kept as text: reading one cannot fail. */
#include "base/args.h"

#include <assert.h>
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

#include "base/decimal.h"
#include "base/memory.h"
#include "base/suggest.h"

/* One given value. The list runs from the last to the first. */
struct arg {
    const struct param *param;
    const char *text;
    struct arg *earlier;
};

static const char size_units[] = "KMGT";

static bool drop_suffix(struct slice *text, char lower)
{
    bool found = text->size && tolower((unsigned char)text->data[text->size - 1]) == lower;
    text->size -= found;
    return found;
}

bool size_parse(struct slice text, int64_t *bytes)
{
    if (drop_suffix(&text, 'b'))
        drop_suffix(&text, 'i');
    int shift = 0;
    for (int unit = 0; size_units[unit] && !shift; unit++)
        shift = drop_suffix(&text, (char)tolower(size_units[unit])) ? 10 * (unit + 1) : 0;

    struct decimal number;
    if (!decimal_parse(slice_trim(text), &number))
        return false;
    double size = decimal_to_double(number) * (double)(INT64_C(1) << shift);
    if (size < 0 || size > 0x1p62)
        return false;
    *bytes = (int64_t)size;
    return true;
}

char *size_print(uint64_t bytes, char out[SIZE_TEXT_BYTES])
{
    double size = (double)bytes;
    int unit = -1;
    for (; size >= 1024 && size_units[unit + 1]; unit++)
        size /= 1024;
    if (unit < 0)
        snprintf(out, SIZE_TEXT_BYTES, "%.0f B", size);
    else
        snprintf(out, SIZE_TEXT_BYTES, "%.1f %ciB", size, size_units[unit]);
    return out;
}

static int find_choice(const char *choices, const char *word)
{
    struct slice rest = slice_from(choices);
    for (int i = 0; rest.size; i++) {
        struct slice choice = slice_cut(&rest, '|');
        if (strlen(word) == choice.size && !strncasecmp(word, choice.data, choice.size))
            return i;
    }
    return -1;
}

/* 1 or 0, or -1 for neither. A bare name in a URL has an empty value, and means yes. */
static int parse_flag(const char *text)
{
    if (!*text || find_choice("true|1|on|yes", text) >= 0)
        return 1;
    return find_choice("false|0|off|no", text) >= 0 ? 0 : -1;
}

static bool parse_integer(const struct param *param, const char *text, int64_t *out)
{
    if (param->type == PARAM_SIZE)
        return size_parse(slice_from(text), out);
    struct decimal number = { 0 };
    bool whole = decimal_parse(slice_from(text), &number) && number.scale == 0;
    *out = number.digits;
    return whole;
}

static const char *label_of(const struct args *args, const struct param *param)
{
    if (args->remote)
        return param->name;
    return param->positional ? param->value : arena_printf(args->arena, "--%s", param->name);
}

static const char *check_integer(const struct args *args, const struct param *param,
                                 const char *text)
{
    int64_t value;
    if (!parse_integer(param, text, &value))
        return param->type == PARAM_SIZE ? "a size such as 512M" : "a whole number";
    if ((!param->min && !param->max) || (value >= param->min && value <= param->max))
        return NULL;
    if (param->type == PARAM_INTEGER)
        return arena_printf(args->arena, "from %" PRId64 " to %" PRId64, param->min, param->max);
    char low[SIZE_TEXT_BYTES], high[SIZE_TEXT_BYTES];
    return arena_printf(args->arena, "from %s to %s", size_print((uint64_t)param->min, low),
                        size_print((uint64_t)param->max, high));
}

/* NULL if the value will do, or else what it should have been. */
static const char *check_value(const struct args *args, const struct param *param, const char *text)
{
    struct decimal number;
    switch (param->type) {
    case PARAM_FLAG:
        return parse_flag(text) < 0 ? "true or false" : NULL;
    case PARAM_INTEGER:
    case PARAM_SIZE:
        return check_integer(args, param, text);
    case PARAM_NUMBER:
        return decimal_parse(slice_from(text), &number) ? NULL : "a number";
    case PARAM_CHOICE:
        if (find_choice(param->value, text) >= 0)
            return NULL;
        return arena_printf(args->arena, "one of %s", param->value);
    default:
        return NULL;
    }
}

const struct param *args_next_param(const struct args *args, const struct param *previous)
{
    if (previous && previous[1].name)
        return previous + 1;
    for (size_t i = 0; i < ARGS_MAX_TABLES; i++) {
        for (const struct param *param = args->tables[i]; param && param->name; param++) {
            if (!previous)
                return param;
            if (param == previous)
                previous = NULL;
        }
    }
    return NULL;
}

static const struct param *declared(const struct args *args, const char *name)
{
    const struct param *param = args_next_param(args, NULL);
    while (param && strcmp(param->name, name) != 0)
        param = args_next_param(args, param);
    assert(param);
    return param;
}

static const char *given_text(const struct args *args, const char *name)
{
    for (const struct arg *arg = args->given; arg; arg = arg->earlier) {
        if (!strcmp(arg->param->name, name))
            return arg->text;
    }
    return NULL;
}

static int unknown_param(const struct args *args, struct slice name, struct error *err)
{
    const char *kind = args->remote ? "parameter" : "option";
    const char *dashes = args->remote ? "" : "--";
    struct suggestion near = { .typed = name };
    for (const struct param *param = NULL; (param = args_next_param(args, param));) {
        if (!args->remote || !param->local)
            suggest_consider(&near, param->name);
    }
    if (!near.best)
        return error_set(err, ERR_USAGE, "unknown %s '%s%.*s'", kind, dashes, SLICE_ARGS(name));
    return error_set(err, ERR_USAGE, "unknown %s '%s%.*s'; did you mean %s%s?", kind, dashes,
                     SLICE_ARGS(name), dashes, near.best);
}

int args_find(const struct args *args, struct slice name, const struct param **out,
              struct error *err)
{
    const struct param *param = args_next_param(args, NULL);
    while (param && !slice_equal(name, slice_from(param->name)))
        param = args_next_param(args, param);
    if (!param)
        return unknown_param(args, name, err);
    *out = param;
    if (args->remote && param->local)
        return error_set(err, ERR_USAGE, "%s is for the command line only", param->name);
    return 0;
}

int args_add(struct args *args, const struct param *param, const char *value, struct error *err)
{
    const char *text = value ? value : "";
    const char *wanted = check_value(args, param, text);
    if (wanted)
        return error_set(err, ERR_USAGE, "%s must be %s, not '%s'", label_of(args, param), wanted,
                         text);
    const char *before = param->repeated ? NULL : given_text(args, param->name);
    if (before && strcmp(before, text) != 0)
        return error_set(err, ERR_USAGE, "%s is given twice", label_of(args, param));

    struct arg *arg = arena_alloc(args->arena, sizeof *arg);
    *arg = (struct arg){ param, text, args->given };
    args->given = arg;
    return 0;
}

int args_finish(const struct args *args, struct error *err)
{
    for (const struct param *param = NULL; (param = args_next_param(args, param));) {
        if (param->required && !given_text(args, param->name))
            return error_set(err, ERR_USAGE, "%s is missing", label_of(args, param));
    }
    return 0;
}

const char *args_label(const struct args *args, const char *name)
{
    return label_of(args, declared(args, name));
}

bool args_given(const struct args *args, const char *name)
{
    return given_text(args, name) != NULL;
}

const char *args_text(const struct args *args, const char *name)
{
    const char *text = given_text(args, name);
    return text ? text : declared(args, name)->fallback;
}

bool args_flag(const struct args *args, const char *name)
{
    const char *text = args_text(args, name);
    return text && parse_flag(text) == 1;
}

int64_t args_integer(const struct args *args, const char *name)
{
    const char *text = args_text(args, name);
    int64_t value;
    return text && parse_integer(declared(args, name), text, &value) ? value : 0;
}

double args_number(const struct args *args, const char *name)
{
    const char *text = args_text(args, name);
    struct decimal number;
    return text && decimal_parse(slice_from(text), &number) ? decimal_to_double(number) : 0;
}

int args_choice(const struct args *args, const char *name)
{
    const char *text = args_text(args, name);
    return text ? find_choice(declared(args, name)->value, text) : -1;
}

const char *const *args_list(const struct args *args, const char *name, size_t *count)
{
    size_t left = 0;
    for (const struct arg *arg = args->given; arg; arg = arg->earlier)
        left += !strcmp(arg->param->name, name);
    if (count)
        *count = left;

    const char **list = arena_calloc(args->arena, left + 1, sizeof *list);
    for (const struct arg *arg = args->given; arg; arg = arg->earlier) {
        if (!strcmp(arg->param->name, name))
            list[--left] = arg->text;
    }
    return list;
}
